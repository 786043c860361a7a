"""Average a file's rewards over the next states and observations that can happen."""

import numpy as np
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles
from askback.pomdp.cassandra.entries import CHUNK, Entries

NEXT, SEEN = 2, 3  # Axes of the table.
MOST_OUTCOMES = 100_000_000


def mean_rewards(rewards: Entries, transitions: csr_array, emissions: csr_array) -> Doubles:
    shape = n_actions, n_states = rewards.shape[:2]
    by_observation = rewards.first_line_using(SEEN) is not None
    if not by_observation and rewards.first_line_using(NEXT) is None:
        return rewards.at(*np.indices(shape).reshape(2, -1)).reshape(shape)

    moves = transitions.tocoo()
    arrivals = moves.row // n_states * n_states + moves.col
    widths = np.diff(emissions.indptr)[arrivals] if by_observation else np.ones_like(arrivals)
    if (outcomes := int(widths.sum())) > MOST_OUTCOMES:
        raise ModelError(
            f"rewards that depend on the observation have {outcomes:,} outcomes to average; "
            f"the limit is {MOST_OUTCOMES:,}"
        )
    means = np.zeros(n_actions * n_states)
    cuts = np.searchsorted(np.cumsum(widths), np.arange(0, outcomes, CHUNK), side="right")
    for first, last in zip(cuts, [*cuts[1:], len(widths)], strict=True):
        move = np.arange(first, last)
        chances, seen = moves.data[move], []
        if by_observation:
            sights = emissions[arrivals[move]].tocoo()
            move, chances, seen = move[sights.row], chances[sights.row] * sights.data, [sights.col]
        rows = moves.row[move]
        values = rewards.at(*np.divmod(rows, n_states), moves.col[move], *seen)
        np.add.at(means, rows, chances * values)
    return means.reshape(shape)
