"""Finds a request's token, and compares it."""

import hmac
from collections.abc import Mapping
from urllib.parse import unquote_to_bytes

from starlette.types import Scope


def take_tokens(scope: Scope, headers: Mapping[str, str]) -> list[bytes]:
    """The bearer token and Rasa's `?token=`, which leaves the scope so that no log can show it."""
    scheme, _, bearer = headers.get("authorization", "").partition(" ")
    found = [bearer.strip().encode("latin-1")] if scheme.lower() == "bearer" else []
    if b"token=" in scope["query_string"]:
        pairs = scope["query_string"].split(b"&")
        given = [pair[6:] for pair in pairs if pair.startswith(b"token=")]
        found += map(unquote_to_bytes, given[:1])
        scope["query_string"] = b"&".join(p for p in pairs if not p.startswith(b"token="))
    return found


def matches(given: list[bytes], token: bytes) -> bool:
    return bool(token) and any(hmac.compare_digest(one, token) for one in given)
