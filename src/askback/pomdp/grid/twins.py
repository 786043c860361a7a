"""States that differ only in how they were reached, such as in the caller's last act.

They earn the same and lead to the same places, so a belief's value depends only on their total.
A grid over the kinds of state has far fewer dimensions to cover.
"""

from typing import NamedTuple, Self

import numpy as np

from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.model import Pomdp


class Twins(NamedTuple):
    kinds: Ints  # Of each state.
    firsts: Ints  # A state of each kind.

    @classmethod
    def of(cls, model: Pomdp) -> Self:
        probes = np.random.default_rng(0).random((len(model.states), 2))
        moves = (model.transitions @ probes).T.reshape(-1, len(model.states))
        marks = np.concatenate([model.rewards, moves.round(14)]).T
        known: dict[bytes, int] = {}
        kinds = np.array([known.setdefault(mark.tobytes(), len(known)) for mark in marks], np.int32)
        return cls(kinds, np.unique(kinds, return_index=True)[1].astype(np.int32))

    def fold(self, beliefs: Doubles) -> Doubles:
        return np.array([np.bincount(self.kinds, belief) for belief in beliefs])

    def unfold(self, point: Doubles) -> Doubles:
        belief = np.zeros(len(self.kinds))
        belief[self.firsts] = point
        return belief
