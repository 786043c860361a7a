"""Train a ranker on the ratings that ship with a language, and then on the user's."""

from collections.abc import Sequence
from pathlib import Path

from askback.errors import DataError
from askback.generate.ranking.boosting import Lesson, Schedule, fit, ordered_pairs
from askback.generate.ranking.features import Comparison
from askback.generate.ranking.ranker import Ranker
from askback.generate.ranking.sheet import read_sheet
from askback.language.language import load_language

SHIPPED = Schedule(rounds=60, rules_a_round=20, caution=10.0)
# Bold enough that a few rated replies overturn what hundreds of shipped ones taught.
USERS = Schedule(rounds=100, rules_a_round=10, rate=0.5, caution=1.0)


def teach(language: str, files: Sequence[Path]) -> Ranker:
    own = [comparison for path in files for comparison in _telling(path, language)]
    return fit(Lesson(shipped_ratings(language), SHIPPED), Lesson(own, USERS))


def shipped_ratings(language: str) -> list[Comparison]:
    path = load_language(language).folder / "ratings.csv"
    return read_sheet(path, language) if path.is_file() else []


def _telling(path: Path, language: str) -> list[Comparison]:
    comparisons = read_sheet(path, language)
    if not comparisons:
        remedy = "fill in its column `rating`, and list it under its own language"
        raise DataError(f"{path} has no rated wordings in {language!r}; {remedy}")
    if not any(any(ordered_pairs(comparison)) for comparison in comparisons):
        remedy = "give two wordings of one reply different ratings"
        raise DataError(f"{path} prefers no wording to another; {remedy}")
    return comparisons
