"""What goes with a call that is handed to a person."""

import hashlib
from dataclasses import replace

from askback.acts import DONTCARE, TASK, Kind
from askback.agent.reply import Handover
from askback.agent.state import State
from askback.domain.asides import HANDOVER
from askback.domain.domain import Domain
from askback.domain.effect import Effect
from askback.generate.message import Message

_ASKED = "asked"


def note_handover(domain: Domain, state: State, message: Message) -> State:
    if all(act.kind is not Kind.HANDOVER for act in message.acts):
        return replace(state, handover=None) if state.handover else state
    reason = state.handover or str(message.cue or _ASKED)
    state = replace(state, handover=reason, dictating=None)
    if domain.hand_over is None:
        return state
    key = hashlib.sha256(f"{state.conversation} {HANDOVER}".encode()).hexdigest()[:32]
    effect = Effect(HANDOVER, _values(state), {"reason": reason}, key, state.language, state.rows)
    return replace(state, effect=effect)


def handover_of(state: State) -> Handover | None:
    return Handover(state.handover, _values(state), state.rows) if state.handover else None


def _values(state: State) -> dict[str, str]:
    held = state.belief.held()
    return {name: value for name, value in held.items() if name != TASK and value != DONTCARE}
