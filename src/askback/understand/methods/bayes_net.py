"""Acts from one Bayesian network each, and the concepts that those acts lack or do not expect."""

import heapq
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Self

import numpy as np

from askback.understand.methods.evidence import (
    ActSet,
    Numbers,
    Table,
    cue_concept,
    numbered,
    observed,
    tabulate,
)
from askback.understand.methods.interface import Arrays, Concept, Utterance
from askback.understand.methods.networks import Networks, learn
from askback.understand.methods.stored import StoredModel

# The share of a turn's concepts that go unsaid or unheard, and of turns that gain a false one.
_LOST, _GAINED = 0.1, 0.05
_SETS = 4  # Those that `infer` weighs.
_TRUST, _FIRMNESS = 0.2, 10.0  # The mean and the precision of the prior on a node's weight.
_SURE = 40.0  # Log odds are cut here, so that their products stay finite.
_SEARCH = {"maxiter": 30}


class BayesNet(StoredModel):
    """P(set of acts) is the product of its acts' calibrated odds and a weight for its size."""

    def __init__(self, arrays: Arrays) -> None:
        super().__init__(arrays)
        self._acts = arrays["acts"].tolist()
        self._index = numbered(arrays["cues"])
        self._networks = Networks(*(arrays[name] for name in Networks._fields))
        self._concepts = {at: c for cue, at in self._index.items() if (c := cue_concept(cue))}

    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self:
        table = tabulate(utterances, seed)
        acts = sorted({act for acts in table.sets for act in acts})
        has = np.array([[act in found for act in acts] for found in table.sets], np.bool_)
        has = has[table.labels]
        is_concept = np.array([cue_concept(cue) is not None for cue in table.cues])
        networks = learn(table, has, table.weights, is_concept)
        names = {"acts": np.array(acts, np.str_), "cues": np.array(table.cues)}
        return cls(names | networks._asdict() | _calibrate(table, has, networks))

    def detect(self, utterance: Utterance, count: int) -> list[tuple[ActSet, float]]:
        found = self._likeliest(self._present(utterance), count)
        return [(tuple(self._acts[act] for act in acts), share) for acts, share in found]

    def infer(self, utterance: Utterance) -> tuple[dict[Concept, float], dict[Concept, float]]:
        """The concepts that are more likely than not to be missing, and to be spurious."""
        present = self._present(utterance)
        doubts = dict.fromkeys(self._concepts, 0.0)
        for acts, share in self._likeliest(present, _SETS):
            for cue in doubts if acts and share > 0.01 else ():
                # One act that expects a concept is enough to want it, or to explain it.
                meant = max(self._networks.expected(act, cue, present) for act in acts)
                gained = _GAINED / len(doubts)
                if present[cue]:
                    wrong, right = (1 - meant) * gained, meant * (1 - _LOST)
                else:
                    wrong, right = meant * _LOST, (1 - meant) * (1 - gained)
                doubts[cue] += share * wrong / (wrong + right)
        missing, spurious = (
            {self._concepts[c]: p for c, p in doubts.items() if p > 0.5 and present[c] == heard}
            for heard in (0, 1)
        )
        return missing, spurious

    def _present(self, utterance: Utterance) -> Numbers:
        present = np.zeros(len(self._index) + 1, np.intp)
        present[observed(utterance, self._index)] = 1
        return present

    def _likeliest(self, present: Numbers, count: int) -> list[tuple[list[int], float]]:
        networks, arrays = self._networks, self._arrays
        odds = np.bincount(networks.act, arrays["trust"] * networks.odds(present), len(self._acts))
        return list(islice(ranked_sets(odds + arrays["bias"], arrays["sizes"]), count))


def ranked_sets(odds: Numbers, sizes: Numbers) -> Iterator[tuple[list[int], float]]:
    """Sets of acts, likeliest first, from each act's log odds and each size's log weight."""
    odds = odds.clip(-_SURE, _SURE)
    total = _marginals(odds[None], sizes)[0][0]
    order = np.argsort(-odds, kind="stable").tolist()
    ranked = odds[order].tolist()

    def entry(ranks: tuple[int, ...]) -> tuple[float, tuple[int, ...]]:
        return total - sizes[len(ranks)] - sum(ranked[rank] for rank in ranks), ranks

    seen = {tuple(range(size)) for size in range(len(sizes))}
    heap = sorted(map(entry, seen))
    while heap:
        cost, ranks = heapq.heappop(heap)
        yield sorted(order[rank] for rank in ranks), min(float(np.exp(-cost)), 1.0)
        for at, rank in enumerate(ranks):
            worse = (*ranks[:at], rank + 1, *ranks[at + 1 :])
            if rank + 1 < len(order) and rank + 1 not in ranks and worse not in seen:
                seen.add(worse)
                heapq.heappush(heap, entry(worse))


def _calibrate(table: Table, has: Numbers, networks: Networks) -> dict[str, Numbers]:
    """How far to trust each node, and the weights of acts and sizes, by conditional likelihood.

    A forest cannot hold every dependency, so cues that say the same would be counted many times.
    """
    from scipy.optimize import minimize
    from scipy.sparse import csc_array, hstack

    n_nodes, (n_rows, n_acts) = len(networks.cue), has.shape
    n_sizes = min(has.sum(axis=1).max() + 1, n_acts) + 1
    # A node's ratio is linear in its cue, its parent and their product, which are all sparse.
    ratios = networks.logs[:, 1] - networks.logs[:, 0]
    base, by_cue, by_parent = ratios[:, 0, 0], ratios[:, 0, 1], ratios[:, 1, 0]
    slopes = np.concatenate(
        [by_cue - base, by_parent - base, ratios[:, 1, 1] - by_cue - by_parent + base]
    )
    rows = hstack([table.rows, csc_array((n_rows, 1))], format="csc")
    cue, parent = networks.cue, networks.parent % rows.shape[1]
    factors = np.column_stack([np.r_[cue, parent, cue], np.r_[cue, parent, parent]])
    products, places = np.unique(np.sort(factors), axis=0, return_inverse=True)
    terms = rows[:, products[:, 0]].multiply(rows[:, products[:, 1]]).tocsr()
    places = places.ravel() * n_acts + np.tile(networks.act, 3)
    sized = np.eye(n_sizes)[has.sum(axis=1)]

    def loss(flat: Numbers) -> tuple[float, Numbers]:
        trust, bias, sizes = np.split(flat, [n_nodes, n_nodes + n_acts])
        linear = np.bincount(places, np.tile(trust, 3) * slopes, len(products) * n_acts)
        odds = terms @ linear.reshape(len(products), n_acts) + bias
        odds = odds.clip(-_SURE, _SURE)
        totals, acts, lengths = _marginals(odds, sizes)
        surprise = table.weights @ (totals - (odds * has).sum(axis=1) - sized @ sizes)
        errors = (acts - has) * table.weights[:, None]
        to_trust = ((terms.T @ errors).ravel()[places] * slopes).reshape(3, -1).sum(axis=0)
        slope = np.r_[to_trust, errors.sum(axis=0), table.weights @ (lengths - sized)]
        away = (flat - usual) * firmness
        return surprise + away @ (flat - usual) / 2, slope + away

    usual = np.r_[np.full(n_nodes, _TRUST), np.zeros(n_acts + n_sizes)]
    firmness = np.r_[np.full(n_nodes, _FIRMNESS), np.full(n_acts + n_sizes, 0.05)]
    # The biases have gentle slopes, so the search takes longer steps along them.
    steps = np.r_[np.ones(n_nodes), np.full(n_acts + n_sizes, 5.0)]

    def scaled(flat: Numbers) -> tuple[float, Numbers]:
        value, slope = loss(flat * steps)
        return value, slope * steps

    found = minimize(scaled, usual / steps, jac=True, method="L-BFGS-B", options=_SEARCH).x
    trust, bias, sizes = np.split(found * steps, [n_nodes, n_nodes + n_acts])
    bias = bias - np.bincount(networks.act, trust * base, n_acts)
    return {"trust": trust, "bias": bias, "sizes": sizes}


def _marginals(odds: Numbers, sizes: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """For each row, the log of the sum over all sets, and the chance of each act and size."""
    raised, weights = np.exp(odds.T, order="C"), np.exp(sizes)
    sums = np.zeros((len(raised) + 1, len(sizes), len(odds)))
    sums[0, 0] = 1
    for act, own in enumerate(raised):
        sums[act + 1] = sums[act]
        sums[act + 1, 1:] += sums[act, :-1] * own
    totals = weights @ sums[-1]
    rest, acts = weights[:, None] / totals, np.empty_like(raised)
    for act in reversed(range(len(raised))):
        taken = rest[1:] * raised[act]
        acts[act] = (sums[act, :-1] * taken).sum(axis=0)
        rest[:-1] += taken
    return np.log(totals), acts.T, sums[-1].T * weights / totals[:, None]
