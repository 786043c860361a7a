"""Score a decoder against labelled examples."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from askback.acts import Act, Acts, Hypothesis, Kind, Reading, format_acts
from askback.agent.inputs import normalise
from askback.agent.rereading import as_values
from askback.domain.domain import Domain
from askback.domain.labelled import Labelled
from askback.domain.model import UNLISTED
from askback.language.language import load_language
from askback.language.tokens import fold, tokenize
from askback.understand.decoder import Context, Decoder
from askback.understand.names import NameSpotter

BINS = 10
MOST_SHOWN = 10
NOTHING = "nothing"


@dataclass(frozen=True, slots=True)
class Counts:
    """Of act items: `inform(food=thai,area=north)` is two, and `null()` is none."""

    expected: int
    found: int
    right: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True, slots=True)
class Bin:
    sentences: int
    confidence: float  # The mean, of their best readings.
    accuracy: float


@dataclass(frozen=True, slots=True)
class Confusion:
    expected: str
    found: str
    count: int


@dataclass(frozen=True, slots=True)
class Miss:
    where: str
    text: str
    expected: str
    found: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Report:
    sentences: int
    exact_match: float
    overall: Counts
    by_act: dict[str, Counts]
    by_slot: dict[str, Counts]
    calibration_error: float  # The mean gap between confidence and accuracy, over the bins.
    calibration: list[Bin]
    confusions: list[Confusion]
    worst: list[Miss]


class _Trial(NamedTuple):
    example: Labelled
    expected: frozenset[Act]
    found: frozenset[Act]
    confidence: float


def score_understanding(
    domain: Domain, decoder: Callable[[str], Decoder], examples: Sequence[Labelled]
) -> Report:
    """`decoder` gives the one for a language. There is an example, and every one has acts."""
    judge = _Judge(domain, decoder)
    trials = [judge.trial(example) for example in examples]
    wrong = [trial for trial in trials if trial.expected != trial.found]
    wrong.sort(key=lambda t: -len(t.expected ^ t.found) * t.confidence)
    bins = _bins(trials)
    confusions = Counter(pair for trial in wrong for pair in _confused(trial))
    return Report(
        sentences=len(trials),
        exact_match=1 - len(wrong) / len(trials),
        overall=_counts(trials, lambda one: "all").get("all", Counts(0, 0, 0, 1.0, 1.0, 1.0)),
        by_act=_counts(trials, lambda one: one.kind.value),
        by_slot=_counts(trials, _slot),
        calibration_error=sum(b.sentences * abs(b.confidence - b.accuracy) for b in bins)
        / len(trials),
        calibration=bins,
        confusions=[Confusion(*pair, count) for pair, count in confusions.most_common(MOST_SHOWN)],
        worst=[
            Miss(example.where, example.text, _written(expected), _written(found), confidence)
            for example, expected, found, confidence in wrong[:MOST_SHOWN]
        ],
    )


class _Judge:
    def __init__(self, domain: Domain, decoder: Callable[[str], Decoder]) -> None:
        self._domain, self._decoder = domain, decoder
        self._goals: dict[str | None, dict[str, str]] = {}  # By call, before the turn in hand.
        self._spotter = cache(self._new_spotter)

    def trial(self, example: Labelled) -> _Trial:
        after = example.after or ()
        context = Context(example.now, after, self._goals.get(example.call, {}))
        if example.call is not None and example.goal is not None:
            self._goals[example.call] = dict(example.goal)
        heard = normalise(example.hypotheses, False, 0.0)[0] or [Hypothesis(example.text, 1.0)]
        readings = self._decoder(example.language).read(heard, context)
        acts, confidence = as_values(self._domain, after, readings or [Reading((), 0.0)])[0]
        found = _items(acts)
        # A mark that gives no value does not say which of its readings was meant.
        chosen = {meant: rival for rival, meant in example.rivals if rival in found}
        expected = frozenset(
            one if one in found else chosen.get(one) or self._named(one, found, example.language)
            for one in _items(example.acts or ())
        )
        return _Trial(example, expected, found, confidence)

    def _named(self, one: Act, found: frozenset[Act], language: str) -> Act:
        """A file may give a value by a short name, or one that the data lacks in another case."""
        name, value = one.items[0] if one.items else ("", None)
        slot = self._domain.slots.get(name)
        if not (slot and value) or self._domain.canonical(name, value):
            return one
        values = {fold(value)}
        if slot.type not in UNLISTED:
            tokens = tokenize(value)
            for mention in self._spotter(name, language).find(tokens, True, True):
                if mention[:2] == (0, len(tokens)):
                    values |= {fold(candidate) for candidate, _ in mention.candidates}
        alike = (other for other in sorted(found, key=repr) if _shape(other) == _shape(one))
        return next((other for other in alike if fold(other.items[0].value or "") in values), one)

    def _new_spotter(self, slot: str, language: str) -> NameSpotter:
        catalog, kind = self._domain.catalog(slot), self._domain.slots[slot].type
        return NameSpotter(catalog, load_language(language), kind, self._domain.output)


def _items(acts: Acts) -> frozenset[Act]:
    singles = (Act(kind, items[i : i + 1]) for kind, items in acts for i in range(len(items) or 1))
    return frozenset(one for one in singles if one.kind is not Kind.NULL)


def _slot(one: Act) -> str:
    return one.items[0].slot if one.items and one.kind is not Kind.PICK else ""


def _value(one: Act) -> str | None:
    return one.items[0].value if one.items else None


def _shape(one: Act) -> str:
    """Without its value, so that like mistakes are counted together."""
    return f"{one.kind}({one.items[0].slot if one.items else ''}{'=…' * bool(_value(one))})"


def _written(acts: frozenset[Act]) -> str:
    return "&".join(sorted(format_acts([one]) for one in acts)) or "null()"


def _counts(trials: Sequence[_Trial], key: Callable[[Act], str]) -> dict[str, Counts]:
    expected = Counter(key(one) for trial in trials for one in trial.expected)
    found = Counter(key(one) for trial in trials for one in trial.found)
    right = Counter(key(one) for trial in trials for one in trial.expected & trial.found)
    return {
        name: Counts(e, f, r, r / max(f, 1), r / max(e, 1), 2 * r / (e + f))
        for name in sorted((expected.keys() | found.keys()) - {""})
        for e, f, r in [(expected[name], found[name], right[name])]
    }


def _bins(trials: Sequence[_Trial]) -> list[Bin]:
    groups: dict[int, list[_Trial]] = {}
    for trial in trials:
        groups.setdefault(min(int(trial.confidence * BINS), BINS - 1), []).append(trial)
    return [
        Bin(
            len(group),
            sum(trial.confidence for trial in group) / len(group),
            sum(trial.expected == trial.found for trial in group) / len(group),
        )
        for _, group in sorted(groups.items())
    ]


def _confused(trial: _Trial) -> Iterator[tuple[str, str]]:
    """Each missed item, with the spurious one that most plainly took its place."""
    missed = sorted(trial.expected - trial.found, key=repr)
    spurious = sorted(trial.found - trial.expected, key=repr)
    for likeness in (_shape, _value, _slot, lambda one: "valued" if _value(one) else "bare"):
        for one in list(missed):
            rivals = [other for other in spurious if likeness(other) == likeness(one)]
            if rivals and likeness(one):
                missed.remove(one)
                spurious.remove(rivals[0])
                yield _shape(one), "another value" if likeness is _shape else _shape(rivals[0])
    yield from ((_shape(one), NOTHING) for one in missed)
    yield from ((NOTHING, _shape(one)) for one in spurious)
