"""Acts by looking one step ahead, to values that are interpolated on a grid."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.grid.interpolation import Grid, look_ahead
from askback.pomdp.grid.twins import Twins
from askback.pomdp.model import Pomdp
from askback.pomdp.wander import distinct


@dataclass(frozen=True, eq=False)
class GridPolicy:
    model: Pomdp
    twins: Twins
    points: Doubles  # (n_points, n_kinds)
    worth: Doubles  # (n_kinds + n_points, n_actions): upper bounds at the corners, then the points.

    def values(self, beliefs: Doubles) -> Doubles:
        """Upper bounds on the best value, which this policy may fall short of."""
        return np.asarray(self._worth_at(beliefs).max(axis=1))

    def choose(self, beliefs: Doubles) -> Ints:
        return np.asarray(self._worth_at(beliefs).argmax(axis=1), np.int32)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"points": self.points, "worth": self.worth}

    @classmethod
    def load(cls, model: Pomdp, arrays: Mapping[str, NDArray[Any]]) -> Self:
        points, worth = (np.array(arrays[name], float, order="C") for name in ("points", "worth"))
        twins = Twins.of(model)
        n_actions, n_kinds = len(model.actions), len(twins.firsts)
        if points.shape[1:] != (n_kinds,) or worth.shape != (n_kinds + len(points), n_actions):
            raise ModelError("the grid policy does not fit this model")
        return cls(model, twins, points, worth)

    def look_ahead(self, belief: Doubles) -> tuple[Doubles, Doubles, float]:
        """Each action's worth, where those that were followed lead, and the interpolated value."""
        worth, reached = np.empty(self.worth.shape[1]), np.zeros(self.worth.shape[::-1])
        return worth, reached, look_ahead(self.model.dynamics, self._grid, belief, worth, reached)

    def _worth_at(self, beliefs: Doubles) -> Doubles:
        rows, n_states = np.require(beliefs, float, ["C", "W"]), len(self.model.states)
        if rows.shape[1:] != (n_states,):
            raise ModelError(f"expected rows of {n_states} states, not the shape {rows.shape}")
        firsts, copies = distinct(rows)
        worth, reached = np.empty((len(firsts), self.worth.shape[1])), np.empty(self.worth.T.shape)
        for belief, own in zip(rows[firsts], worth, strict=True):
            look_ahead(self.model.dynamics, self._grid, belief, own, reached)
        return worth[copies]

    @cached_property
    def _grid(self) -> Grid:
        sparse, values = csr_array(self.points), self.worth.max(axis=1)
        corners, inside = np.split(values, [self.points.shape[1]])
        order = np.lexsort((-sparse.data, self.points.nonzero()[0]))
        starts, states = sparse.indptr.astype(np.int32), sparse.indices[order].astype(np.int32)
        gains = sparse @ corners - inside
        return Grid(
            self.twins.kinds,
            self.points,
            starts,
            states,
            1 / sparse.data[order],
            gains,
            self.worth,
            values,
        )
