"""JSON in and out, without a framework's validation on the way."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from askback.errors import InputError

_encode = json.JSONEncoder(separators=(",", ":")).encode


async def read_object(request: Request) -> dict[str, Any]:
    try:
        body = json.loads(await request.body())
    except (ValueError, RecursionError) as error:
        raise InputError(f"not JSON: {error}") from None
    except ClientDisconnect:
        raise InputError("the request was cut short") from None
    if not isinstance(body, dict):
        raise InputError("a request is a JSON object")
    return body


def json_response(
    content: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    """In ASCII, since a caller's text may hold what UTF-8 cannot."""
    return Response(_encode(content), status, headers, "application/json")


def id_or_new(given: object, name: str) -> str:
    """Clients that give no id must not share a conversation."""
    if given is None:
        return secrets.token_hex(16)
    if isinstance(given, bool) or not isinstance(given, str | int):
        raise InputError(f"{name} must be a string")
    return str(given)
