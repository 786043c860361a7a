"""The bounds that the search starts from. Each is true however soon its iteration stops."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from askback.numerics.kernel import Doubles, kernel
from askback.pomdp.model import Dynamics, Pomdp

_SWEEPS = 5000
_PLAIN_WORK, _INFORMED_WORK = 1e8, 3e8  # Products; each is a few tenths of a second.


def blind_vectors(model: Pomdp, slack: float, halted: Callable[[], bool]) -> Doubles:
    """For each action, at most the value of repeating it for ever."""
    moves, (n_actions, n_states) = model.transitions, model.rewards.shape
    shifts = np.repeat(np.arange(n_actions) * n_states, np.diff(moves.indptr[::n_states]))
    apart = csr_array((moves.data, moves.indices + shifts, moves.indptr), (moves.shape[0],) * 2)
    values, left = _iterate(model, lambda values: apart @ values.ravel(), slack, halted)
    return np.asarray(values + left.min(axis=1, keepdims=True))


def informed_values(model: Pomdp, slack: float, halted: Callable[[], bool]) -> Doubles:
    """At least each action's value, (n_states, n_actions), were each state told a step late."""
    moves = model.transitions
    values, left = _iterate(model, lambda values: moves @ values.max(axis=0), slack, halted)
    values = np.ascontiguousarray((values + left.max()).T)
    work = moves.nnz * (model.emissions.nnz / moves.shape[0]) * max(len(model.actions), 8)
    for _ in range(min(_SWEEPS, int(_INFORMED_WORK / work))):
        if halted() or inform(model.dynamics, values) <= slack * (1 - model.discount):
            break
    return values


def _iterate(
    model: Pomdp, ahead: Callable[[Doubles], Doubles], slack: float, halted: Callable[[], bool]
) -> tuple[Doubles, Doubles]:
    """Value iteration. What later steps would add lies within the range of the second array."""
    values, tail = np.zeros_like(model.rewards), model.discount / (1 - model.discount)
    for _ in range(max(1, min(_SWEEPS, int(_PLAIN_WORK / model.transitions.nnz)))):
        before, values = (
            values,
            model.rewards + model.discount * ahead(values).reshape(values.shape),
        )
        left = tail * (values - before)
        if np.ptp(left) <= slack or halted():
            break
    return values, left


@kernel
def inform(dynamics: Dynamics, values: Doubles) -> float:
    """One sweep of the fast informed bound, in place. Returns the largest fall."""
    n_states, n_actions = values.shape
    sums = np.zeros((dynamics.n_observations, n_actions))
    met, last_row = np.zeros(len(sums), np.int64), np.zeros(len(sums), np.int64)
    fall = 0.0
    for row in range(n_actions * n_states):
        action, state, count = row // n_states, row % n_states, 0
        for entry in range(dynamics.next_starts[row], dynamics.next_starts[row + 1]):
            reached = np.uint32(dynamics.next_states[entry])
            there = action * n_states + dynamics.next_states[entry]
            for sight in range(dynamics.seen_starts[there], dynamics.seen_starts[there + 1]):
                seen = np.uint32(dynamics.seen[sight])
                if last_row[seen] != row + 1:
                    last_row[seen], met[count] = row + 1, seen
                    count += 1
                chance = dynamics.next_chances[entry] * dynamics.seen_chances[sight]
                for then in range(n_actions):
                    sums[seen, then] += chance * values[reached, then]
        value = dynamics.rewards[action, state]
        for place in range(count):
            best = -np.inf
            for then in range(n_actions):
                best, sums[met[place], then] = max(best, sums[met[place], then]), 0.0
            value += dynamics.discount * best
        if value < values[state, action]:
            fall, values[state, action] = max(fall, values[state, action] - value), value
    return fall
