"""One request's blocking steps: read its conversation, work out the reply, and store it."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from askback.acts import Act, Kind
from askback.agent.core import TrainedAgent
from askback.agent.inputs import local_time
from askback.agent.reply import Reply, slot_values
from askback.agent.state import State
from askback.agent.switchboard import respond_to, settle
from askback.domain.effect import Outcome
from askback.generate.message import Message
from askback.generate.templates import Templates
from askback.serve.records import Records
from askback.serve.store.turns import Turn, digest, new_stamp

_compact = json.JSONEncoder(separators=(",", ":")).encode


class Step(NamedTuple):
    """A stored turn. While its state has an effect, its answer is "one moment"."""

    turn: Turn
    state: State
    answer: dict[str, Any]
    own: bool = True  # Or it is an earlier request's, which must be settled first.

    @classmethod
    def of(cls, turn: Turn, own: bool = True) -> "Step":
        return cls(turn, State.from_json(turn.state), json.loads(turn.answer), own)


@dataclass
class Exchange:
    agent: TrainedAgent
    records: Records
    key: str
    request: Mapping[str, Any]
    channel: str
    language: str | None  # For a new conversation.
    now: str | None
    state: State | None = None  # The latest that is known.

    def advance(self) -> Step:
        """A turn changes nothing outside itself, so one that loses a race is simply redone."""
        turns, request_id = self.records.turns, self._request_id()
        while True:
            last = turns.last(self.key)
            if last and request_id and (repeated := turns.answering(self.key, request_id)):
                return self._note(Step.of(repeated))
            self.state = last and resumed(self.agent, self.records, last)
            if last and self.state and self.state.effect:
                return Step.of(last, own=False)
            state, reply = respond_to(self.agent, self.state, self.request, self.language, self.now)
            if step := self._append(last, state, reply.to_dict()):
                return step

    def conclude(self, step: Step, outcome: Outcome) -> Step:
        """Tell the outcome in the turn that asked for the effect."""
        state, answer = self._told(step.state, outcome)
        stored = self.records.turns.settle(step.turn, _compact(answer), _storable(state))
        return Step.of(stored) if stored else Step(step.turn, state, answer)

    def retell(self, step: Step, outcome: Outcome) -> Step | None:
        """Answer with an outcome that its own request never got. None if that one lives on."""
        if self.records.turns.last(self.key) != step.turn:
            return None
        # In this order, so that a crash between the two leaves the outcome told.
        told = self._append(step.turn, *self._told(step.state, outcome))
        self.conclude(step, outcome)
        return told

    def waiting(self) -> tuple[State, dict[str, Any]]:
        """The "one moment" reply, which is not stored. This alone does not block."""
        domain = self.agent.domain
        language = self.request.get("language") or self.language
        state = self.state or self.agent.start(language, now=self.now)[0]
        acts, task = (Act(Kind.WAIT),), state.belief.task or next(iter(domain.tasks))
        message = Message(acts, task, local_time(self.now, domain.timezone))
        text = Templates(domain, state.language).say(message)
        return state, Reply(text, acts, task, False, slot_values(state.belief)).to_dict()

    def _told(self, state: State, outcome: Outcome) -> tuple[State, dict[str, Any]]:
        asked = Reply(state.text, state.acts, "", False, {}, effect=state.effect)
        state, reply = settle(self.agent, state, asked, self.now, lambda _: outcome)
        return state, reply.to_dict()

    def _request_id(self) -> str | None:
        return digest(str(self.request["request_id"])) if "request_id" in self.request else None

    def _append(self, last: Turn | None, state: State, answer: dict[str, Any]) -> Step | None:
        request = {name: value for name, value in self.request.items() if name != "conversation"}
        turn = Turn(
            self.key,
            last.number + 1 if last else 1,
            new_stamp(),
            time.time(),
            self.channel,
            self._request_id(),
            _compact(request),
            _compact(answer),
            _storable(state),
        )
        stored = self.records.turns.append(turn, last)
        return self._note(Step(turn, state, answer)) if stored else None

    def _note(self, step: Step) -> Step:
        self.state = step.state
        return step


def resumed(agent: TrainedAgent, records: Records, turn: Turn) -> State | None:
    """None if a reload took away the language or the task that the conversation was in."""
    state, domain = State.from_json(turn.state), agent.domain
    if state.language not in domain.languages or state.belief.task not in (None, *domain.tasks):
        return None
    if not records.is_idle(turn):
        return state
    if state.effect and records.effects.find(state.effect.key):
        return state  # However late, the caller must hear what came of it.
    return replace(state, ended=True, effect=None)


def _storable(state: State) -> str:
    """Half a surrogate pair, which JSON lets a caller send, is kept as its escape."""
    return state.to_json().encode(errors="backslashreplace").decode()
