"""Reads a request's body within limits of size, time and depth."""

import asyncio
import json
from collections.abc import Mapping
from typing import Any

from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive

from askback.serve.guard.refusal import RefusedError

MAX_BYTES, MAX_SECONDS = 1_000_000, 10.0
MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS = 16_000_000, 30.0
MAX_DEPTH = 32


async def read(receive: Receive, headers: Mapping[str, str], audio: bool) -> bytes:
    limit, seconds = (MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS) if audio else (MAX_BYTES, MAX_SECONDS)
    stated = headers.get("content-length", "")
    if stated.isdecimal() and float(stated) > limit:
        raise _too_large(limit)
    body = bytearray()
    try:
        async with asyncio.timeout(seconds):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                if len(body) > limit:
                    raise _too_large(limit)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        reason = f"the body took over {seconds:g} s to arrive"
        raise RefusedError(408, reason, {"Connection": "close"}) from None
    raise ClientDisconnect


def _too_large(limit: int) -> RefusedError:
    # The connection stays open: closing it under a client that is still sending hides the reply.
    return RefusedError(413, f"the body is over {limit:,} bytes")


def replay(body: bytes, receive: Receive) -> Receive:
    unread: list[Message] = [{"type": "http.request", "body": body, "more_body": False}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again


def may_be_deep(body: bytes) -> bool:
    return body.count(b"[") + body.count(b"{") > MAX_DEPTH


def fields_of(body: bytes) -> dict[str, Any]:
    """The body as a JSON object, whatever its stated type. Anything else has no fields."""
    too_deep = RefusedError(400, f"the JSON nests over {MAX_DEPTH} deep")
    try:
        parsed = json.loads(body)
    except ValueError:
        return {}
    except RecursionError:
        raise too_deep from None
    level = [parsed]
    for _ in range(MAX_DEPTH + 1):
        level = [value for value in level if isinstance(value, dict | list)]
        if not level:
            return parsed if isinstance(parsed, dict) else {}
        level = [
            inner
            for value in level
            for inner in (value.values() if isinstance(value, dict) else value)
        ]
    raise too_deep
