"""A flat, discounted POMDP with sparse dynamics."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles, Ints
from askback.pomdp import checks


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

    @classmethod
    def of(
        cls,
        transitions: Iterable[Any],
        emissions: Iterable[Any],
        rewards: ArrayLike,
        discount: float,
        start: ArrayLike | None = None,
        states: Iterable[str] | None = None,
        actions: Iterable[str] | None = None,
        observations: Iterable[str] | None = None,
    ) -> Self:
        """A checked model, from one dense or sparse matrix for each action.

        They are indexed `transitions[action][state, next]`, `emissions[action][next, observation]`
        and `rewards[action, state]`. The start is uniform, and names are numbers, unless given.
        """
        moves, n_actions = checks.stacked("transitions", transitions)
        sights, n_emitting = checks.stacked("emissions", emissions)
        n_states = moves.shape[0] // n_actions
        if moves.shape[1] != n_states:
            raise ModelError(f"transitions must be square, not {(n_states, moves.shape[1])}")
        if (n_emitting, sights.shape[0]) != (n_actions, moves.shape[0]):
            found = (n_emitting, sights.shape[0] // n_emitting, sights.shape[1])
            raise ModelError(f"emissions is {found}; expected ({n_actions}, {n_states}, any)")
        state_names = checks.names("states", states, n_states)
        action_names = checks.names("actions", actions, n_actions)

        def place(row: int) -> str:
            return f"action {action_names[row // n_states]} and state {state_names[row % n_states]}"

        return cls(
            checks.stochastic(moves, lambda row: f"the transitions of {place(row)}"),
            checks.stochastic(sights, lambda row: f"the emissions of {place(row)}"),
            checks.rewards(rewards, (n_actions, n_states)),
            checks.discount(discount),
            checks.belief("start", start, n_states),
            state_names,
            action_names,
            checks.names("observations", observations, sights.shape[1]),
        )

    def __repr__(self) -> str:
        return f"<Pomdp: {self.summary}>"

    @property
    def summary(self) -> str:
        return (
            f"{len(self.states):,} states, {len(self.actions):,} actions, "
            f"{len(self.observations):,} observations, discount {self.discount}"
        )

    @cached_property
    def dynamics(self) -> Dynamics:
        def parts(table: csr_array) -> tuple[Ints, Ints, Doubles]:
            return table.indptr.astype(np.int32), table.indices.astype(np.int32), table.data

        tables = (*parts(self.transitions), *parts(self.emissions))
        return Dynamics(*tables, self.rewards, self.discount, len(self.observations))
