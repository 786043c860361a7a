"""Bayes' rule for one item of one reading (Young eq. 58, factored by slot).

`belief` is one slot's distribution: its candidates, then OTHER and UNSAID. Each function
conditions it in place and returns how well the item fitted, relative to an item out of the blue.
"""

import numpy as np

from askback.numerics.kernel import Floats, subkernel
from askback.track.records import CANDIDATES, NONE

OTHER = CANDIDATES
UNSAID = CANDIDATES + 1
STATES = CANDIDATES + 2


@subkernel
def scale(belief: Floats, factor: float) -> None:
    for k in range(STATES):
        belief[k] *= np.float32(factor)


@subkernel
def hear_value(
    belief: Floats, place: int, error: float, survives: float, expected: tuple[float, float, float]
) -> float:
    """The caller gave the value at `place`: as their standing goal, a new one, or not at all."""
    likely, change, rivals = expected
    standing = belief[UNSAID] + (belief[OTHER] if place == NONE else rivals * belief[place])
    said = likely * (1.0 - error) * ((1.0 - change) * standing + change)
    # A garbled value is still a sign that the caller gave one, or changed to one.
    garbled, invented = likely * error * survives, error * (1.0 - survives)
    fit = said + garbled + invented
    elsewhere = garbled * (change + (1.0 - change) * belief[UNSAID]) / fit
    unsaid = belief[UNSAID] * invented / fit
    scale(belief, (invented + garbled * (1.0 - change)) / fit)
    belief[UNSAID] = unsaid
    belief[OTHER] += elsewhere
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
def allow_change(belief: Floats, place: int, change: float) -> None:
    """A no may mean a change of mind."""
    moved = belief[place] * change
    belief[place] -= moved
    belief[OTHER] += moved


@subkernel
def hear_denial(belief: Floats, place: int, error: float, change: float) -> float:
    allow_change(belief, place, change)
    # A denial that names just the value held is hardly an accident.
    return min(1.0, 6.0 * weigh(belief, place, error / 8.0, 1.0))
