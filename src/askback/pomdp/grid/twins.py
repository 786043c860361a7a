"""States that differ only in how they were reached, such as in the caller's last act.

They earn the same and lead to the same places, so a belief's value depends only on their total.
A grid that spans the first of each kind has far fewer dimensions to cover.
"""

import numpy as np

from askback.numerics.kernel import Doubles, Ints, kernel
from askback.pomdp.model import Pomdp


def first_twins(model: Pomdp) -> Ints:
    """For each state, the first that has the same rewards and transitions."""
    probes = np.random.default_rng(0).random((len(model.states), 2))
    moves = (model.transitions @ probes).T.reshape(-1, len(model.states))
    marks = np.concatenate([model.rewards, moves.round(14)]).T
    firsts: dict[bytes, int] = {}
    return np.array(
        [firsts.setdefault(mark.tobytes(), s) for s, mark in enumerate(marks)], np.int32
    )


@kernel
def fold(twins: Ints, belief: Doubles) -> None:
    for state in range(len(belief)):
        if belief[state] > 0 and twins[state] != state:
            belief[twins[state]] += belief[state]
            belief[state] = 0.0
