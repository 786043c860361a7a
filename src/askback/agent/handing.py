"""What goes with a call that is handed to a person."""

import hashlib
from dataclasses import replace
from datetime import datetime

from askback.acts import Kind
from askback.agent.reply import collected
from askback.agent.state import State
from askback.agent.turn import Decision, Manager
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
    effect = Effect(HANDOVER, collected(state), {"reason": reason}, key, state.language, state.rows)
    return replace(state, effect=effect)


def leave_at_once(manager: Manager, state: State, reason: str, now: datetime) -> Decision:
    decision = manager.hand_over(state, now)
    return decision._replace(state=replace(decision.state, handover=reason))
