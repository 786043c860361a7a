"""The MDP over a belief's likeliest state and its entropy (Roy, Pineau and Thrun).

That summary is not Markov, so its model depends on which beliefs are met. Each round samples
beliefs under the best policy so far, fits the MDP anew, and keeps the policy that simulates best.
"""

from collections.abc import Iterator

import numpy as np

from askback.numerics.kernel import Doubles, Ints
from askback.pomdp.entropy.fitting import Samples, fit, sample
from askback.pomdp.entropy.policy import UNMET, EntropyPolicy
from askback.pomdp.model import Pomdp
from askback.pomdp.progress import Progress
from askback.pomdp.qmdp import seen_worth
from askback.pomdp.solution import Solution
from askback.pomdp.wander import compile_wander, wander

_EXPLORATION = (0.3, 0.2, 0.1, 0.1, 0.05, 0.05)  # The share of random actions in each round.
_LEVELS = (16, 6, 48)
_SAMPLING_RUNS = 100
_JUDGING_RUNS = 300
_MAX_OUTCOMES = 500_000  # Kept from one round; each is a belief, an action and an observation.
_MAX_SAMPLES = 3_000
_CHUNK = 16


def solve_entropy(model: Pomdp, *, seconds: float, precision: float, seed: int = 0) -> Solution:
    """Proves no bound. It has converged when its fixed number of rounds is done."""
    compile_wander(model)
    sample(model, model.start[None].copy(), np.ones(1))
    progress, rng = Progress(seconds), np.random.default_rng(seed)
    seen = seen_worth(model, precision, progress)
    unmet = np.full((len(model.states), 1), UNMET, np.int32)
    best = EntropyPolicy(np.empty(0), unmet, seen.max(axis=0)[:, None], seen)
    best_score = -np.inf
    progress.record(None, None)
    parts: list[Samples] = []
    outcomes = len(model.actions) * len(model.observations)  # Of one belief; at first, the most.
    with progress.until_stopped():
        for exploration in _EXPLORATION if progress.running else ():
            wanted = max(1, min(_MAX_SAMPLES, _MAX_OUTCOMES // outcomes))
            parts += _explore(model, best, exploration, wanted, rng, progress)
            samples = Samples(*map(np.concatenate, zip(*parts, strict=True)))
            outcomes = len(samples.chances) // len(samples.weights)
            # Beliefs from earlier, worse policies count for less.
            parts = [samples._replace(weights=samples.weights / 2)]
            for levels in _LEVELS:
                policy = fit(model, samples, levels, seen, precision, progress)
                if best_score == -np.inf:
                    best = policy
                if (score := _score(model, policy, seed, progress)) > best_score:
                    best, best_score = policy, score
    return progress.solution("entropy", best)


def _explore(
    model: Pomdp,
    policy: EntropyPolicy,
    share: float,
    wanted: int,
    rng: np.random.Generator,
    progress: Progress,
) -> Iterator[Samples]:
    def choose(beliefs: Doubles) -> Ints:
        progress.check()
        return policy.choose(beliefs)

    beliefs, weights, keys = np.empty((0, len(model.states))), np.empty(0), np.empty(0)
    cut = 0.0
    # Priority sampling: the heavy beliefs and a fair draw of the light ones, in bounded memory.
    for met, _, shares in wander(model, choose, _SAMPLING_RUNS, rng, share):
        beliefs, weights = np.concatenate([beliefs, met]), np.append(weights, shares)
        keys = np.append(keys, shares / (1 - rng.random(len(shares))))
        if len(keys) > 1.25 * wanted:
            order = np.argsort(-keys)
            cut, kept = max(cut, keys[order[wanted]]), order[:wanted]
            beliefs, weights, keys = beliefs[kept], weights[kept], keys[kept]
    beliefs, weights = beliefs[keys > cut], np.maximum(weights, cut)[keys > cut]
    for first in range(0, len(beliefs), _CHUNK):
        progress.check()
        yield sample(model, beliefs[first : first + _CHUNK], weights[first : first + _CHUNK])


def _score(model: Pomdp, policy: EntropyPolicy, seed: int, progress: Progress) -> float:
    """The mean discounted reward, on the same luck for every policy."""
    total, rng = 0.0, np.random.default_rng([seed, 1])
    for beliefs, actions, shares in wander(model, policy.choose, _JUDGING_RUNS, rng):
        progress.check()
        total += shares @ (beliefs * model.rewards[actions]).sum(axis=1)
    return total
