"""One step of exact value iteration, by incremental pruning (Cassandra, Littman and Zhang)."""

from typing import NamedTuple

import numpy as np

from askback.numerics.kernel import Doubles
from askback.pomdp.backup import project
from askback.pomdp.exact.pruning import prune
from askback.pomdp.model import Pomdp
from askback.pomdp.progress import LimitReached, Progress
from askback.pomdp.vectors import VectorPolicy

MAX_ENTRIES = 10_000_000  # In one set of vectors before it is pruned: 80 MB.


class Step(NamedTuple):
    policy: VectorPolicy
    witnesses: Doubles
    loss: float  # The most that pruning took from any belief's value.


def step(
    model: Pomdp, vectors: Doubles, allowed_loss: float, max_vectors: int, progress: Progress
) -> Step:
    tolerance = allowed_loss / (2 * len(model.observations) + 1)
    by_action, losses = [], np.zeros(len(model.actions))

    def pruned(candidates: Doubles, action: int) -> Doubles:
        kept, _, loss = prune(candidates, tolerance, max_vectors, progress)
        losses[action] += loss
        return candidates[kept]

    for action, rewards in enumerate(model.rewards):
        sums = rewards[None]
        emissions = model.emissions[action * len(rewards) : (action + 1) * len(rewards)]
        for observation in np.unique(emissions.indices):
            terms = pruned(project(model, vectors, action, observation), action)
            _check_size(len(sums) * terms.size)
            only_shifted = len(sums) == 1 or len(terms) == 1
            sums = (sums[:, None] + terms).reshape(-1, len(rewards))
            if not only_shifted:
                sums = pruned(sums, action)
        by_action.append(sums)
        _check_size(sum(each.size for each in by_action))
    candidates = np.concatenate(by_action)
    actions = np.repeat(np.arange(len(by_action), dtype=np.int32), list(map(len, by_action)))
    kept, witnesses, loss = prune(candidates, tolerance, max_vectors, progress)
    return Step(VectorPolicy(candidates[kept], actions[kept]), witnesses, loss + losses.max())


def _check_size(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise LimitReached("memory")
