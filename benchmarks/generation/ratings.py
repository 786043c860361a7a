"""The ranker against people's ratings of the E2E challenge's outputs, and against its own data."""

import csv
import gzip
import hashlib
import re
import time
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from askback.generate.ranking import Ranker, tokenise
from askback.generate.ranking.boosting import Lesson, Schedule, fit, identity, ordered_pairs
from askback.generate.ranking.features import Comparison, Rated
from askback.generate.ranking.fluency import Fluency
from askback.generate.ranking.lessons import SHIPPED, shipped_ratings
from askback.numerics.ngram import Reals
from benchmarks.common import markdown, note

Meanings: TypeAlias = Mapping[str, Sequence[Comparison]]
Scorer: TypeAlias = Callable[[Sequence[Rated]], Reals]

COLUMNS = {"quality": "quality", "naturalness": "natur"}
SCHEDULE = Schedule()  # Chosen on folds of the training meanings.
RESAMPLES = 2000


def read_e2e(data: Path, criterion: str) -> Meanings:
    """One comparison for each rater of five outputs. Which system wrote one is never read."""
    meanings: dict[str, list[Comparison]] = {}
    with gzip.open(
        data / "nlg_ratings" / "e2e" / f"{criterion}.csv.gz", "rt", encoding="utf-8"
    ) as file:
        for row in csv.DictReader(file):
            comparison = [
                Rated(
                    _candidate(row["mr"], row[f"ref{at}"]),
                    {},
                    float(row[f"{COLUMNS[criterion]}{at}"]),
                )
                for at in range(1, 6)
            ]
            meanings.setdefault(row["mr"], []).append(comparison)
    return meanings


@cache
def _candidate(meaning: str, text: str) -> tuple[str, ...]:
    """The output with holes for the values that it states word for word, as a plan has."""
    values = re.findall(r"(\w[\w ]*)\[(.*?)\]", meaning)
    for slot, value in sorted(values, key=lambda item: -len(item[1])):
        if value not in ("yes", "no"):
            hole = "{" + slot.replace(" ", "_") + "}"
            text = re.sub(rf"(?i)(?<![\w{{]){re.escape(value)}(?![\w}}])", hole, text)
    return tuple(tokenise(text))


def split(meanings: Meanings) -> tuple[Meanings, Meanings]:
    """The training meanings, and a quarter that no choice is made on."""
    held = {name for name in meanings if zlib.crc32(name.encode()) % 4 == 0}
    return _without_and_with(meanings, held)


def folds(meanings: Meanings, count: int) -> Iterator[tuple[Meanings, Meanings]]:
    dealt = sorted(meanings, key=lambda name: hashlib.sha256(name.encode()).digest())
    return (_without_and_with(meanings, set(dealt[fold::count])) for fold in range(count))


def _without_and_with(meanings: Meanings, held: set[str]) -> tuple[Meanings, Meanings]:
    kept = {name: found for name, found in meanings.items() if name not in held}
    return kept, {name: found for name, found in meanings.items() if name in held}


def _comparisons(meanings: Meanings) -> list[Comparison]:
    return [comparison for found in meanings.values() for comparison in found]


class Pairs:
    """The untied pairs of some meanings. A scorer that ties a pair gets half of it."""

    def __init__(self, meanings: Meanings) -> None:
        self.candidates: list[Rated] = []
        rows: dict[object, int] = {}
        found = []
        for number, comparisons in enumerate(meanings.values()):
            for comparison in comparisons:
                for pair in ordered_pairs(comparison):
                    for one in pair:
                        if rows.setdefault(identity(one), len(rows)) == len(self.candidates):
                            self.candidates.append(one)
                    found.append((number, *(rows[identity(one)] for one in pair)))
        self._meanings, self._better, self._worse = np.array(found).T
        self.counts = np.bincount(self._meanings)

    def right(self, scorer: Scorer) -> Reals:
        """By meaning."""
        scores = scorer(self.candidates)
        credit = (1 + np.sign(scores[self._better] - scores[self._worse])) / 2
        return np.bincount(self._meanings, credit).astype(np.float64)

    def agreement(self) -> float | None:
        """How often two raters who both put a pair in order put it in the same one."""
        votes = Counter(zip(self._meanings, self._better, self._worse, strict=True))
        same = sum(count * (count - 1) for count in votes.values())
        other = sum(count * votes[meaning, b, a] for (meaning, a, b), count in votes.items())
        return same / (same + other) if same + other else None

    def accuracy(self, scorer: Scorer) -> float:
        return float(self.right(scorer).sum() / self.counts.sum())


def lengths(training: Meanings) -> dict[str, Scorer]:
    return {
        "tokens": lambda found: np.array([len(one.tokens) for one in found], float),
        "letters": lambda found: np.array([len("".join(one.tokens)) for one in found], float),
    }


def ngrams(training: Meanings) -> dict[str, Scorer]:
    """Of each order, learned from every wording or only from the winners, whole or per token."""
    comparisons = _comparisons(training)
    corpora = {
        "all": Counter(tuple(one.tokens) for found in comparisons for one in found),
        "winners": Counter(
            tuple(better.tokens) for found in comparisons for better, _ in ordered_pairs(found)
        ),
    }
    scorers: dict[str, Scorer] = {}
    for (corpus, counts), order in product(corpora.items(), (1, 2, 3)):
        model = Fluency.fit(list(counts), list(counts.values()), order)
        for name, power in {"whole": 0.0, "per root of length": 0.5, "per token": 1.0}.items():
            scorers[f"{order}-gram of {corpus}, {name}"] = partial(_fluency, model, power)
    return scorers


def _fluency(model: Fluency, power: float, found: Sequence[Rated]) -> Reals:
    sizes = np.array([len(one.tokens) + 1.0 for one in found])
    scores: Reals = model.of_wordings([one.tokens for one in found]) / sizes**power
    return scores


def best_of(
    family: Callable[[Meanings], dict[str, Scorer]], training: Meanings
) -> tuple[str, Scorer]:
    """The member and the direction that do best on folds of the training meanings."""
    leads: dict[str, float] = defaultdict(float)
    for rest, held in folds(training, 3):
        pairs = Pairs(held)
        for name, scorer in family(rest).items():
            leads[name] += pairs.accuracy(scorer) - 0.5
    name = max(leads, key=lambda name: abs(leads[name]))
    scorer, sign = family(training)[name], np.sign(leads[name])
    return f"{name}, {'higher' if sign > 0 else 'lower'} wins", lambda found: sign * scorer(found)


def compare(splits: Iterable[tuple[Meanings, Meanings]], schedule: Schedule) -> dict[str, Any]:
    """Pooled over the held-out parts. Intervals come from resampling their meanings."""
    right: dict[str, list[float]] = defaultdict(list)
    counts: list[int] = []
    for training, held in splits:
        pairs, started = Pairs(held), time.process_time()
        ranker = Ranker.load(fit(Lesson(_comparisons(training), schedule)).arrays())
        seconds = time.process_time() - started
        chosen = {"length": best_of(lengths, training), "ngram": best_of(ngrams, training)}
        for name, (_, scorer) in chosen.items():
            right[name] += pairs.right(scorer).tolist()
        right["ranker"] += pairs.right(partial(_ranked, ranker)).tolist()
        counts += pairs.counts.tolist()
    started = time.process_time()
    _ranked(ranker, pairs.candidates)
    microseconds = 1e6 * (time.process_time() - started) / len(pairs.candidates)
    better = max(chosen, key=lambda name: sum(right[name]))
    right["lead"] = np.subtract(right["ranker"], right[better]).tolist()
    return {name: _share(found, counts) for name, found in right.items()} | {
        "pairs": sum(counts),
        "meanings": int(np.count_nonzero(counts)),
        "baselines": {name: variant for name, (variant, _) in chosen.items()},
        "agreement": pairs.agreement(),
        "training_seconds": seconds,
        "microseconds_a_candidate": microseconds,
    }


def _ranked(ranker: Ranker, found: Sequence[Rated]) -> Reals:
    return np.array([ranker.score(one.tokens, one.features) for one in found])


def _share(right: Sequence[float], counts: Sequence[int]) -> dict[str, float]:
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    shares = np.array(right)[draws].sum(1) / np.array(counts)[draws].sum(1)
    low, high = np.quantile(shares, [0.025, 0.975]).tolist()
    return {"share": sum(right) / sum(counts), "low": low, "high": high}


def measure(data: Path) -> dict[str, Any]:
    figures = {}
    for criterion in COLUMNS:
        note(f"Ranking E2E outputs by {criterion}")
        figures[f"e2e_{criterion}"] = compare([split(read_e2e(data, criterion))], SCHEDULE)
    for language in ("en", "es"):
        replies = {str(at): [found] for at, found in enumerate(shipped_ratings(language))}
        figures[f"shipped_{language}"] = compare(folds(replies, 5), SHIPPED)
    return figures


def table(figures: Mapping[str, Any]) -> str:
    titles = {
        "e2e_quality": "E2E quality, by people",
        "e2e_naturalness": "E2E naturalness, by people",
        "shipped_en": "Shipped English, model-labelled",
        "shipped_es": "Shipped Spanish, model-labelled",
    }
    header = ["Ratings", "Held-out meanings", "Untied pairs", "Length, %", "N-gram, %"]
    header += ["Ranker, %", "Lead, points", "Training, s", "A candidate, µs"]
    return markdown(header, (_row(title, figures[key]) for key, title in titles.items()))


def _row(title: str, found: Mapping[str, Any]) -> list[object]:
    shares = [_percent(**found[name]) for name in ("length", "ngram", "ranker", "lead")]
    costs = f"{found['training_seconds']:.2f}", f"{found['microseconds_a_candidate']:.0f}"
    return [title, found["meanings"], f"{found['pairs']:,}", *shares, *costs]


def _percent(share: float, low: float, high: float) -> str:
    return f"{100 * share:.1f} ({100 * low:.1f} to {100 * high:.1f})"
