"""`serve`: check all that is quick to check, then train if need be, and listen."""

import logging
import math
import signal
from dataclasses import replace
from importlib.util import find_spec

from askback.cli.preparing import open_domain_at, trained_agent
from askback.cli.progress import note
from askback.errors import InputError
from askback.serve.settings import Settings

_NEEDED = ("cryptography", "fastapi", "uvicorn", "prometheus_client", "twilio")


def serve_agent(settings: Settings) -> None:
    if missing := [name for name in _NEEDED if find_spec(name) is None]:
        raise InputError(f"serving needs {missing[0]}: pip install 'askback[serve]'")
    from askback.script.format import read_script
    from askback.serve import guard, phone
    from askback.serve.app import create_app
    from askback.serve.reloading import warm
    from askback.serve.running import bind, run
    from askback.serve.store import open_database

    _check_times(settings)
    guard.check(settings)
    if settings.twilio_token:
        phone.check_settings(settings)
    for script in settings.scripts:
        read_script(script)
    with bind(settings.host, settings.port) as listener:
        settings = replace(settings, port=listener.getsockname()[1])
        domain = open_domain_at(settings.folder, settings.now)
        if settings.language not in (None, *domain.languages):
            spoken = ", ".join(domain.languages)
            raise InputError(f"--language: this agent speaks {spoken}, not {settings.language!r}")
        database = open_database(settings.store, domain.output)
        agent = trained_agent(domain, settings.policy)
        warm(agent, settings)
        logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
        logging.getLogger("askback").setLevel(logging.INFO)
        app = create_app(settings, agent, database)
        del agent  # So that a reload can free it.
        if hasattr(signal, "SIGHUP"):
            signal.signal(signal.SIGHUP, signal.SIG_IGN)  # Until the server can take it.
        host = f"[{settings.host.strip('[]')}]" if ":" in settings.host else settings.host
        note(f"Conversations are kept in {database.name} for {settings.keep_days:g} days.")
        note(f"Serving {domain.name} at http://{host}:{settings.port}")
        del domain
        run(app, listener)


def _check_times(settings: Settings) -> None:
    if not 0 < settings.idle_seconds < math.inf:
        raise InputError("--idle is a number of seconds above 0")
    if not 0 <= settings.keep_days < math.inf:
        raise InputError("--keep-days is a number of days, 0 or more")
