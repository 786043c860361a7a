"""Paths through a chain of states: the best, the N best, and the sum over all.

`scores` is (n_steps, n_states) and `moves` is (from, to), both in log space. Minus infinity
forbids a state or a move. Scores for starting and ending belong in the first and last step.
"""

from typing import NamedTuple

import numpy as np

from askback.numerics.kernel import Doubles, Ints, kernel


class Posterior(NamedTuple):
    log_total: float  # Of all paths; minus infinity if there is none.
    states: Doubles  # (n_steps, n_states): the probability of being there.
    moves: Doubles  # (from, to): how often each move is expected.


def best_paths(scores: Doubles, moves: Doubles, count: int) -> tuple[Ints, Doubles]:
    """Up to `count` possible paths, best first, with their scores. One path is Viterbi's."""
    _check(scores, moves)
    n_steps, n_states = scores.shape
    if n_steps == 0:
        return np.zeros((1, 0), np.int32), np.zeros(1)
    totals = np.full((n_steps + 1, n_states, count), -np.inf)
    sources = np.zeros(totals.shape, np.int32)
    paths = np.zeros((count, n_steps), np.int32)
    found = rank_paths(scores, moves, totals, sources, paths)
    return paths[:found], totals[n_steps, 0, :found]


def forward_backward(scores: Doubles, moves: Doubles) -> Posterior:
    _check(scores, moves)
    states, counts = np.zeros(scores.shape), np.zeros(moves.shape)
    total = sweep(scores, np.exp(moves), np.empty((2, *scores.shape)), states, counts)
    return Posterior(total, states, counts)


@kernel
def sweep(
    scores: Doubles, links: Doubles, work: Doubles, states: Doubles, counts: Doubles
) -> float:
    """Forward-backward for kernels: fills `states`, adds to `counts`, returns the log total.

    `links` is the exponential of the moves, and `work` is (2, at least n_steps, n_states).
    Given empty `states`, it finds only the total.
    """
    n_steps, n_states = scores.shape
    reaching, forward = work[0], work[1]
    log_total = 0.0
    for step in range(n_steps):
        peak = -np.inf
        for state in range(n_states):
            reaching[step, state] = 0.0 if step else 1.0
        for source in range(n_states if step else 0):
            if forward[step - 1, source] > 0:
                for state in range(n_states):
                    reaching[step, state] += forward[step - 1, source] * links[source, state]
        for state in range(n_states):
            if reaching[step, state] > 0 and scores[step, state] > peak:
                peak = scores[step, state]
        if peak == -np.inf:
            return peak
        mass = 0.0
        for state in range(n_states):
            forward[step, state] = 0.0
            if reaching[step, state] > 0 and scores[step, state] > -np.inf:
                forward[step, state] = reaching[step, state] * np.exp(scores[step, state] - peak)
                mass += forward[step, state]
        for state in range(n_states):
            forward[step, state] /= mass
        log_total += peak + np.log(mass)
    if len(states) == 0:
        return log_total
    for step in range(n_steps):
        for state in range(n_states):
            states[step, state] = forward[step, state] if step == n_steps - 1 else 0.0
    # Each state's posterior is handed back to its sources in the shares in which it came.
    for step in range(n_steps - 1, 0, -1):
        for state in range(n_states):
            if states[step, state] > 0:
                share = states[step, state] / reaching[step, state]
                for source in range(n_states):
                    flow = share * forward[step - 1, source] * links[source, state]
                    states[step - 1, source] += flow
                    counts[source, state] += flow
    return log_total


@kernel
def rank_paths(scores: Doubles, moves: Doubles, totals: Doubles, sources: Ints, paths: Ints) -> int:
    """`best_paths` for kernels. `totals` is (n_steps + 1, n_states, count) of minus infinity.

    Keeps a sorted list for each state. State 0 of the extra step gathers the whole paths.
    """
    n_steps, n_states = scores.shape
    count = len(paths)
    for state in range(n_states):
        totals[0, state, 0] = scores[0, state]
    for step in range(1, n_steps + 1):
        for state in range(n_states if step < n_steps else 1):
            if step < n_steps and scores[step, state] == -np.inf:
                continue
            for source in range(n_states):
                gain = moves[source, state] + scores[step, state] if step < n_steps else 0.0
                for rank in range(count):
                    total = totals[step - 1, source, rank] + gain
                    place = count - 1
                    if total <= totals[step, state, place]:
                        break
                    while place > 0 and totals[step, state, place - 1] < total:
                        totals[step, state, place] = totals[step, state, place - 1]
                        sources[step, state, place] = sources[step, state, place - 1]
                        place -= 1
                    totals[step, state, place] = total
                    sources[step, state, place] = source * count + rank
    for path in range(count):
        if totals[n_steps, 0, path] == -np.inf:
            return path
        link = sources[n_steps, 0, path]
        for step in range(n_steps - 1, -1, -1):
            paths[path, step] = link // count
            link = sources[step, link // count, link % count]
    return count


def _check(scores: Doubles, moves: Doubles) -> None:
    if scores.ndim != 2 or moves.shape != (scores.shape[1],) * 2:
        raise ValueError(f"scores {scores.shape} and moves {moves.shape} do not fit")
