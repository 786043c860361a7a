"""Bayes' rule for one item of one reading (Young eq. 58, factored by slot).

`belief` is one slot's distribution: its candidates, then OTHER and UNSAID. Each function
conditions it in place and returns how well the item fitted, relative to an item out of the blue.
"""

import numpy as np

from askback.numerics.kernel import Floats, subkernel
from askback.track.error_model import CHANGE_ON_NO, SLOT_SURVIVES
from askback.track.records import CANDIDATES, NONE

OTHER = CANDIDATES
UNSAID = CANDIDATES + 1
STATES = CANDIDATES + 2


@subkernel
def scale(belief: Floats, factor: float) -> None:
    for k in range(STATES):
        belief[k] *= np.float32(factor)


@subkernel
def hear_value(belief: Floats, place: int, error: float, change: float, rivals: float) -> float:
    """The caller gave the value at `place`: as their standing goal, a new one, or not at all."""
    standing = belief[UNSAID] + (belief[OTHER] if place == NONE else rivals * belief[place])
    said = (1.0 - error) * ((1.0 - change) * standing + change)
    # A garbled value is still a sign that the caller gave one, or changed to one.
    garbled = SLOT_SURVIVES * belief[UNSAID]
    belief[UNSAID] -= garbled
    belief[OTHER] += garbled
    fit = said + error
    scale(belief, error * (1.0 - SLOT_SURVIVES * change) / fit)
    belief[OTHER] += error * SLOT_SURVIVES * change / fit
    belief[OTHER if place == NONE else place] += said / fit
    return float(fit)


@subkernel
def weigh(belief: Floats, place: int, if_right: float, if_wrong: float) -> float:
    """Something was heard that has these likelihoods if the value at `place` is, or is not, it."""
    right = belief[place] * if_right
    fit = right + (1.0 - belief[place]) * if_wrong
    scale(belief, if_wrong / fit)
    belief[place] = right / fit
    return float(fit)


@subkernel
def allow_change(belief: Floats, place: int) -> None:
    """A no may mean a change of mind."""
    moved = belief[place] * CHANGE_ON_NO
    belief[place] -= moved
    belief[OTHER] += moved


@subkernel
def hear_denial(belief: Floats, place: int, error: float) -> float:
    allow_change(belief, place)
    # A denial that names just the value held is hardly an accident.
    return min(1.0, 6.0 * weigh(belief, place, error / 8.0, 1.0))
