"""The domain model: the agent's own state, which is how far the caller has consented."""

from enum import IntEnum

from askback.decide.allowed import CLEAR_YES
from askback.simulate.flat.form import YES, Action
from askback.simulate.flat.recognition import Heard
from askback.track.records import Move, Said


class Stage(IntEnum):
    OPENING = 0  # Only the greeting, an open question, can come first.
    TALKING = 1
    DOUBTFUL = 2  # A recap got a yes that is too faint to act on,
    REPEATED = 3  # or such a yes after another,
    AGREED = 4  # or a clear one.

    @property
    def consents(self) -> bool:
        return self >= Stage.REPEATED


def domain_model(stage: Stage, action: Action, heard: Heard) -> Stage:
    """P(S's | X', As, Ss) of eq. 67, which is certain. Consent rests on what was heard."""
    if action.move != Move.RECAP or YES not in heard.items:
        return Stage.TALKING
    for kind, slot, value in heard.items[1:]:
        if ((slot, value) in action.stated) == (kind == Said.DENY):
            return Stage.TALKING
    if heard.confidence >= CLEAR_YES:
        return Stage.AGREED
    return Stage.REPEATED if stage >= Stage.DOUBTFUL else Stage.DOUBTFUL


def ends_call(stage: Stage, action: Action) -> bool:
    """A commit does so even without consent, and then the call has failed."""
    out_of_turn = stage == Stage.OPENING and action.move != Move.ASK
    return out_of_turn or action.move in (Move.COMMIT, Move.HANDOVER)
