"""Where every channel brings its turns."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from askback.agent.core import TrainedAgent
from askback.agent.state import State
from askback.agent.switchboard import answer_of, checked_request, respond_to, settle
from askback.domain.effect import Effect, Outcome
from askback.serve.settings import Settings

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Answered:
    state: State
    answer: dict[str, Any]  # The object of `chat --json`.
    waiting: bool = False


class Desk:
    def __init__(self, settings: Settings, agent: TrainedAgent) -> None:
        self.settings, self.agent = settings, agent
        self._states: dict[tuple[str, str], State] = {}
        self._turns: dict[object, asyncio.Future[Answered]] = {}
        self._outcomes: dict[str, Outcome] = {}

    async def turn(
        self,
        conversation: str,
        request: Mapping[str, Any],
        *,
        owner: str = "",
        channel: str = "api",
        patience: float | None = None,
    ) -> Answered:
        """`request` has the keys of `chat --json`, and `explain`."""
        checked = checked_request({k: v for k, v in request.items() if k != "explain"})
        key, now = (owner, conversation), checked.get("now", self.settings.now)

        def work() -> Answered:
            turn = respond_to(
                self.agent, self._states.get(key), checked, self.settings.language, now
            )
            state, reply = settle(self.agent, *turn, now)
            self._states[key] = state
            explain = bool(request.get("explain"))
            return Answered(state, answer_of(state, reply, explain, conversation))

        name = key, checked.get("request_id", object())
        if name not in self._turns:
            self._turns[name] = asyncio.ensure_future(self.offload(work))
        if (await asyncio.wait([self._turns[name]], timeout=patience))[0]:
            return self._turns[name].result()
        state, reply = self.agent.start(self.settings.language, now=now)
        waiting = {"text": "One moment.", "acts": "wait()"}
        answer = answer_of(state, reply, False, conversation) | waiting
        return Answered(self._states.get(key, state), answer, True)

    async def state(self, conversation: str, owner: str = "") -> State | None:
        return self._states.get((owner, conversation))

    async def commit(self, effect: Effect, conversation: str) -> Outcome:
        if effect.key not in self._outcomes:
            self._outcomes[effect.key] = await self.offload(self.agent.run, effect)
        return self._outcomes[effect.key]

    async def offload(self, function: Callable[..., _T], *args: Any) -> _T:
        return await asyncio.to_thread(function, *args)
