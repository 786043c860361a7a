"""A trained ranker: a sum of small rules, each about one run of words or one measure."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.generate.ranking.features import Tokens, Window, measures, runs, tokenise, windows
from askback.generate.ranking.fluency import Fluency

_MOST_REMEMBERED = 100_000  # Windows.


class Rule(NamedTuple):
    """Its weight counts for each occurrence of a run of words, or each unit of a measure."""

    feature: str
    above: float | None = None  # Makes it a step: it counts once if the measure is over this.


class Ranker:
    def __init__(self, fluency: Fluency, weights: Mapping[Rule, float]) -> None:
        self._fluency, self._weights = fluency, weights
        self._slopes = {rule.feature: w for rule, w in weights.items() if rule.above is None}
        self._steps = _staircases(weights)
        self._windows: dict[Window, complex] = {}

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        columns = (arrays[f"ranker_{name}"].tolist() for name in ("features", "above", "weights"))
        weights = {
            Rule(feature, None if np.isnan(above) else above): weight
            for feature, above, weight in zip(*columns, strict=True)
        }
        return cls(Fluency.load(arrays), weights)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self._fluency.arrays() | {
            "ranker_features": np.array([rule.feature for rule in self._weights], str),
            "ranker_above": np.array([rule.above for rule in self._weights], np.float64),
            "ranker_weights": np.array(list(self._weights.values()), np.float64),
        }

    def score(self, wording: str | Tokens, features: Mapping[str, float] | None = None) -> float:
        """Higher is better; a difference is the log odds that a rater prefers one to the other.

        A wording is text with holes, "It leaves {departs}.", or what `tokenise` makes of that.
        """
        tokens = tokenise(wording) if isinstance(wording, str) else wording
        sums = self._sum_windows(windows(tokens))
        score = sums.real
        for name, value in measures(tokens, sums.imag, features or {}).items():
            score += value * self._slopes.get(name, 0.0)
            if steps := self._steps.get(name):
                score += steps[1][bisect_left(steps[0], value)]
        return score

    def _sum_windows(self, wanted: list[Window]) -> complex:
        """The runs' weights, with the log probability as the imaginary part: one quick sum."""
        known = self._windows
        try:
            return sum(map(known.__getitem__, wanted))
        except KeyError:
            if len(known) > _MOST_REMEMBERED:
                known = self._windows = {}  # Not cleared: another thread may be reading it.
        new = [window for window in wanted if window not in known]
        for window, log_probability in zip(new, self._fluency.of_windows(new), strict=True):
            weight = sum(self._slopes.get(run, 0.0) for run in runs(window))
            known[window] = complex(weight, log_probability)
        return sum(map(known.__getitem__, wanted))


def _staircases(weights: Mapping[Rule, float]) -> dict[str, tuple[list[float], list[float]]]:
    """For each measure its thresholds, and the score between them, made nought at nought.

    So a feature that a plan leaves out scores as one that is 0.
    """
    rules: dict[str, list[tuple[float, float]]] = {}
    for rule, weight in weights.items():
        if rule.above is not None:
            rules.setdefault(rule.feature, []).append((rule.above, weight))
    stairs = {}
    for name, found in rules.items():
        thresholds, rises = np.array(sorted(found)).T
        heights = np.append(0.0, rises.cumsum())
        heights -= heights[thresholds.searchsorted(0.0)]
        stairs[name] = thresholds.tolist(), heights.tolist()
    return stairs
