"""Settings that would leave a server open by accident."""

import math
import re

from askback.errors import InputError
from askback.serve.guard.addresses import is_loopback, origin_of
from askback.serve.settings import Settings

MIN_TOKEN = 16  # Characters, where other machines can try to guess it.
REMEDY = "set ASKBACK_TOKEN, or pass --public to let anyone talk to the agent"


def check(settings: Settings) -> None:
    """Refuse unsafe settings, before anything is trained."""
    _check_forms(settings)
    way_in = _way_in(settings)
    if way_in and not (settings.token or settings.public):
        raise InputError(f"{way_in}: {REMEDY}")
    if way_in and settings.token and len(settings.token) < MIN_TOKEN:
        raise InputError(
            f"{way_in}, so ASKBACK_TOKEN needs {MIN_TOKEN} characters or more; "
            "`openssl rand -hex 24` makes one"
        )


def _way_in(settings: Settings) -> str | None:
    if not is_loopback(settings.host):
        return f"other machines can reach the address {settings.host!r}"
    # With no token of its own, a server for the telephone keeps every other route shut.
    if settings.public_url and (settings.token or not settings.twilio_token):
        return "other machines can reach a server that has a public URL"
    if "*" in settings.allowed_origins:
        return "every web site can reach a server that allows the origin *"
    return None


def _check_forms(settings: Settings) -> None:
    if settings.token and not re.fullmatch(r"[!-~]+", settings.token):
        raise InputError("ASKBACK_TOKEN must be ASCII with no spaces or line ends, to fit a header")
    if settings.rate is not None and not 0 < settings.rate < math.inf:
        raise InputError(f"the rate is {settings.rate}; give requests a second, above 0")
    url = settings.public_url
    if url and not (origin_of(url) or "").startswith(("http://", "https://")):
        raise InputError("the public URL must look like https://example.org, with no password")
    for origin in settings.allowed_origins:
        if origin != "*" and (not origin_of(origin) or origin.rstrip("/").count("/") > 2):
            raise InputError(f"{origin!r} is not an origin, such as https://example.org:8443")
    for host in settings.allowed_hosts:
        if not re.fullmatch(r"[\w.:\[\]-]+", host):
            raise InputError(f"{host!r} is not a host name, such as agent.example.org")
