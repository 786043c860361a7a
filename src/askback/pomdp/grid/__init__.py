"""The variable-grid approximation (Brafman; Zhou and Hansen).

Interpolation turns the beliefs that follow a node back into nodes, which makes a finite MDP
whose values are upper bounds. Points are added where the policy goes and interpolation is worst.
"""

from dataclasses import replace
from itertools import islice

import numpy as np
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.grid.policy import GridPolicy
from askback.pomdp.grid.twins import Twins
from askback.pomdp.model import Pomdp
from askback.pomdp.progress import LimitReached, Progress
from askback.pomdp.qmdp import rounding, seen_worth
from askback.pomdp.solution import Solution
from askback.pomdp.wander import compile_wander, fingerprints, wander

MAX_POINTS = 1_000
_RUNS = 8  # Doubled after each round that finds nothing to refine.
_DEEPENING = 4  # Steps a round: a coarse grid has errors enough near the start.
_QUIET_ROUNDS = 5
_MAX_SWEEPS = 200
_SMALLEST_CHANCE = 1e-12
_FACE_SHARE = 0.2  # Of the top chance: less likely states are left out of a point's sparse copy.

# For a node and an action: the nodes that come next, and their weights.
Moves = dict[tuple[int, int], tuple[Ints, Doubles]]


def solve_grid(
    model: Pomdp, *, seconds: float, precision: float, max_points: int = MAX_POINTS, seed: int = 0
) -> Solution:
    """Gives a true upper bound and no lower one. A full grid stops it, for "memory".

    It has converged when runs of its policy meet no belief that is worth a new point.
    """
    if max_points < 0:
        raise ModelError(f"max_points must not be negative, but is {max_points}")
    compile_wander(model)
    twins = Twins.of(model)
    no_points = np.empty((0, len(twins.firsts)))
    policy = GridPolicy(model, twins, no_points, model.rewards.T[twins.firsts].copy())
    policy.values(model.start[None])
    progress, rng = Progress(seconds), np.random.default_rng(seed)
    precision = max(precision, rounding(model))
    negligible = precision * (1 - model.discount)
    seen = seen_worth(model, precision, progress)
    policy = replace(policy, worth=seen.T[twins.firsts].copy())
    upper = float((seen @ model.start).max())
    progress.record(None, upper)
    moves: Moves = {}
    quiet, depth = 0, 0
    with progress.until_stopped():
        while progress.running and quiet < _QUIET_ROUNDS:
            before = policy
            depth += _DEEPENING
            runs, steps = _RUNS << quiet, None if quiet else depth
            points, worth = _worst_met(policy, runs, steps, negligible, rng, progress)
            room = max_points - len(policy.points)
            policy = replace(
                policy,
                points=np.concatenate([policy.points, points[:room]]),
                worth=np.concatenate([policy.worth, worth[:room]]),
            )
            policy = _iterated(_relinked(policy, moves, progress), moves, negligible, progress)
            upper = min(upper, float(policy.values(model.start[None])[0]))
            progress.record(None, upper)
            fall = before.worth.max(axis=1) - policy.worth[: len(before.worth)].max(axis=1)
            settled = fall.max() <= precision / 4
            if settled and len(points) and not room:
                raise LimitReached("memory")
            quiet = quiet + 1 if settled and not len(points) else 0
    return progress.solution("grid", policy)


def _worst_met(
    policy: GridPolicy,
    runs: int,
    steps: int | None,
    negligible: float,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[Doubles, Doubles]:
    """The beliefs whose interpolation adds most to the start's bound, and their actions' worth."""
    model, wanted = policy.model, max(16, len(policy.points) // 3)
    looks: list[tuple[Doubles, float]] = []
    found: dict[float, tuple[float, Doubles, Doubles]] = {}

    def choose(beliefs: Doubles) -> Ints:
        looks.clear()
        for belief in beliefs:
            progress.check()
            worth, _, here = policy.look_ahead(belief)
            looks.append((worth, here - worth.max()))
        return np.array([worth.argmax() for worth, _ in looks], np.int32)

    known = set(fingerprints(policy.points))
    for met, _, shares in islice(wander(model, choose, runs, rng), steps):
        beliefs = policy.twins.fold(met)
        beliefs[beliefs < _SMALLEST_CHANCE] = 0.0
        for belief, key, share, look in zip(
            beliefs, fingerprints(beliefs), shares, looks, strict=True
        ):
            worth, error = look
            if error * share * runs > negligible and belief.max() < 1 - 1e-9 and key not in known:
                earlier = found[key][0] if key in found else 0.0
                found[key] = (earlier + share * error, belief, worth)
    worst = sorted(found.values(), key=lambda each: -each[0])[:wanted]
    added = [(belief, worth) for _, belief, worth in worst]
    known.update(found)
    # A point with few states can enter the mix of many more beliefs than one with all of them.
    for _, belief, _ in worst:
        progress.check()
        face = np.where(belief >= _FACE_SHARE * belief.max(), belief, 0.0)
        face /= face.sum()
        if face.max() < 1 and (key := fingerprints(face[None])[0]) not in known:
            known.add(key)
            worth, _, here = policy.look_ahead(policy.twins.unfold(face))
            if here - worth.max() > negligible:
                added.append((face, worth))
    points = np.array([belief for belief, _ in added]).reshape(-1, policy.points.shape[1])
    return points, np.array([worth for _, worth in added]).reshape(-1, len(model.actions))


def _relinked(policy: GridPolicy, moves: Moves, progress: Progress) -> GridPolicy:
    """Interpolates anew what follows each node's promising actions. Older moves stay true."""
    n_kinds, worth = policy.points.shape[1], policy.worth.copy()
    for node in range(len(worth)):
        progress.check()
        point = np.eye(1, n_kinds, node)[0] if node < n_kinds else policy.points[node - n_kinds]
        looked, reached, _ = policy.look_ahead(policy.twins.unfold(point))
        worth[node] = np.minimum(worth[node], looked)
        for action in np.flatnonzero(reached.any(axis=1)):
            (nodes,) = reached[action].nonzero()
            moves[node, int(action)] = nodes.astype(np.int32), reached[action, nodes]
    return replace(policy, worth=worth)


def _iterated(
    policy: GridPolicy, moves: Moves, negligible: float, progress: Progress
) -> GridPolicy:
    """Value iteration on the grid's MDP. It comes from above, so every sweep is a bound."""
    model, worth = policy.model, policy.worth.copy()
    nodes, actions = np.array(list(moves)).T
    targets, weights = zip(*moves.values(), strict=True)
    starts = np.cumsum([0, *map(len, targets)])
    table = (np.concatenate(weights), np.concatenate(targets), starts)
    chances = csr_array(table, shape=(len(moves), len(worth)))
    corners = model.rewards.T[policy.twins.firsts]
    rewards = np.concatenate([corners, policy.points @ corners])[nodes, actions]
    for _ in range(_MAX_SWEEPS):
        old = worth[nodes, actions]
        new = np.minimum(old, rewards + model.discount * (chances @ worth.max(axis=1)))
        worth[nodes, actions] = new
        if (old - new).max() <= negligible / 4 or not progress.left:
            break
    return replace(policy, worth=worth)
