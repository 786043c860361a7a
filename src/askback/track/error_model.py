"""What the tracker assumes about callers and the line."""

from typing import NamedTuple

import numpy as np

from askback.numerics.kernel import Record, Records, kernel, record, subkernel
from askback.track.records import Line, Move, Voiced


class Parameter(NamedTuple):
    """A default for each kind of line, and the bounds within which it may be fitted.

    A scored list tells how unsure it is, and errs in ways that its scores do not foresee. A lone
    transcript has already been read in context by the decoder, and is mostly right.
    """

    scored: float
    unscored: float
    typed: float
    low: float
    high: float


PARAMETERS = {
    # Errors favour a few sound-alikes, so hearing a value again is as telling as one in this many.
    "rivals": Parameter(5.0, 5.0, 5.0, 1.0, 30.0),
    # A caller who was not asked is not much likelier to repeat a value than to change it.
    "rivals_unasked": Parameter(2.0, 2.0, 1.0, 0.5, 10.0),
    # That a value which the caller gives replaces their goal, rather than restates it.
    "change_if_asked": Parameter(0.15, 0.3, 0.9, 0.02, 0.99),
    "change_if_unasked": Parameter(0.25, 0.5, 0.9, 0.02, 0.99),
    "change_if_answered": Parameter(0.5, 0.75, 0.9, 0.1, 0.99),
    "change_if_refused": Parameter(0.9, 0.9, 0.9, 0.2, 0.99),  # After "nothing matches".
    # That a caller no longer wants a value that was right, given that they say no to it.
    "change_on_no": Parameter(0.1, 0.1, 0.1, 0.02, 0.5),
    # That a caller objects to a wrong value said in passing.
    "notice": Parameter(0.75, 0.7, 0.7, 0.0, 0.95),
    # That a misheard value was at least about the slot that it was heard for.
    "slot_survives": Parameter(0.6, 0.6, 0.6, 0.0, 0.95),
    # How likely a value is, against a value out of the blue: for the slot asked, after an open
    # question or a refusal, and otherwise.
    "asked": Parameter(4.0, 1.0, 1.0, 0.3, 12.0),
    "invited": Parameter(1.3, 1.0, 1.0, 0.3, 10.0),
    "unprompted": Parameter(0.45, 1.0, 1.0, 0.1, 5.0),
    "chatter": Parameter(0.5, 1.0, 1.0, 0.1, 3.0),  # The same, for a turn with no act in it.
    # The weight of the belief in rescoring a list: less, if the decoder has already used it.
    "context": Parameter(1.0, 1.0, 1.0, 0.0, 1.5),
    # How often a listed reading is wrong, against the mass that its list lacks.
    "distrust": Parameter(1.0, 1.0, 1.0, 0.02, 2.0),
    # That a yes or a no is heard rightly and is still not what the caller wants.
    "slip": Parameter(0.0, 0.0, 0.0, 0.0, 0.3),
}
MODEL = record(**dict.fromkeys(PARAMETERS, np.float32))

UNSCORED_NOISE = 0.15  # Until the call shows otherwise.
LEAST_ERROR = 0.002


def default_model() -> Records:
    """A MODEL for each Line."""
    return np.array([tuple(each[line] for each in PARAMETERS.values()) for line in Line], MODEL)


@kernel
def assumed_confidence(rank: int, doubt: float) -> float:
    """The confidence of a hypothesis that came without one."""
    noise = UNSCORED_NOISE + doubt
    return 1.0 - noise if rank == 0 else noise * 0.35 * 0.5 ** (rank - 1)


@subkernel
def item_error(model: Record, call: Record, missing: float, count: int) -> float:
    """That one of a reading's items is wrong, when the list lacks the truth with `missing`."""
    if call.line == Line.SCORED:
        missing += (1.0 - missing) * max(call.doubt, 0.0)
    # A wrong reading is mostly right: one item is off, and sometimes its neighbours.
    missing = min(missing * model.distrust, max(missing, 0.99))
    return max(missing * (0.7 + 0.3 * count) / max(count, 1), LEAST_ERROR)


@subkernel
def expect_value(model: Record, call: Record, slot: Record, s: int) -> tuple[float, float, float]:
    """Before a value for slot `s` is heard: its likelihood, that it is a change, and its rivals."""
    refused = call.move == Move.NOMATCH or call.move == Move.RELAX
    asked = call.subject == s and call.move <= Move.SELECT
    if asked:
        likely, change = model.asked, model.change_if_asked
    elif refused:
        likely, change = model.invited, model.change_if_refused
    elif call.move == Move.ASK:
        likely, change = model.invited, model.change_if_unasked
    elif call.move > Move.ASK or slot.voiced == Voiced.ECHOED:
        likely, change = model.unprompted, model.change_if_answered
    else:
        likely, change = model.unprompted, model.change_if_unasked
    return float(likely), float(change), float(model.rivals if asked else model.rivals_unasked)


@subkernel
def learn_noise(call: Record, confidence: float, surprise: float) -> None:
    """`surprise` is how far a check failed more than the belief expected."""
    if call.line != Line.TYPED:
        call.doubt = min(max(call.doubt + 0.2 * surprise, -0.08), 0.3)
    call.noise += (1.0 - confidence - call.noise) / min(call.turn, 8)
