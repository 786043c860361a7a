"""The native JSON API."""

import secrets

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from askback.agent.switchboard import checked_request
from askback.errors import InputError
from askback.serve.guard import owner_of

router = APIRouter()


@router.post("/v1/turns")
async def take_turn(request: Request) -> JSONResponse:
    try:
        body = await request.json()
    except ValueError as error:
        raise InputError(f"not JSON: {error}") from None
    explain = isinstance(body, dict) and body.pop("explain", False)
    turn = checked_request(body)
    name = str(turn.get("conversation", secrets.token_urlsafe(16)))
    desk = request.app.state.desk
    answered = await desk.turn(name, turn | {"explain": explain}, owner=owner_of(request))
    return JSONResponse(answered.answer)


@router.get("/health")
async def health() -> JSONResponse:
    return JSONResponse({"status": "ok"})
