"""Measure a policy by running it on the model."""

import math
import time
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from askback.errors import InputError
from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.backup import update
from askback.pomdp.model import Pomdp
from askback.pomdp.solution import Policy

MOST_STEPS = 20_000
_NEGLIGIBLE = 1e-5  # A run ends once the discount has fallen this far.
_DIGITS = 14  # Beliefs that agree this far differ only by rounding.
_FIRST_BATCH = 10
_MOST_BATCH = 4_000
_MOST_CELLS = 2**22  # In a batch's beliefs.


class Estimate(NamedTuple):
    mean: float
    ci95: float  # Half the interval's width.


def simulate(
    model: Pomdp,
    policy: Policy,
    runs: int = 1000,
    seed: int = 0,
    *,
    steps: int | None = None,
) -> Estimate:
    """The mean discounted reward from the start belief."""
    return estimate(returns(model, policy, runs, seed, steps=steps))


def estimate(totals: Doubles) -> Estimate:
    error = totals.std(ddof=1) / math.sqrt(len(totals))
    return Estimate(float(totals.mean()), float(stdtrit(len(totals) - 1, 0.975) * error))


def returns(
    model: Pomdp,
    policy: Policy,
    runs: int,
    seed: int,
    *,
    steps: int | None = None,
    seconds: float = math.inf,
) -> Doubles:
    """Each run's discounted reward. It makes fewer runs if more would take over `seconds`."""
    if runs < 2 or seed < 0 or (steps is not None and steps < 1):
        raise InputError("a simulation needs 2 runs or more, 1 step or more, and a seed from 0")
    steps = steps or _horizon(model.discount)
    world, rng = _World(model), np.random.default_rng(seed)
    most = max(2, min(_MOST_BATCH, _MOST_CELLS // len(model.states)))
    totals, began = np.empty(0), time.perf_counter()
    size = min(runs, most, runs if seconds == math.inf else _FIRST_BATCH)
    while size > 0:
        totals = np.append(totals, world.run(policy, size, steps, rng))
        spent = time.perf_counter() - began
        size = int(min(runs - len(totals), most, (seconds - spent) / spent * len(totals)))
    return totals


def _horizon(discount: float) -> int:
    steps = math.ceil(math.log(_NEGLIGIBLE, discount)) if discount else 1
    if steps > MOST_STEPS:
        raise InputError(
            f"at discount {discount}, a run takes {steps:,} steps; the limit is {MOST_STEPS:,}"
        )
    return steps


class _Sampler:
    """Draws a column from each of many rows of a table."""

    def __init__(self, table: csr_array) -> None:
        self._table, self._sums = table, np.append(0, np.cumsum(table.data))

    def draw(self, rows: Ints, rng: np.random.Generator) -> Ints:
        firsts, ends = self._table.indptr[rows], self._table.indptr[rows + 1]
        found = np.searchsorted(self._sums, self._sums[firsts] + rng.random(len(rows)), "right")
        return np.asarray(self._table.indices[np.minimum(found, ends) - 1], np.int32)


class _World:
    def __init__(self, model: Pomdp) -> None:
        self._model = model
        self._moves, self._sights = _Sampler(model.transitions), _Sampler(model.emissions)
        self._mixer = np.random.default_rng(0).random(len(model.states))  # Hashes a belief.

    def run(self, policy: Policy, size: int, steps: int, rng: np.random.Generator) -> Doubles:
        model, n_states, n_seen = (
            self._model,
            len(self._model.states),
            len(self._model.observations),
        )
        states = rng.choice(n_states, size, p=model.start).astype(np.int32)
        # Runs that reach the same belief share it, so the policy is asked once.
        beliefs, held = model.start[None].copy(), np.zeros(size, np.intp)
        totals = np.zeros(size)
        for step in range(steps):
            actions = self._choose(policy, beliefs)
            # The belief's reward has the same mean as the true state's, and varies less.
            rewards = np.einsum("bs,bs->b", beliefs, model.rewards[actions])
            totals += model.discount**step * rewards[held]
            rows = actions[held] * n_states
            states = self._moves.draw(rows + states, rng)
            seen = self._sights.draw(rows + states, rng)
            branches, held = np.unique(held * n_seen + seen, return_inverse=True)
            parents, seen = branches // n_seen, (branches % n_seen).astype(np.int32)
            beliefs = update(model, beliefs[parents], actions[parents], seen)
            keys = (beliefs @ self._mixer).round(_DIGITS)
            _, kept, merged = np.unique(keys, return_index=True, return_inverse=True)
            beliefs, held = beliefs[kept], merged[held]
        return totals

    def _choose(self, policy: Policy, beliefs: Doubles) -> Ints:
        actions, size = np.asarray(policy.choose(beliefs)), len(self._model.actions)
        are_numbers = actions.shape == (len(beliefs),) and actions.dtype.kind in "iu"
        if not (are_numbers and 0 <= actions.min() <= actions.max() < size):
            raise InputError(f"a policy must choose a number from 0 to {size - 1} for each belief")
        return actions.astype(np.int32)
