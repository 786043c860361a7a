"""Action values of a finite MDP (Young §6.2): by temporal differences, or from a counted model.

`values` is (states, actions). `masks` is (states,), with a bit for each action that a state has.
"""

from typing import NamedTuple

import numpy as np

from askback.numerics.kernel import Doubles, Flags, Ints, kernel, subkernel

_SWEEPS = 2000
_SETTLED = 1e-7


class Steps(NamedTuple):
    """Episodes, one after another. A step leads to the next one's state, unless it is `last`."""

    states: Ints
    actions: Ints
    rewards: Doubles
    last: Flags


class Learning(NamedTuple):
    watkins: bool  # Q(λ) learns the greedy policy's values; SARSA(λ) those of the one it follows.
    trace: float  # λ
    discount: float  # γ
    memory: float  # A value's nth update moves it by `memory / (memory + n - 1)` of the error.


class Model(NamedTuple):
    """Each outcome that an action was seen to have, with how often. The end is state -1."""

    states: Ints
    actions: Ints
    rewards: Doubles
    next_states: Ints
    weights: Doubles

    @classmethod
    def counted(cls, steps: Steps) -> "Model":
        following = np.where(steps.last, -1, np.roll(steps.states, -1))
        return cls(steps.states, steps.actions, steps.rewards, following, np.ones(len(following)))


@subkernel
def _greedy(values: Doubles, mask: int) -> int:
    """The first of the best actions."""
    best = -1
    for action in range(len(values)):
        if mask >> action & 1 and (best < 0 or values[action] > values[best]):
            best = action
    return max(best, 0)


@kernel
def choose_softly(values: Doubles, masks: Ints, epsilon: float, draws: Doubles) -> Ints:
    """Eq. 55 for each row: a draw below `epsilon` takes any of its actions, all alike."""
    chosen = np.zeros(len(masks), np.int32)
    options = np.zeros(values.shape[1], np.int32)
    for row, mask in enumerate(masks):
        if draws[row] >= epsilon:
            chosen[row] = _greedy(values[row], mask)
            continue
        count = 0
        for action in range(len(options)):
            options[count] = action
            count += mask >> action & 1
        chosen[row] = options[min(int(draws[row] / epsilon * count), max(count - 1, 0))]
    return chosen


def learn_from(steps: Steps, values: Doubles, visits: Doubles, masks: Ints, how: Learning) -> None:
    """Eq. 54 with replacing eligibility traces. It updates `values` and `visits` in place."""
    _learn(*steps, values, visits, masks, *how)


@kernel
def _learn(
    states: Ints,
    actions: Ints,
    rewards: Doubles,
    last: Flags,
    values: Doubles,
    visits: Doubles,
    masks: Ints,
    watkins: bool,
    trace: float,
    discount: float,
    memory: float,
) -> None:
    eligibility, start = np.zeros(len(states)), 0
    for now, state in enumerate(states):
        action, target, cut = actions[now], rewards[now], last[now]
        if not last[now]:
            ahead = values[states[now + 1]]
            taken = ahead[actions[now + 1]]
            future = ahead[_greedy(ahead, masks[states[now + 1]])] if watkins else taken
            target += discount * future
            cut = taken < future  # What follows an exploring move says nothing of the greedy one.
        error = target - values[state, action]
        visits[state, action] += 1
        eligibility[now] = 1.0
        for then in range(start, now + 1):
            s, a = states[then], actions[then]
            if then < now and s == state and a == action:
                eligibility[then] = 0.0
            values[s, a] += memory / (memory + visits[s, a] - 1) * error * eligibility[then]
            eligibility[then] *= discount * trace
        if cut:
            start = now + 1


def iterate_values(model: Model, shape: tuple[int, int], discount: float) -> Doubles:
    """Eq. 53, until it settles. An action that was never seen is worth minus infinity."""
    from scipy.sparse import csr_array  # Slow to import, and a live turn needs this module.

    pairs, pair = np.unique(model.states * shape[1] + model.actions, return_inverse=True)
    shares = model.weights / np.bincount(pair, model.weights)[pair]
    immediate = np.bincount(pair, shares * model.rewards)
    # State -1 becomes a last one, which is worth nothing.
    worth = np.zeros(shape[0] + 1)
    chances = csr_array((shares, (pair, model.next_states % len(worth))), (len(pairs), len(worth)))
    states, starts = np.unique(pairs // shape[1], return_index=True)
    for _ in range(_SWEEPS):
        found = immediate + discount * (chances @ worth)
        best = np.maximum.reduceat(found, starts)
        change, worth[states] = np.abs(best - worth[states]).max(), best
        if change < _SETTLED:
            break
    values = np.full(shape, -np.inf)
    values.flat[pairs] = found
    return values
