"""Turns as audio, and replies as WAV."""

import asyncio
import hashlib
import secrets
from collections import OrderedDict
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import JSONResponse, Response

from askback.acts import Hypothesis
from askback.serve.desk import Desk
from askback.serve.guard import owner_of
from askback.serve.lane import LaneRoute
from askback.serve.speaking import Speaking

MAX_REMEMBERED = 1000  # Turns whose words are kept for a retry.

_FILE = {"schema": {"type": "string", "format": "binary"}}
_TYPES = ("audio/wav", "audio/flac", "audio/ogg", "audio/mpeg", "application/octet-stream")
_REFUSALS: dict[int | str, dict[str, Any]] = {
    429: {"description": "The queue is full; try again after `Retry-After` seconds"},
    501: {"description": "Speech is not installed; `error` says what to do"},
}

router = APIRouter(prefix="/v1/audio", tags=["audio"], responses=_REFUSALS, route_class=LaneRoute)


class _Recognitions:
    """Those under way and those lately done, so that a retry shares the first attempt's."""

    def __init__(self) -> None:
        self._tasks: OrderedDict[object, asyncio.Future[list[Hypothesis]]] = OrderedDict()

    async def once(
        self, key: object, recognise: Callable[[], Awaitable[list[Hypothesis]]]
    ) -> list[Hypothesis]:
        if (task := self._tasks.get(key)) is None:
            task = self._tasks[key] = asyncio.ensure_future(recognise())
        try:
            return await asyncio.shield(task)
        except Exception:
            self._tasks.pop(key, None)
            raise
        finally:
            if len(self._tasks) > MAX_REMEMBERED:
                self._tasks.popitem(last=False)


def _parts(request: Request) -> tuple[Desk, Speaking, _Recognitions]:
    shared = request.app.state
    if not hasattr(shared, "audio"):
        shared.audio = Speaking(shared.desk), _Recognitions()
    return shared.desk, *shared.audio


@router.post(
    "/turns",
    summary="Take a spoken turn",
    response_description="The object of `POST /v1/turns`, with `heard`: the N-best list",
    responses={400: {"description": "The body is not audio or is too long, or a value is wrong"}},
    openapi_extra={"requestBody": {"required": True, "content": dict.fromkeys(_TYPES, _FILE)}},
)
async def take_audio_turn(
    request: Request,
    conversation: Annotated[str | None, Query(description="Left out, a new one begins")] = None,
    request_id: Annotated[str | None, Query(description="A repeat gets the same reply")] = None,
    language: str | None = None,
    now: Annotated[str | None, Query(examples=["2027-03-10T09:00"])] = None,
    explain: Annotated[bool, Query(description="Adds `why`")] = False,
    snr: Annotated[
        float | None,
        Query(
            ge=-20, le=100, description="For trials: a telephone line, with hiss this many dB down"
        ),
    ] = None,
) -> JSONResponse:
    """The body is a WAV, FLAC, Ogg or MP3 file of at most 60 s."""
    desk, speaking, recognitions = _parts(request)
    owner, file = owner_of(request), await request.body()
    name = secrets.token_hex(16) if conversation is None else conversation
    # This also refuses a wrong language or time before any audio is worked on.
    greeted, _ = desk.agent.start(language or desk.settings.language, now=now)

    async def recognise() -> list[Hypothesis]:
        state = await desk.state(name, owner) or greeted
        return await speaking.hear(state, file, language or None, snr)

    if request_id is None:
        heard = await recognise()
    else:
        # The digest, because a conversation may be deleted and its ids used again.
        digest = (await desk.offload(hashlib.sha256, file)).digest()
        heard = await recognitions.once((owner, name, request_id, digest), recognise)
    listed = as_listed(heard)
    options = {"request_id": request_id, "language": language, "now": now}
    turn: dict[str, Any] = {key: value for key, value in options.items() if value is not None}
    turn |= {"hypotheses": listed, "explain": explain}
    answered = await desk.turn(name, turn, owner=owner, channel="audio")
    return JSONResponse(answered.answer | {"heard": listed})


@router.get(
    "/reply",
    summary="Hear a conversation's last reply",
    response_class=Response,
    responses={
        200: {"description": "16-bit WAV", "content": {"audio/wav": _FILE}},
        400: {"description": "A value is wrong"},
        404: {"description": "There is no such conversation"},
    },
)
async def last_reply(request: Request, conversation: str) -> Response:
    desk, speaking, _ = _parts(request)
    if (state := await desk.state(conversation, owner_of(request))) is None:
        return JSONResponse({"error": "there is no conversation with that id"}, 404)
    wav = await speaking.wav(state)
    return Response(wav, media_type="audio/wav", headers={"Cache-Control": "no-store"})


def as_listed(heard: list[Hypothesis]) -> list[dict[str, Any]]:
    return [{"text": text, "confidence": None if p is None else float(p)} for text, p in heard]
