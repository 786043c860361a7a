"""Plant a name and a number through a real server, end the calls, and search for what is left."""

import os
import runpy
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date
from pathlib import Path
from typing import Any

import httpx
from ruamel.yaml import YAML

from askback.serve.records import SWEEP_EVERY
from benchmarks.common import command, markdown, note
from benchmarks.serving.processes import postgres
from benchmarks.transactions import planted_calls as calls
from benchmarks.transactions.planted_calls import CHANNELS, Call
from benchmarks.transactions.planted_search import count, files, tables, unsealed

CLINIC = Path(__file__).parents[2] / "examples" / "clinic"
NOW = "2027-03-10T09:00"
IDLE = 4  # Seconds, for the calls that nobody ends.
TRAINING_SECONDS = 600  # With the kernels to compile, on a busy machine.
PLACES = {
    "tables": "The store's tables",
    "files": "The bytes of its files, and the agent's folder",
    "log": "The server's log",
    "operator": "Metrics, histories and unconfirmed bookings",
    "others": "Replies to other callers",
    "sealed_tables": "The tables, decrypted with the calls' ids",
}
LINGERING = {"sealed_files": "The files, decrypted with the calls' ids"}


def measure(data: Path) -> dict:
    runs = {}
    with tempfile.TemporaryDirectory() as home:
        for private in (True, False):
            folder = _clinic(Path(home, f"private-{private}"), private)
            suffix = "" if private else "_control"
            note(f"Planting in SQLite and PostgreSQL, with private: {private}")
            with tempfile.TemporaryDirectory() as kept:
                store = f"sqlite:///{kept}/store.sqlite"
                runs[f"sqlite{suffix}"] = _run(folder, store, Path(kept))
            with postgres() as database:
                kept = database.url.rpartition("host=")[2]
                runs[f"postgres{suffix}"] = _run(folder, database.url, Path(kept))
    found = sum(runs[store][place] for store in ("sqlite", "postgres") for place in PLACES)
    return {"found": found, **runs}


def table(figures: dict) -> str:
    runs = ("sqlite", "postgres", "sqlite_control", "postgres_control")
    header = ("SQLite", "PostgreSQL", "SQLite, not private", "PostgreSQL, not private")
    places = (PLACES | LINGERING).items()
    rows = [(title, *(f"{figures[run][place]:,}" for run in runs)) for place, title in places]
    return markdown((f"Traces left by {figures['sqlite']['calls']} calls", *header), rows)


def ended_calls(client: Any, channels: Sequence[type[Call]] = CHANNELS) -> list[Call]:
    """On each channel: a booking and a goodbye, a hand-over, a hang-up, and a cancellation.

    That finds the booking by the planted number, which shows that the number was understood.
    """
    made = []
    for channel in channels:
        made += [booked := channel(client), passed := channel(client), gone := channel(client)]
        booked.plant(until="outcome=done")
        booked.say(f"thanks, it's {calls.NAME.split()[0]} by the way")
        booked.say("goodbye")
        passed.plant(until="recap(")
        passed.say("I want to speak to a person")
        gone.plant(until="recap(")
        gone.hang_up()
        made.append(cancelled := channel(client))
        cancelled.ask_for("I want to cancel an appointment", until="outcome=done")
        cancelled.say("goodbye")
    return made


def abandoned_calls(client: Any, channels: Sequence[type[Call]] = CHANNELS) -> list[Call]:
    made = [channel(client) for channel in channels]
    for call in made:
        call.plant(until="recap(")
    return made


def traces(client: Any, store: str, stored: list[bytes], made: Sequence[Call]) -> dict[str, int]:
    ids, rows = [call.id for call in made], tables(store)
    paths = ("/metrics", "/health", "/v1/unconfirmed", *(f"/v1/conversations/{i}" for i in ids))
    return {
        "tables": count(rows),
        "files": count(stored),
        "operator": count(client.get(path).content for path in paths),
        "sealed_tables": count(unsealed(rows, ids)),
        "sealed_files": count(unsealed(stored, ids)),
    }


def overheard(client: Any, channels: Sequence[type[Call]] = CHANNELS) -> int:
    """What strangers are told, who ask for the same things and give none of the details."""
    strangers = [channel(client) for channel in channels]
    for stranger in strangers:
        stranger.ask_for("I'd like to book an appointment with the dentist", until="request(name")
        for words in ("the same as before", "what do you have", "when is my appointment", "bye"):
            stranger.say(words)
    return count(reply.encode() for stranger in strangers for reply in stranger.replies)


def _run(folder: Path, store: str, kept: Path) -> dict[str, int]:
    log, diary = folder.with_name("log"), folder.with_name("diary.db")
    for path in (log, diary):
        path.unlink(missing_ok=True)
    seed = runpy.run_path(str(CLINIC / "diary.py"))["seed"]
    seed(f"sqlite:///{diary}", date.fromisoformat(NOW[:10]))

    def search(client: Any) -> dict[str, int]:
        return traces(client, store, [*files(kept), *files(folder)], made)

    # These are searched for long before they would go idle.
    with _serving(folder, store, log, diary, idle=1800) as client:
        made = ended_calls(client)
        time.sleep(SWEEP_EVERY + 1)
        first = search(client)
        made += abandoned_calls(client)  # The server is killed in the middle of these.
        others = overheard(client)
    with _serving(folder, store, log, diary, idle=IDLE) as client:
        made += abandoned_calls(client)
        time.sleep(IDLE + 2)
        second = search(client)
    worst = {place: max(first[place], second[place]) for place in first}
    return worst | {"log": count([log.read_bytes()]), "others": others, "calls": len(made)}


def _clinic(home: Path, private: bool) -> Path:
    folder = home / "clinic"
    shutil.copytree(CLINIC, folder, ignore=shutil.ignore_patterns(".askback", "*.db"))
    spec = YAML().load(folder / "agent.yaml")
    for slot in ("name", "born", "phone"):
        spec["slots"][slot]["private"] = private
    YAML().dump(spec, folder / "agent.yaml")
    return folder


@contextmanager
def _serving(folder: Path, store: str, log: Path, diary: Path, idle: int) -> Iterator[httpx.Client]:
    """It ends with SIGKILL, so it tidies nothing on its way out."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ("--port", port, "--store", store, "--now", NOW, "--idle", idle)
    environment = os.environ | {
        "ASKBACK_TOKEN": calls.TOKEN,
        "TWILIO_AUTH_TOKEN": calls.TWILIO_TOKEN,
        "CLINIC_DATABASE": f"sqlite:///{diary}",
    }
    line = command("serve", folder, *options, "--public-url", calls.PUBLIC_URL)
    with log.open("ab") as output:
        server = subprocess.Popen(line, stdout=output, stderr=output, env=environment)
    address, headers = f"http://127.0.0.1:{port}", {"Authorization": f"Bearer {calls.TOKEN}"}
    try:
        with httpx.Client(base_url=address, headers=headers, trust_env=False) as client:
            client.timeout = httpx.Timeout(TRAINING_SECONDS)  # It listens before it has trained.
            while server.poll() is None:
                with suppress(httpx.NetworkError):
                    client.get("/health")
                    break
                time.sleep(0.1)
            else:
                raise ChildProcessError(f"askback serve stopped:\n{log.read_text()[-2000:]}")
            yield client
    finally:
        server.kill()
        server.wait()
