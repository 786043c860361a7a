"""The challenge's one-best and focus trackers, and n-gram classifiers to feed them."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from benchmarks.corpora.dstc2 import SLOTS, Triple, subject, triples

Items = Mapping[Triple, float]  # A turn's, with their probabilities.
_AFFIRM = ("affirm", "", "")


class Guess(NamedTuple):
    """What a system makes of one turn."""

    items: set[Triple]
    goal: dict[str, str]
    confidence: float  # In the whole goal.


def likeliest(beliefs: Sequence[tuple[str, Mapping[str, float], float]]) -> tuple[Any, float]:
    """The goal and its probability, from each slot's name, values and chance of being unsaid."""
    goal, confidence = {}, 1.0
    for slot, values, unsaid in beliefs:
        value, chance = max(values.items(), key=lambda pair: pair[1], default=("", 0.0))
        if chance > unsaid:
            goal[slot] = value
        confidence *= max(chance, unsaid)
    return goal, confidence


def live_decoder(calls: list[Any], focus: bool) -> Iterator[Guess]:
    for call in calls:
        beliefs: dict[str, dict[str, float]] = {slot: {} for slot in SLOTS}
        for turn in call["log"]["turns"]:
            said, scored = turn["output"]["dialog-acts"], turn["input"]["live"]["slu-hyps"]
            items: Counter[Triple] = Counter()
            for each in scored:
                items.update(dict.fromkeys(triples(each["slu-hyp"]), each["score"]))
            best = triples(scored[0]["slu-hyp"]) if scored else set()
            yield Guess(best, *_update(beliefs, items, said, focus))


def classifiers(train: list[Any], calls: list[Any]) -> Iterator[Guess]:
    """One logistic regression for each item, on n-grams weighted by their hypotheses."""
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    def bags(calls: list[Any]) -> list[dict[str, float]]:
        return [_ngrams(turn) for call in calls for turn in call["log"]["turns"]]

    truths = [triples(t["semantics"]["json"]) for call in train for t in call["label"]["turns"]]
    vectors = DictVectorizer()
    known = vectors.fit_transform(bags(train))
    common = known.count_nonzero(axis=0) >= 3
    known, asked = known[:, common], vectors.transform(bags(calls))[:, common]
    known.indices, known.indptr = known.indices.astype("int32"), known.indptr.astype("int32")
    chances = {
        item: LogisticRegression(
            C=10, solver="liblinear", dual=True, tol=0.1, max_iter=2000, random_state=0
        )
        .fit(known, [item in truth for truth in truths])
        .predict_proba(asked)[:, 1]
        for item in sorted(set().union(*truths))
    }
    rows = zip(*chances.values(), strict=True)
    for call in calls:
        beliefs: dict[str, dict[str, float]] = {slot: {} for slot in SLOTS}
        for turn, row in zip(call["log"]["turns"], rows, strict=False):
            items = dict(zip(chances, map(float, row), strict=True))
            best = {item for item, chance in items.items() if chance > 0.5}
            yield Guess(best, *_update(beliefs, items, turn["output"]["dialog-acts"], True))


def _ngrams(turn: Any) -> dict[str, float]:
    heard = turn["input"]["live"]["asr-hyps"]
    total = sum(math.exp(each["score"]) for each in heard)
    bag: dict[str, float] = {}
    for each in heard:
        words, share = each["asr-hyp"].split(), math.exp(each["score"]) / total
        for gram in (words[at : at + n] for n in (1, 2, 3) for at in range(len(words) - n + 1)):
            bag[" ".join(gram)] = bag.get(" ".join(gram), 0.0) + share
    said = triples(turn["output"]["dialog-acts"])
    return bag | {f"after {name}({slot})": 1.0 for name, slot, _ in said}


def _update(
    beliefs: dict[str, dict[str, float]], items: Items, said: Any, focus: bool
) -> tuple[Any, float]:
    """Focus lets new values push out the old. One-best keeps the value that scored highest."""
    given: dict[str, Counter[str]] = {slot: Counter() for slot in SLOTS}
    checked = [(s, v) for name, s, v in triples(said) if name == "expl-conf" and s in SLOTS]
    for (name, slot, value), chance in items.items():
        slot = subject(said) if slot == "this" else slot
        if name == "inform" and slot in SLOTS:
            given[slot][value] += chance  # type: ignore[assignment]
    for slot, value in checked:
        given[slot][value] += items.get(_AFFIRM, 0.0)  # type: ignore[assignment]
    for slot, new in given.items():
        total, old = max(sum(new.values()), 1.0), beliefs[slot]
        left = 1 - sum(new.values()) / total
        if focus:
            beliefs[slot] = {v: left * old.get(v, 0) + new[v] / total for v in (*old, *new)}
        elif new:
            rivals = [*old.items(), *((v, p / total) for v, p in new.items())]
            beliefs[slot] = dict([max(rivals, key=lambda pair: pair[1])])
    return likeliest([(slot, values, 1 - sum(values.values())) for slot, values in beliefs.items()])
