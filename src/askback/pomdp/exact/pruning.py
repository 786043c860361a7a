"""Drops the vectors that are best at no belief (Lark's filter).

A vector goes only with proof: another vector, or a mix of others, that it nowhere beats by more
than the tolerance. A vector stays only with a witness: a belief at which it is best.
"""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linprog

from askback.numerics.kernel import Doubles, Ints, kernel
from askback.pomdp.progress import LimitReached, Progress
from askback.pomdp.simplex import pack

_MAX_PIVOTS = 200
_ENTRIES_BETWEEN_CHECKS = 500_000


class Pruned(NamedTuple):
    kept: Ints
    witnesses: Doubles  # A belief for each vector that is kept.
    loss: float  # The most that any belief's value fell.


def prune(vectors: Doubles, tolerance: float, max_vectors: int, progress: Progress) -> Pruned:
    progress.check()
    # A state that all vectors agree on cannot tell them apart.
    states = np.flatnonzero(np.ptp(vectors, axis=0) > 0)
    if not len(states):
        return Pruned(np.zeros(1, np.int32), np.eye(1, vectors.shape[1]), 0.0)
    candidates = np.ascontiguousarray(vectors[:, states])
    rivals = np.empty((min(len(vectors), max_vectors), len(states)))
    witnesses: dict[int, Doubles] = {}

    def keep_best_at(belief: Doubles, otherwise: int) -> None:
        if len(witnesses) == max_vectors:
            raise LimitReached("memory")
        # A step inside the simplex breaks ties in favour of a vector that is not dominated.
        best = int((candidates @ (belief + 1e-11)).argmax())
        best = otherwise if best in witnesses else best
        rivals[len(witnesses)] = candidates[best]
        witnesses[best] = belief

    keep_best_at(np.full(len(states), 1 / len(states)), 0)
    index, loss = 0, 0.0
    while index < len(candidates):
        progress.check()
        kept, belief = rivals[: len(witnesses)], np.zeros(len(states))
        batch = candidates[index : index + _batch_size(kept)]
        passed, loss = _screen(batch, kept, tolerance, loss, belief)
        index += passed
        if passed == len(batch):
            continue
        leads = candidates[index] - kept
        if (leads @ belief).min() <= tolerance / 2:
            belief, lead = _settle(leads, progress)
            if lead <= tolerance:
                index, loss = index + 1, max(loss, lead)
                continue
        keep_best_at(belief, index)
    beliefs = np.zeros((len(witnesses), vectors.shape[1]))
    beliefs[:, states] = list(witnesses.values())
    return Pruned(np.fromiter(witnesses, np.int32), beliefs, loss)


def excess(vectors: Doubles, rivals: Doubles, progress: Progress) -> float:
    """An upper bound on how far the value of `vectors` is above that of `rivals` at any belief."""
    most, size = -np.inf, _batch_size(rivals)
    for first in range(0, len(vectors), size):
        progress.check()
        _, most = _screen(vectors[first : first + size], rivals, np.inf, most, rivals[0].copy())
    return most


def _batch_size(rivals: Doubles) -> int:
    return max(1, _ENTRIES_BETWEEN_CHECKS // rivals.size)


def _settle(leads: Doubles, progress: Progress) -> tuple[Doubles, float]:
    """By HiGHS: the belief with the greatest lead over every rival, and a bound on that lead."""
    n_rivals, n_states = leads.shape
    result = linprog(
        np.append(np.zeros(n_states), -1.0),
        A_ub=np.column_stack([-leads / np.abs(leads).max(), np.ones(n_rivals)]),
        b_ub=np.zeros(n_rivals),
        A_eq=[np.append(np.ones(n_states), 0.0)],
        b_eq=[1.0],
        bounds=[(0, None)] * n_states + [(None, None)],
        options={"time_limit": progress.left},
    )
    if not result.success:
        return np.full(n_states, 1 / n_states), np.inf  # Keeping a vector is always safe.
    mix = np.abs(result.ineqlin.marginals)
    return np.maximum(result.x[:-1], 0.0), float((mix @ leads).max() / mix.sum())


@kernel
def _screen(
    vectors: Doubles, rivals: Doubles, tolerance: float, most: float, belief: Doubles
) -> tuple[int, float]:
    """Counts the vectors before the first that may lead all rivals by more than the tolerance.

    Raises `most` to their greatest lead. `belief` gets the place where that first one leads.
    """
    n_rivals, n_states = rivals.shape
    table, mix = np.empty((n_states + 1, n_rivals + 1)), np.empty(n_rivals)
    for index in range(len(vectors)):
        vector, lead, span = vectors[index], np.inf, 0.0
        for rival in range(n_rivals):
            over = -np.inf
            for state in range(n_states):
                difference = vector[state] - rivals[rival, state]
                table[state, rival] = difference
                over, span = max(over, difference), max(span, abs(difference))
            lead = min(lead, over)
            if lead <= most:
                break
        if lead <= most:
            continue
        if span > 0:
            # The lead is the value of a matrix game: with positive payoffs, a packing program.
            for state in range(n_states):
                for rival in range(n_rivals):
                    table[state, rival] = table[state, rival] / span + 2
                table[state, n_rivals] = 1.0
            for rival in range(n_rivals + 1):
                table[n_states, rival] = 1.0
            pack(table, _MAX_PIVOTS, mix, belief)
            total, over = 0.0, -np.inf
            for rival in range(n_rivals):
                total += mix[rival]
            for state in range(n_states):
                mixed = 0.0
                for rival in range(n_rivals):
                    mixed += mix[rival] * rivals[rival, state]
                over = max(over, vector[state] - mixed / total)
            lead = min(lead, over) if total > 0 else lead
        if lead > tolerance:
            total = 1e-300
            for state in range(n_states):
                total += belief[state]
            for state in range(n_states):
                belief[state] /= total
            return index, most
        most = max(most, lead)
    return len(vectors), most
