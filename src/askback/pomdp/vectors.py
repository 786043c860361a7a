"""A value function as the upper surface of alpha vectors (Young eq. 62)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.model import Pomdp


@dataclass(frozen=True, eq=False)
class VectorPolicy:
    vectors: Doubles  # (n_vectors, n_states)
    actions: Ints

    def values(self, beliefs: Doubles) -> Doubles:
        return np.asarray((beliefs @ self.vectors.T).max(axis=1))

    def choose(self, beliefs: Doubles) -> Ints:
        return np.asarray(self.actions[(beliefs @ self.vectors.T).argmax(axis=1)])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"vectors": self.vectors, "actions": self.actions}

    @classmethod
    def load(cls, model: Pomdp, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["vectors"], arrays["actions"])
