"""Learn a ranker from rated wordings, by boosting on the pairs that the ratings put in order.

As in RankBoost, each round weights the pairs by how wrong they still are and adds the rules that
help most. The loss is logistic, since raters disagree and an exponential one chases their slips.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from typing import NamedTuple, TypeVar

import numpy as np
from scipy import sparse
from scipy.special import expit

from askback.generate.ranking.features import Comparison, Rated, Tokens, measures, runs, windows
from askback.generate.ranking.fluency import Fluency
from askback.generate.ranking.ranker import Ranker, Rule
from askback.numerics.ngram import Longs, Reals

_MOST_MEASURES = 1000
_THRESHOLDS = 6  # For each measure, at most.
_FOLDS = 4
_Item = TypeVar("_Item")


class Schedule(NamedTuple):
    rounds: int = 60
    rules_a_round: int = 5
    rate: float = 0.3
    caution: float = 10.0  # Added to each rule's curvature, so that a rare one moves slowly.


class Lesson(NamedTuple):
    comparisons: Sequence[Comparison]
    schedule: Schedule = Schedule()


def ordered_pairs(comparison: Comparison) -> Iterator[tuple[Rated, Rated]]:
    """The better wording and the worse, for each pair that is not tied."""
    return ((a, b) for a, b in permutations(comparison, 2) if a.rating > b.rating)


def fit(*lessons: Lesson) -> Ranker:
    """Each lesson corrects what the earlier ones taught, so the last has the last word."""
    table = _Table([comparison for lesson in lessons for comparison in lesson.comparisons])
    fluency, log_probabilities = table.fluency()
    run_rules, run_counts = _count_runs(table.wordings)
    measure_rules, measured, units = _measure(table, log_probabilities)
    rules, outputs = run_rules + measure_rules, sparse.hstack([run_counts, measured], format="csr")
    weights = np.zeros(len(rules))
    for comparisons, schedule in lessons:
        pairs = Counter(
            (table.row(better), table.row(worse))
            for comparison in comparisons
            for better, worse in ordered_pairs(comparison)
        )
        if pairs:
            better, worse = np.array(list(pairs)).T
            counts = np.array(list(pairs.values()), np.float64)
            weights = _boost(outputs[better] - outputs[worse], counts, weights, schedule)
    weights[len(run_rules) :] /= units
    return Ranker(fluency, {rules[at]: float(weights[at]) for at in np.flatnonzero(weights)})


class _Table:
    """The distinct candidates, one a row."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self._rows: dict[object, int] = {}
        self.wordings: list[Tokens] = []
        self.plans: list[Mapping[str, float]] = []
        self._folds: list[int] = []
        self._liked: set[int] = set()
        for number, comparison in enumerate(comparisons):
            best = max(rated.rating for rated in comparison)
            for rated in comparison:
                row = self._rows.setdefault(identity(rated), len(self._rows))
                if row == len(self.wordings):
                    self.wordings.append(rated.tokens)
                    self.plans.append(rated.features)
                    self._folds.append(number * _FOLDS // len(comparisons))
                if rated.rating == best:
                    self._liked.add(row)

    def row(self, rated: Rated) -> int:
        return self._rows[identity(rated)]

    def fluency(self) -> tuple[Fluency, Reals]:
        """An n-gram of the best wordings, and each row's score by one that never saw the row."""
        folds, liked = np.array(self._folds), sorted(self._liked)
        scores = np.zeros(len(folds))
        for fold in np.unique(folds):
            others = Fluency.fit([self.wordings[row] for row in liked if folds[row] != fold])
            rows = np.flatnonzero(folds == fold)
            scores[rows] = others.of_wordings([self.wordings[row] for row in rows])
        return Fluency.fit([self.wordings[row] for row in liked]), scores


def identity(rated: Rated) -> object:
    return tuple(rated.tokens), frozenset(rated.features.items())


def _count_runs(wordings: Sequence[Tokens]) -> tuple[list[Rule], sparse.csr_array]:
    distinct, occurs = _tally([windows(tokens) for tokens in wordings])
    names, holds = _tally([runs(window) for window in distinct])
    return [Rule(name) for name in names], occurs @ holds


def _tally(rows: Sequence[Sequence[_Item]]) -> tuple[list[_Item], sparse.csr_array]:
    ids: dict[_Item, int] = {}
    columns = np.array([ids.setdefault(item, len(ids)) for row in rows for item in row], np.int64)
    starts = np.cumsum([0, *map(len, rows)])
    return list(ids), sparse.csr_array(
        (np.ones(len(columns)), columns, starts), (len(rows), len(ids))
    )


def _measure(table: _Table, scores: Reals) -> tuple[list[Rule], sparse.csr_array, list[float]]:
    """For each measure a slope and some steps, with the unit of each rule's output."""
    rows = list(map(measures, table.wordings, scores.tolist(), table.plans))
    names = Counter(name for row in rows for name in row).most_common(_MOST_MEASURES)
    rules, blocks, units = [], [sparse.csr_array((len(rows), 0))], []
    for name, _ in names:
        values = np.array([row.get(name, 0.0) for row in rows], np.float64)
        thresholds = np.unique(values)[:-1]
        if len(thresholds) > _THRESHOLDS:
            shares = np.linspace(0, 1, _THRESHOLDS + 2)[1:-1]
            thresholds = np.unique(np.quantile(values, shares))
        if len(thresholds) > 1:  # With two values, the step is the slope.
            rules.append(Rule(name))
            units.append(float(values.std()) / 2)
            blocks.append(sparse.csr_array(values[:, None] / units[-1]))
        rules += [Rule(name, above) for above in thresholds.tolist()]
        units += [1.0] * len(thresholds)
        blocks.append(sparse.csr_array(values[:, None] > thresholds, dtype=np.float64))
    return rules, sparse.hstack(blocks, format="csr"), units


def _boost(votes: sparse.csr_array, counts: Reals, start: Reals, schedule: Schedule) -> Reals:
    """`votes` is (n_pairs, n_rules): what each rule gives the better wording over the worse."""
    weights, margins = start.copy(), votes @ start
    by_rule = sparse.csr_array(votes.T)
    squares = by_rule.power(2)
    for _ in range(schedule.rounds):
        doubt = expit(-margins)
        spread = counts * doubt * (1 - doubt)
        slopes = by_rule @ (counts * doubt)
        steps = slopes / (squares @ spread + schedule.caution)
        chosen = _largest(steps * slopes, schedule.rules_a_round)
        shift = steps[chosen] @ by_rule[chosen]
        # Rules overlap, so their joint step is scaled by its own curvature.
        curvature = spread @ shift**2 + schedule.caution * steps[chosen] @ steps[chosen]
        if curvature <= 0:
            break
        size = schedule.rate * (steps[chosen] @ slopes[chosen]) / curvature
        weights[chosen] += size * steps[chosen]
        margins += size * shift
    return weights


def _largest(gains: Reals, count: int) -> Longs:
    return np.argsort(-gains, kind="stable")[:count]
