"""Learn a list decoder from recorded calls.

Whatever is learned of a turn from the turn itself would look surer than it is. So the calls are
cut into folds, and each is described and scored by what the others taught.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from askback.acts import UNCAUGHT, Acts, Hypothesis, Item, Kind, Reading
from askback.domain.domain import Domain
from askback.numerics.kernel import Floats
from askback.understand.decoder import Context, Decoder
from askback.understand.lists.candidates import HISTORY, Candidates, Proposer, history
from askback.understand.lists.claims import Claim, claims_of, readings_of
from askback.understand.lists.decoder import PREFIX, with_untaught
from askback.understand.lists.fitting import Lessons
from askback.understand.lists.listener import Chances, Heard, Listener
from askback.understand.lists.mishearings import Mishearings
from askback.understand.lists.scorer import Scorer

LEAST_TURNS = 100
_FOLDS = 8
_SCORERS = 4
_PASSES = 10
_LEAST_EXAMPLES = 3
_REMEMBERED = 300  # Values whose mishearings are kept,
_LISTENED = 300  # and the values of each slot that are listened for.
_MOST_PHRASES = 10_000
_SMOOTHING = 2.0
_UNSEEN = 0.15  # The share of values that each fold is told nothing of, as if they were new.


class ListTurn(NamedTuple):
    now: datetime
    after: Acts
    hypotheses: Sequence[Hypothesis]  # Scored, and not empty.
    acts: Acts  # With canonical values.


class Taught(NamedTuple):
    arrays: dict[str, NDArray[Any]]
    readings: list[list[Reading]]  # Of each turn in order, by a scorer that never saw its call.


def train_lists(
    domain: Domain,
    language: str,
    sentences: Decoder,
    calls: Sequence[Sequence[ListTurn]],
    seed: int,
) -> Taught | None:
    """None if the calls are too few to learn from."""
    turns = [turn for call in calls for turn in call]
    truths = [claims_of(turn.acts) for turn in turns]
    forms = _forms(truths)
    if len(turns) < LEAST_TURNS or len(calls) < _FOLDS or not forms:
        return None
    random = np.random.default_rng(seed)
    said = [{Item(c.slot, c.value): 1.0 for c in truth if c.is_named} for truth in truths]
    remembered = _commonest(said, 1, _REMEMBERED)
    listener = Listener(domain, language, sentences, _values(domain, forms, remembered))
    heard, before = _listen(listener, calls)
    # Neighbouring calls often share a caller, so a fold is a run of them.
    folds = np.repeat(np.arange(len(calls)) * _FOLDS // len(calls), [len(c) for c in calls])
    phrases = _commonest([each.phrases for each in heard], _LEAST_EXAMPLES, _MOST_PHRASES)
    tally = _Tally(phrases, remembered, [each.phrases for each in heard], said)
    proposer, proposed = Proposer(domain, forms), []
    for fold in range(_FOLDS):
        known = tally.mishearings(folds != fold, random.random(len(remembered)) > _UNSEEN)
        for at in np.flatnonzero(folds == fold).tolist():
            proposed.append(proposer.propose(heard[at], known, turns[at].after, before[at]))
    cues = _commonest([each.cues for each in heard], _LEAST_EXAMPLES, _MOST_PHRASES)
    lessons = Lessons(_matrix([each.cues for each in heard], cues), proposed, proposer, truths)
    groups = [folds % _SCORERS == k for k in range(_SCORERS)]
    scorers = [Scorer.untrained(len(cues), len(forms), len(remembered), random) for _ in groups]
    # The first round only gives the second a history that is as good as a live one.
    scored = lessons.teach(scorers, groups, 2, random)
    lessons.features[:, HISTORY] = _retold(calls, proposed, scored)
    scored = lessons.teach(scorers, groups, _PASSES, random)
    known = tally.mishearings(folds >= 0, np.ones(len(remembered), np.bool_))
    arrays = {
        "values": np.array(listener.values, str).reshape(-1, 2),
        "forms": np.array([[str(part) for part in form] for form in forms]),
        "cues": np.array(cues, str),
        "phrases": np.array(phrases, str),
        "given": known.given,
        "shares": known.shares,
        **{f"scorer/{n}": np.stack([getattr(s, n) for s in scorers]) for n in Scorer._fields},
    }
    readings = [readings_of(with_untaught(*pair)) for pair in zip(heard, scored, strict=True)]
    return Taught({PREFIX + name: array for name, array in arrays.items()}, readings)


def _forms(truths: Sequence[Sequence[Claim]]) -> list[Claim]:
    counts = Counter(claim.form for truth in truths for claim in truth)
    forms = {form for form, count in counts.items() if count >= _LEAST_EXAMPLES}
    named = [form for form in forms if form.is_named and form.kind is Kind.INFORM]
    forms |= {form._replace(value=UNCAUGHT) for form in named}
    return [] if all(form.is_named for form in forms) else sorted(forms)


def _values(domain: Domain, forms: Sequence[Claim], remembered: Sequence[Item]) -> list[Item]:
    values = list(remembered)
    for name, slot in domain.slots.items():
        if slot.catalog and Claim(Kind.INFORM, name, "*") in forms:
            entries = sorted(domain.catalog(name).entries, key=lambda entry: -entry.weight)
            values += [Item(name, entry.value) for entry in entries[:_LISTENED]]
    return list(dict.fromkeys(values))


def _listen(
    listener: Listener, calls: Sequence[Sequence[ListTurn]]
) -> tuple[list[Heard], list[Chances]]:
    """Until there is a list decoder, the history is what the sentence decoder made of the call."""
    heard, before = [], []
    for call in calls:
        chances: Chances = {}
        for now, after, hypotheses, _ in call:
            held = {s: v for s in chances for v, p in chances[s].items() if p > 0.5}
            heard.append(listener.hear(hypotheses, Context(now, after, held), chances))
            before.append(chances)
            chances = _moved_on(chances, with_untaught(heard[-1], {}))
    return heard, before


def _retold(
    calls: Sequence[Sequence[ListTurn]],
    proposed: Sequence[Candidates],
    scored: Sequence[Mapping[Claim, float]],
) -> list[tuple[float, float, float]]:
    rows, turns = [], zip(proposed, scored, strict=True)
    for call in calls:
        chances: Chances = {}
        for _, (candidates, claims) in zip(call, turns, strict=False):
            rows += [history(claim, chances) for claim in candidates.claims]
            chances = _moved_on(chances, claims)
    return rows


def _moved_on(chances: Chances, claims: Mapping[Claim, float]) -> Chances:
    """A stand-in for the tracker, which is fitted later: new values push out the old."""
    given: dict[str, dict[str, float]] = {}
    for (kind, slot, value), chance in claims.items():
        if kind is Kind.INFORM and value and chance > 0.005:
            given.setdefault(slot, {})[value] = chance
    moved = dict(chances)
    for slot, values in given.items():
        left = max(1 - sum(values.values()), 0.0)
        for value, chance in chances.get(slot, {}).items():
            values[value] = values.get(value, 0.0) + left * chance
        moved[slot] = {v: p for v, p in values.items() if p > 0.005 and v != UNCAUGHT}
    return moved


class _Tally:
    def __init__(
        self,
        phrases: list[str],
        values: list[Item],
        heard: Sequence[Mapping[str, float]],
        said: Sequence[Mapping[Item, float]],
    ) -> None:
        self._phrases = phrases
        self._heard, self._said = _matrix(heard, phrases), _matrix(said, values)
        slots = np.array([item.slot for item in values], str)
        self._same_slot = slots[:, None] == slots

    def mishearings(self, turns: NDArray[np.bool_], values: NDArray[np.bool_]) -> Mishearings:
        heard, said = self._heard[turns], self._said[turns]
        given = (heard.T @ said).toarray() / (heard.sum(axis=0)[:, None] + _SMOOTHING)
        uses = said.sum(axis=0)
        shares: Floats = uses / (self._same_slot @ uses + 1)
        return Mishearings(self._phrases, given * values, shares * values)


def _commonest(bags: Iterable[Mapping[Any, float]], least: int, most: int) -> list[Any]:
    counts = Counter(key for bag in bags for key in bag)
    return [key for key, count in counts.most_common(most) if count >= least]


def _matrix(bags: Sequence[Mapping[Any, float]], keys: Sequence[Any]) -> Any:
    place = {key: at for at, key in enumerate(keys)}
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    columns = np.array([place.get(key, -1) for bag in bags for key in bag], np.int32)
    weights = np.array([weight for bag in bags for weight in bag.values()], np.float32)
    known = columns >= 0
    return sparse.csr_array((weights[known], (rows[known], columns[known])), (len(bags), len(keys)))
