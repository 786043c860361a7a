"""Bayesian networks, one for each act: the act is a parent of every cue, and so may one cue be."""

from typing import NamedTuple

import numpy as np

from askback.understand.methods.evidence import Numbers, Table

_CUES = 300  # In one network, besides the concepts.
_PRIOR = 0.1  # Examples imagined for each outcome.


class Networks(NamedTuple):
    """The nodes of all the networks, end to end."""

    act: Numbers
    cue: Numbers
    parent: Numbers  # A cue; -1 for none, which reads as absent.
    logs: Numbers  # log P(cue | act, parent), as (n_nodes, act, parent, cue).

    def odds(self, present: Numbers) -> Numbers:
        """Each node's log likelihood ratio for its act. `present` ends with a spare 0."""
        logs = self.logs[np.arange(len(self.cue)), :, present[self.parent], present[self.cue]]
        return np.asarray(logs[:, 1] - logs[:, 0])

    def expected(self, act: int, cue: int, present: Numbers) -> float:
        """P(cue | the act and every other cue), from the cue's own table and its children's."""
        near = np.flatnonzero((self.act == act) & ((self.cue == cue) | (self.parent == cue)))
        cues, parents = self.cue[near], self.parent[near]
        without, with_ = (
            self.logs[
                near,
                1,
                np.where(parents == cue, value, present[parents]),
                np.where(cues == cue, value, present[cues]),
            ].sum()
            for value in (0, 1)
        )
        return float(1 / (1 + np.exp(without - with_)))


def learn(table: Table, has: Numbers, weights: Numbers, is_concept: Numbers) -> Networks:
    """`has` is (n_rows, n_acts). Concepts depend only on concepts, and other cues on other cues.

    Words would otherwise explain every concept, and none could be found missing or spurious.
    """
    total = weights.sum()
    cost = np.log(max(total, 2)) / 2  # Of describing one parameter.
    weighted = table.rows.multiply(weights[:, None]).tocsr()
    everywhere, columns = weighted.sum(axis=0), table.rows.tocsc()
    together = (table.rows.T @ weighted).tocsr()
    empty = np.zeros(0, np.int64)
    nodes = [(empty, empty, empty, np.zeros((0, 2, 2, 2)))]
    for act, rows in enumerate(has.T):
        size, within = weights[rows].sum(), weighted[rows]
        counts = within.sum(axis=0)
        gains = _information(_cells(counts, size, everywhere, total)) * ~is_concept
        best = np.argsort(-gains, kind="stable")[:_CUES]
        chosen = np.concatenate([np.flatnonzero(is_concept), best[gains[best] > cost / 2]])
        inside = (columns[:, chosen][rows].T @ within[:, chosen]).toarray()
        outside = together[chosen][:, chosen].toarray() - inside
        cells = np.stack([_pairs(outside, total - size), _pairs(inside, size)], axis=2)
        # An arc doubles a node's two parameters.
        savings = _information(cells).sum(axis=2) - 2 * cost
        kinds = is_concept[chosen]
        parents = forest(np.where(kinds[:, None] == kinds, savings, 0))
        own = np.arange(len(chosen))
        logs = _tables(cells[parents, own], parents < 0)
        nodes.append((np.full_like(own, act), chosen, np.append(chosen, -1)[parents], logs))
    return Networks(*map(np.concatenate, zip(*nodes, strict=True)))


def forest(savings: Numbers) -> Numbers:
    """Each node's parent, or -1, in the forest whose arcs save most. This is Prim's method."""
    parents, best = np.full(len(savings), -1), np.zeros(len(savings))
    waiting = np.ones(len(savings), np.bool_)
    for _ in savings:
        node = np.where(waiting, best, -1).argmax()
        waiting[node] = False
        better = waiting & (savings[node] > best)
        parents[better], best[better] = node, savings[node, better]
    return parents


def _tables(cells: Numbers, orphan: Numbers) -> Numbers:
    """From counts as (n_nodes, act, parent, cue). A rare parent leaves a cue at its usual rate."""
    alone = cells.sum(axis=2, keepdims=True)
    overall = _shares(alone.sum(axis=1, keepdims=True) + _PRIOR)
    alone = _shares(alone + 2 * _PRIOR * overall)
    return np.log(np.where(orphan[:, None, None, None], alone, _shares(cells + alone)))


def _shares(counts: Numbers) -> Numbers:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def _pairs(together: Numbers, total: float) -> Numbers:
    each = together.diagonal()
    return _cells(together, each[:, None], each, total)


def _cells(both: Numbers, first: Numbers | float, second: Numbers, total: float) -> Numbers:
    """Two-by-two tables of counts, in the last two axes."""
    cells = np.stack([total - first - second + both, second - both, first - both, both], axis=-1)
    return cells.clip(0).reshape(*both.shape, 2, 2)


def _information(cells: Numbers) -> Numbers:
    """The nats saved over all the data by knowing one of two variables when coding the other."""

    def spread(counts: Numbers) -> Numbers:
        return np.asarray(counts * np.log(counts + 1e-300))

    a, b, c, d = (cells[..., first, second] for first in (0, 1) for second in (0, 1))
    joint = spread(a) + spread(b) + spread(c) + spread(d) + spread(a + b + c + d)
    return np.asarray(joint - spread(a + b) - spread(c + d) - spread(a + c) - spread(b + d))
