"""The Markov concept models: learning from unaligned annotations, and adapting with none.

Settings were chosen on SNIPS valid and train, on other SGD dialogues than those held out, and by
adapting to Buses_1.
"""

import gzip
import json
import re
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from askback.understand.methods.adaptation import ADAPTABLE, adapt
from askback.understand.methods.flat import BottomUp, TopDown
from askback.understand.methods.hidden import HiddenVectorState
from askback.understand.methods.interface import ConceptModel, Filled, Utterance
from askback.understand.methods.vector_state import VectorState
from benchmarks.common import markdown
from benchmarks.corpora import sgd
from benchmarks.corpora.tagged import slot_f1, snips, spanish

Guesses = list[tuple[Filled, ...]]
_PLACES = ("origin", "destination")
_RESAMPLES = 2000
_SHARED = dict.fromkeys((*_PLACES, "city"), "place") | {"date": "date"}
_INTERVAL = "{:+.1f} ({:+.1f} to {:+.1f})"


def sgd_dialogues(data: Path, name: str) -> list[list[Utterance]]:
    """The users' turns. The state is the system's last acts, with the slots that it asked for."""
    dialogues = json.loads(gzip.decompress((data / "sgd" / f"{name}.json.gz").read_bytes()))
    return [
        [
            _utterance(turn, before)
            for before, turn in zip([None, *one["turns"]], one["turns"], strict=False)
            if turn["speaker"] == "USER"
        ]
        for one in dialogues
    ]


def _utterance(turn: Any, before: Any) -> Utterance:
    tokens = list(re.finditer(r"\w+|\S", turn["utterance"]))
    values = []
    for span in turn["frames"][0]["slots"]:
        covered = [
            at
            for at, token in enumerate(tokens)
            if token.start() < span["exclusive_end"] and token.end() > span["start"]
        ]
        values.append(Filled(covered[0], covered[-1] + 1, (_common(span["slot"]),)))
    acts = {
        f"REQUEST({_common(action['slot'])})" if action["act"] == "REQUEST" else action["act"]
        for action in (before["frames"][0]["actions"] if before else ())
    }
    words = tuple(token[0].lower() for token in tokens)
    concepts = tuple(value.concept for value in values)
    return Utterance(words, " ".join(sorted(acts)), tuple(sorted(values)), concepts)


def _common(slot: str) -> str:
    return sgd.SLOTS.get(slot, slot)


def members(train: list[Utterance]) -> dict[str, set[tuple[str, ...]]]:
    """The distinct values of each slot in training. Both ends of a journey share one list."""
    lists: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for one in train:
        for start, end, concept in one.values or ():
            for slot in _PLACES if concept[-1] in _PLACES else concept[-1:]:
                lists[slot].add(one.words[start:end])
    return lists


def unaligned(utterances: list[Utterance]) -> list[Utterance]:
    return [one._replace(values=None, concepts=tuple(sorted(one.concepts))) for one in utterances]


def _guesses(model: ConceptModel, test: list[Utterance]) -> Guesses:
    return [model.parse(one.words, one.state, 1)[0].values for one in test]


def _f1(test: list[Utterance], guesses: Guesses) -> float:
    return slot_f1((one.values or () for one in test), guesses)


def _gain(groups: list[list[Utterance]], before: Guesses, after: Guesses) -> list[float]:
    """In F1, with the ends of its 95% interval by a paired bootstrap over the groups."""
    owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    truth = [one.values or () for group in groups for one in group]
    draws = np.random.default_rng(0).multinomial(
        len(groups), [1 / len(groups)] * len(groups), _RESAMPLES
    )
    draws = np.vstack([np.ones(len(groups)), draws])
    scores = []
    for guesses in (before, after):
        sizes = np.array([len(a) + len(b) for a, b in zip(truth, guesses, strict=True)])
        each = np.array([slot_f1([a], [b]) for a, b in zip(truth, guesses, strict=True)])
        scores.append(
            draws @ np.bincount(owners, each * sizes) / (draws @ np.bincount(owners, sizes))
        )
    gains = scores[1] - scores[0]
    return [float(gains[0]), *np.percentile(gains[1:], [2.5, 97.5]).tolist()]


def _merged(dialogues: list[list[Utterance]]) -> list[list[Utterance]]:
    """With only the slots that restaurants and buses share: a place and a date."""

    def merge(one: Utterance) -> Utterance:
        values = tuple(
            value._replace(concept=(_SHARED[value.concept[0]],))
            for value in one.values or ()
            if value.concept[0] in _SHARED
        )
        return one._replace(values=values, concepts=tuple(value.concept for value in values))

    return [list(map(merge, dialogue)) for dialogue in dialogues]


def _joined(groups: list[list[Utterance]]) -> list[Utterance]:
    return [one for group in groups for one in group]


def _compare(train: list[Utterance], groups: list[list[Utterance]]) -> dict[str, Any]:
    test, lists = _joined(groups), {"classes": members(train)}
    rows, guesses = {}, {}
    for name, kind, utterances, options in [
        ("flat", TopDown, train, {}),
        ("flat-bottom-up", BottomUp, train, {}),
        ("vector-state", VectorState, train, {}),
        ("flat, lists", TopDown, train, lists),
        ("flat, lists, trigrams", TopDown, train, lists | {"word_order": 3, "concept_order": 3}),
        ("vector-state, lists", VectorState, train, lists),
        ("hidden-vector-state, lists", HiddenVectorState, unaligned(train), lists),
    ]:
        started = time.process_time()
        model = kind.train(utterances, 0, **options)
        trained = time.process_time()
        guesses[name] = _guesses(model, test)
        milliseconds = 1000 * (time.process_time() - trained) / len(test)
        rows[name] = [_f1(test, guesses[name]), trained - started, milliseconds]
    best = max(("flat, lists", "flat, lists, trigrams"), key=lambda name: rows[name][0])
    gain = _gain(groups, guesses[best], guesses["hidden-vector-state, lists"])
    return {"models": rows, "hidden_minus_flat": gain}


def _adapt(source: list[list[Utterance]], target: list[list[Utterance]]) -> dict[str, list[float]]:
    test, rows = _joined(target), {}
    heard = [Utterance(one.words, one.state) for one in test]
    for name, kind in zip(("flat", "vector-state"), ADAPTABLE, strict=True):
        model = kind.train(_joined(source), 0)
        before, after = _guesses(model, test), _guesses(adapt(model, heard), test)
        rows[name] = [_f1(test, before), _f1(test, after), *_gain(target, before, after)]
    return rows


def measure(data: Path) -> dict[str, Any]:
    first, second, restaurants = (
        sgd_dialogues(data, f"{name}.train") for name in ("Buses_1", "Buses_2", "Restaurants_1")
    )
    pooled = first + second + restaurants
    HiddenVectorState.train(first[0], 0).parse((), "", 1)  # Compiling is not training.
    corpora = {
        name: _compare(read(data, "train"), [[one] for one in read(data, "test")])
        for name, read in (("SNIPS", snips), ("Spanish", spanish))
    }
    train = _joined([dialogue for at, dialogue in enumerate(pooled) if at % 5])
    corpora["SGD"] = _compare(train, pooled[::5])
    adaptation = {
        "Buses_1 to Buses_2": _adapt(first, second),
        "Restaurants_1 to Buses_2": _adapt(_merged(restaurants), _merged(second)),
    }
    return {"corpora": corpora, "adaptation": adaptation}


def table(figures: dict[str, Any]) -> str:
    corpora = figures["corpora"]
    models = (
        [
            name,
            *(
                "{:.1f} ({:.1f} s, {:.1f} ms)".format(*one["models"][name])
                for one in corpora.values()
            ),
        ]
        for name in corpora["SNIPS"]["models"]
    )
    gaps = [_INTERVAL.format(*one["hidden_minus_flat"]) for one in corpora.values()]
    adapted = (
        [services, name, f"{before:.1f}", f"{after:.1f}", _INTERVAL.format(*gain)]
        for services, rows in figures["adaptation"].items()
        for name, (before, after, *gain) in rows.items()
    )
    return "\n\n".join(
        [
            markdown(
                ["Slot F1 (training, decoding a sentence)", *corpora],
                [*models, ["hidden minus the better flat, lists (95% interval)", *gaps]],
            ),
            "The hidden model is given each sentence's concepts, unordered and with repeats; the"
            " others are given the spans. The lists are the same for all: the distinct values of"
            " each slot in the training split, with origins and destinations as one list. SGD is"
            " Buses_1, Buses_2 and Restaurants_1, with every fifth dialogue held out.",
            markdown(["Services", "Model", "Before", "Adapted", "Gain (95% interval)"], adapted),
            "Adaptation hears the words and states of the turns that are scored, and no labels or"
            " lists. From restaurants, the slots are a place and a date. SGD's intervals resample"
            " whole dialogues.",
        ]
    )
