"""A value function as the upper surface of alpha vectors (Young eq. 62)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.model import Pomdp

_MOST_CELLS = 2**21  # In one product of beliefs and vectors.
_SPARSE = 0.1  # Beliefs with fewer of their states possible multiply faster as a sparse array.
_MANY = 64  # Fewer beliefs than this do not repay making one.


@dataclass(frozen=True, eq=False)
class VectorPolicy:
    vectors: Doubles  # (n_vectors, n_states)
    actions: Ints

    def values(self, beliefs: Doubles) -> Doubles:
        return np.asarray(np.einsum("bs,bs->b", beliefs, self.vectors[self._best(beliefs)]))

    def choose(self, beliefs: Doubles) -> Ints:
        return self.actions[self._best(beliefs)]

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"vectors": self.vectors, "actions": self.actions}

    @classmethod
    def load(cls, model: Pomdp, arrays: Mapping[str, NDArray[Any]]) -> Self:
        vectors, actions = arrays["vectors"], arrays["actions"]
        if actions.ndim != 1 or vectors.shape != (len(actions), len(model.states)):
            raise ModelError(f"expected an action and {len(model.states)} values for each vector")
        if not len(actions) or not np.isin(actions, range(len(model.actions))).all():
            raise ModelError(f"expected actions from 0 to {len(model.actions) - 1}")
        return cls(vectors.astype(np.float64, copy=False), actions.astype(np.int32))

    def _best(self, beliefs: Doubles) -> NDArray[np.intp]:
        rows = np.asarray(beliefs)
        if rows.ndim != 2 or rows.shape[1] != self.vectors.shape[1]:
            raise ModelError(f"expected rows of {self.vectors.shape[1]} states, not {rows.shape}")
        sparse = len(rows) >= _MANY and np.count_nonzero(rows) < _SPARSE * rows.size
        factor = csr_array(rows) if sparse else rows
        best, highest = np.zeros(len(rows), np.intp), np.full(len(rows), -np.inf)
        step = max(1, _MOST_CELLS // max(rows.shape))
        for first in range(0, len(self.vectors), step):
            worth = factor @ self.vectors[first : first + step].T
            places = worth.argmax(axis=1)
            values = worth[np.arange(len(rows)), places]
            better = values > highest
            best[better], highest[better] = first + places[better], values[better]
        return best
