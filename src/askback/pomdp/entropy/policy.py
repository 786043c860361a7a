"""Acts on a belief's likeliest state and its level of entropy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askback.errors import ModelError
from askback.numerics.kernel import Doubles, Ints, kernel
from askback.pomdp.model import Pomdp

UNMET = -1


@dataclass(frozen=True, eq=False)
class EntropyPolicy:
    edges: Doubles  # The entropies at which a level ends.
    actions: Ints  # (n_states, n_levels); UNMET where training met no such belief.
    cell_values: Doubles  # (n_states, n_levels)
    fallback: Doubles  # QMDP's vectors, one for each action, which decide in unmet cells.

    def values(self, beliefs: Doubles) -> Doubles:
        """The summary MDP's estimates, which bound nothing."""
        return np.asarray(self.cell_values[self._cells(beliefs)])

    def choose(self, beliefs: Doubles) -> Ints:
        actions = self.actions[self._cells(beliefs)]
        unmet = actions == UNMET
        actions[unmet] = (beliefs[unmet] @ self.fallback.T).argmax(axis=1)
        return np.asarray(actions)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return dict(vars(self))

    @classmethod
    def load(cls, model: Pomdp, arrays: Mapping[str, NDArray[Any]]) -> Self:
        policy = cls(arrays["edges"], arrays["actions"], arrays["cell_values"], arrays["fallback"])
        shapes = policy.actions.shape, policy.cell_values.shape, policy.fallback.shape
        cells = (len(model.states), policy.edges.size + 1)
        if shapes != (cells, cells, model.rewards.shape):
            raise ModelError("the entropy policy does not fit this model")
        return policy

    def _cells(self, beliefs: Doubles) -> tuple[Ints, NDArray[np.intp]]:
        states, entropies = summaries(beliefs)
        return states, np.searchsorted(self.edges, entropies)


def summaries(beliefs: Doubles) -> tuple[Ints, Doubles]:
    """Each belief's likeliest state and entropy."""
    states, entropies = np.empty(len(beliefs), np.int32), np.empty(len(beliefs))
    summarise(np.require(beliefs, float, ["C", "W"]), np.ones(len(beliefs)), states, entropies)
    return states, entropies


@kernel
def summarise(rows: Doubles, totals: Doubles, states: Ints, entropies: Doubles) -> None:
    """Summarises each row divided by its total. Of states that tie, the first is the likeliest."""
    for index in range(len(rows)):
        likeliest, top, entropy = 0, 0.0, 0.0
        for state in range(rows.shape[1] if totals[index] > 0 else 0):
            if rows[index, state] > 0:
                chance = rows[index, state] / totals[index]
                entropy -= chance * np.log(chance)
                if chance > top + 1e-9:
                    likeliest, top = state, chance
        states[index], entropies[index] = likeliest, entropy
