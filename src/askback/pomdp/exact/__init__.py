"""Exact value iteration over alpha vectors (Young eq. 61 and 62)."""

import numpy as np

from askback.errors import ModelError
from askback.numerics.kernel import Doubles
from askback.pomdp.backup import backup
from askback.pomdp.exact.pruning import excess, prune
from askback.pomdp.exact.step import step
from askback.pomdp.model import Pomdp
from askback.pomdp.progress import Progress
from askback.pomdp.qmdp import rounding, seen_worth
from askback.pomdp.solution import Solution
from askback.pomdp.vectors import VectorPolicy

MAX_VECTORS = 5_000
_POINT_SWEEPS = 10
_POINTS_BETWEEN_CHECKS = 8


def solve_exact(
    model: Pomdp,
    *,
    seconds: float,
    precision: float,
    horizon: int | None = None,
    max_vectors: int = MAX_VECTORS,
) -> Solution:
    """Iterates until the value of every belief is known within the precision.

    With a `horizon`, the bounds are on the reward of that many steps, and the policy is for the
    first of them. Past `max_vectors` in one pruned set it stops, for "memory", with true bounds.
    """
    if horizon is not None and horizon < 1:
        raise ModelError(f"the horizon must be at least 1, not {horizon}")
    if max_vectors < 1:
        raise ModelError(f"max_vectors must be at least 1, not {max_vectors}")
    # Compiling is left off the clock, so that a first run does as well as any.
    excess(model.rewards[:1].copy(), model.rewards[:1].copy(), Progress(np.inf))
    backup(model, model.start[None], model.rewards)
    progress = Progress(seconds)
    if horizon is None:
        policy = _endless(model, max(precision, rounding(model)), max_vectors, progress)
    else:
        policy = _finite(model, horizon, max_vectors, progress)
    return progress.solution("exact", policy)


def _finite(model: Pomdp, horizon: int, max_vectors: int, progress: Progress) -> VectorPolicy:
    rewards, discount = model.rewards, model.discount
    policy = VectorPolicy(rewards.copy(), np.arange(len(rewards), dtype=np.int32))

    def record(steps: int, lost: float) -> None:
        value = _at_start(model, policy.vectors)
        to_come = (discount**steps - discount**horizon) / (1 - discount)
        sure, most = float(rewards.min(axis=1).max()), float(rewards.max())
        progress.record(value + to_come * sure, value + lost + to_come * most)

    record(1, lost := 0.0)
    with progress.until_stopped():
        for steps in range(2, horizon + 1):
            allowed_loss = 1e-9 * float(np.abs(policy.vectors).max())
            policy, _, loss = step(model, policy.vectors, allowed_loss, max_vectors, progress)
            record(steps, lost := discount * lost + float(loss))
    return policy


def _endless(model: Pomdp, precision: float, max_vectors: int, progress: Progress) -> VectorPolicy:
    ahead = model.discount / (1 - model.discount)
    # Repeating one action for ever earns at least its worst reward at each step.
    vectors = model.rewards + ahead * model.rewards.min(axis=1, keepdims=True)
    best = VectorPolicy(vectors, np.arange(len(vectors), dtype=np.int32))
    lower = _at_start(model, vectors)
    upper = _at_start(model, seen_worth(model, precision, progress))
    progress.record(lower, upper)
    gap = max(upper - lower, precision)
    with progress.until_stopped():
        while progress.running:
            # While values are far off, fine detail is not worth its vectors.
            allowed_loss = max(precision / 2, gap / 20) * (1 - model.discount)
            policy, witnesses, loss = step(model, vectors, allowed_loss, max_vectors, progress)
            # Bellman residuals: each later step adds between these two, discounted.
            least = -excess(vectors, policy.vectors, progress)
            most = excess(policy.vectors, vectors, progress) + float(loss)
            vectors = policy.vectors + ahead * least
            gap = ahead * (most - least) + float(loss)
            value = _at_start(model, vectors)
            if value >= lower or gap <= precision:
                best, lower = VectorPolicy(vectors, policy.actions), value
            upper = min(upper, value + gap)
            progress.record(lower, max(lower, upper))
            if gap <= precision:
                break
            vectors = _hastened(model, vectors, witnesses, progress)
    return best


def _hastened(model: Pomdp, vectors: Doubles, witnesses: Doubles, progress: Progress) -> Doubles:
    """Raises the values by backups at the witnesses alone, which cost far less than a step.

    The residual bounds hold whatever vectors a step starts from (Zhang and Zhang, 2001).
    """
    raised = vectors.copy()
    for _ in range(_POINT_SWEEPS):
        for first in range(0, len(witnesses), _POINTS_BETWEEN_CHECKS):
            progress.check()
            some = slice(first, first + _POINTS_BETWEEN_CHECKS)
            made, _ = backup(model, witnesses[some], raised)
            better = ((made - raised[some]) * witnesses[some]).sum(axis=1) > 0
            raised[some][better] = made[better]
    both = np.concatenate([raised, vectors])
    return both[prune(both, rounding(model), len(both), progress).kept]


def _at_start(model: Pomdp, vectors: Doubles) -> float:
    return float((vectors @ model.start).max())
