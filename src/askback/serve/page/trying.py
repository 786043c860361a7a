"""For trying an agent: what it is, and how a noisy line would deliver a sentence."""

import secrets
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from askback.errors import InputError
from askback.serve import schemas
from askback.serve.audio import as_listed
from askback.serve.bodies import read_object
from askback.serve.desk import Desk
from askback.serve.lane import Lane
from askback.serve.page.garbling import Garbler
from askback.simulate.channel import MAX_NOISE

MAX_CHARACTERS = 500
_SEEDS = 2**31

router = APIRouter(tags=["Page"], responses=schemas.ERRORS)


class Description(BaseModel):
    name: str
    languages: list[str]
    language: str = Field(description="That of a conversation which names none")


class Sentence(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(min_length=1, max_length=MAX_CHARACTERS)
    noise: float = Field(ge=0, le=MAX_NOISE, description="The chance that the top one is wrong")
    language: str | None = None
    seed: int | None = Field(None, ge=0, lt=_SEEDS, description="Makes the errors repeatable")


class _Line:
    def __init__(self, desk: Desk) -> None:
        self._desk, self.lane = desk, Lane(desk, "simulated errors")
        self._garbler: Garbler | None = None

    def deliver(self, sentence: Sentence) -> list[dict[str, Any]]:
        agent = self._desk.agent
        state, _ = agent.start(sentence.language or self._desk.settings.language)
        if self._garbler is None or self._garbler.agent is not agent:
            self._garbler = Garbler(agent)
        seed = secrets.randbelow(_SEEDS) if sentence.seed is None else sentence.seed
        return as_listed(self._garbler.mishear(sentence.text, state, sentence.noise, seed))


@router.get("/v1/agent", summary="The agent's name and languages")
async def describe_agent(request: Request) -> Description:
    desk: Desk = request.app.state.desk
    domain = desk.agent.domain
    language = desk.settings.language or domain.languages[0]
    return Description(name=domain.name, languages=list(domain.languages), language=language)


@router.post(
    "/v1/mishear",
    summary="Simulate a recogniser's errors",
    response_description="`hypotheses`, to send on to `POST /v1/turns`",
    openapi_extra=schemas.body(Sentence.model_json_schema()),
)
async def mishear(request: Request) -> dict[str, list[dict[str, Any]]]:
    """Changes no conversation."""
    try:  # Whatever its stated type, as for a turn.
        sentence = Sentence.model_validate(await read_object(request))
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{''.join(map(str, fault['loc']))}: {fault['msg']}") from None
    shared = request.app.state
    if not hasattr(shared, "noisy_line"):
        shared.noisy_line = _Line(shared.desk)
    line: _Line = shared.noisy_line
    return {"hypotheses": await line.lane.run(line.deliver, sentence)}
