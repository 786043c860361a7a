"""The challenge's one-best and focus trackers, and n-gram classifiers to feed them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from benchmarks.corpora.dstc2 import SLOTS, THIS, Triple, subject, triples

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
    """As the challenge's own script, which gives `this` a slot only after a request."""
    for call in calls:
        beliefs: dict[str, dict[str, float]] = {slot: {} for slot in SLOTS}
        for turn in call["log"]["turns"]:
            said, scored = turn["output"]["dialog-acts"], turn["input"]["live"]["slu-hyps"]
            this = subject([one for one in said if one["act"] == "request"])
            given: dict[tuple[str, str], float] = {}
            for each in sorted(scored, key=lambda each: -each["score"]):
                # A hypothesis gives a slot one value, even if it both affirms and repeats it.
                items = [item for one in each["slu-hyp"] for item in triples([one])]
                wishes = dict(pair for item in items for pair in _wishes(item, said, this))
                for pair in wishes.items():
                    given[pair] = given.get(pair, 0.0) + each["score"]
            best = triples(scored[0]["slu-hyp"]) if scored else set()
            yield Guess(best, *_update(beliefs, given, focus))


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
            said = turn["output"]["dialog-acts"]
            given: dict[tuple[str, str], float] = {}
            for item, chance in items.items():
                for pair in _wishes(item, said, subject(said)):
                    given[pair] = given.get(pair, 0.0) + chance
            yield Guess(best, *_update(beliefs, given, True))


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


def _wishes(item: Triple, said: Any, this: str) -> list[tuple[str, str]]:
    """The slots and values that an item asks for."""
    if item == _AFFIRM:
        return [(slot, value) for name, slot, value in sorted(triples(said)) if name == "expl-conf"]
    name, slot, value = item
    return [(this if slot == THIS else slot, value)] if name == "inform" else []


def _update(
    beliefs: dict[str, dict[str, float]], given: Mapping[tuple[str, str], float], focus: bool
) -> tuple[Any, float]:
    """Focus lets new values push out the old. One-best keeps the latest of the highest scores."""
    for slot, old in beliefs.items():
        new = {value: chance for (name, value), chance in given.items() if name == slot}
        total = max(sum(new.values()), 1.0)
        left = 1 - sum(new.values()) / total
        if focus:
            beliefs[slot] = {v: left * old.get(v, 0) + new.get(v, 0) / total for v in (*old, *new)}
        elif new:
            value, chance = max([*new.items(), *old.items()], key=lambda pair: pair[1])
            beliefs[slot] = {value: min(chance, 1.0)}
    return likeliest([(slot, values, 1 - sum(values.values())) for slot, values in beliefs.items()])
