"""A flat, discounted POMDP with sparse dynamics."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from askback.numerics.kernel import Doubles, Ints


class Dynamics(NamedTuple):
    """A model as kernels read it. Row `action * n_states + state` of each table is a slice."""

    next_starts: Ints
    next_states: Ints
    next_chances: Doubles
    seen_starts: Ints  # By the state that is reached.
    seen: Ints
    seen_chances: Doubles
    rewards: Doubles  # (n_actions, n_states)
    discount: float
    n_observations: int


@dataclass(frozen=True, eq=False)
class Pomdp:
    transitions: csr_array  # (n_actions * n_states, n_states)
    emissions: csr_array  # (n_actions * n_states, n_observations), by the state that is reached.
    rewards: Doubles  # (n_actions, n_states): the mean over what follows.
    discount: float
    start: Doubles
    states: tuple[str, ...]
    actions: tuple[str, ...]
    observations: tuple[str, ...]

    @cached_property
    def dynamics(self) -> Dynamics:
        def parts(table: csr_array) -> tuple[Ints, Ints, Doubles]:
            return table.indptr.astype(np.int32), table.indices.astype(np.int32), table.data

        tables = (*parts(self.transitions), *parts(self.emissions))
        return Dynamics(*tables, self.rewards, self.discount, len(self.observations))
