"""The context-free grammar and the three act detectors."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path
from time import process_time
from typing import Any

from askback.understand.methods.bayes_net import BayesNet
from askback.understand.methods.grammar import Grammar
from askback.understand.methods.interface import Utterance
from askback.understand.methods.lsa import LatentSemantic
from askback.understand.methods.tree import DecisionTree
from benchmarks.corpora import dstc2
from benchmarks.corpora.tagged import intent_accuracy, slot_f1, snips, spanish

DETECTORS = {"tree": DecisionTree, "lsa": LatentSemantic, "bayes-net": BayesNet}
ALIGNED, UNALIGNED = 100, 1000
COLUMNS = ("Measure", "Score", "Mean confidence", "Wholly right", "Training, s", "Decoding, ms")


def measure(data: Path) -> dict[str, Any]:
    figures = {}
    for corpus, read in (("SNIPS", snips), ("Spanish", spanish)):
        train, test = read(data, "train"), read(data, "test")
        drawn = random.Random(0).sample(train, ALIGNED + UNALIGNED)
        few, rest = drawn[:ALIGNED], [u._replace(values=None) for u in drawn[ALIGNED:]]
        for name, examples in {
            "counting on all": train,
            f"counting on {ALIGNED}": few,
            f"those and inside-outside on {UNALIGNED}": few + rest,
        }.items():
            figures[f"{corpus} slot F1: grammar, {name}"] = _run(Grammar, examples, test, slot_f1)
        # The concepts name the intent, so the detectors get only the words.
        train, test = ([u._replace(concepts=()) for u in part] for part in (train, test))
        for name, kind in DETECTORS.items():
            figures[f"{corpus} intent: {name}"] = _run(kind, train, test, intent_accuracy)
    calls = [list(_turns(call)) for call in dstc2.read(data / "dstc2" / "train.jsonl.gz")]
    cut = len(calls) * 4 // 5
    train, test = ([u for call in part for u in call] for part in (calls[:cut], calls[cut:]))
    for name, kind in DETECTORS.items():
        figures[f"DSTC2 act F1, last fifth of train: {name}"] = _run(kind, train, test, _act_f1)
    return figures


def table(figures: dict[str, Any]) -> str:
    rows = [(name, *(f"{x:.2f}" for x in row.values())) for name, row in figures.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in (COLUMNS, ["---"] * len(COLUMNS), *rows))


def _run(
    kind: Any, train: list[Utterance], test: list[Utterance], score: Callable[..., float]
) -> dict[str, float]:
    def best(u: Utterance) -> Any:
        return (model.parse(u.words, u.state, 3) if kind is Grammar else model.detect(u, 3))[0]

    truth = [u.values if kind is Grammar else u.acts for u in test]
    start = process_time()
    model = kind.train(train, 0)
    training = process_time() - start
    best(test[0])  # Compiles the kernels.
    start = process_time()
    guessed, confidences = zip(*map(best, test), strict=True)
    seconds = process_time() - start
    return {
        "score": score(truth, guessed),
        "confidence": sum(confidences) / len(test),
        "right": sum(a == b for a, b in zip(truth, guessed, strict=True)) / len(test),
        "training_s": training,
        "decoding_ms": 1000 * seconds / len(test),
    }


def _turns(call: Any) -> Iterator[Utterance]:
    """Transcripts, with acts such as `request.phone` and `inform.food`, less their values."""
    for turn, label in zip(call["log"]["turns"], call["label"]["turns"], strict=True):
        acts = {
            ".".join([act["act"], *(v if slot == "slot" else slot for slot, v in act["slots"])])
            for act in label["semantics"]["json"]
        }
        state = " ".join(sorted({act["act"] for act in turn["output"]["dialog-acts"]}))
        yield Utterance(tuple(label["transcription"].split()), state, acts=tuple(sorted(acts)))


def _act_f1(truth: Any, guessed: Any) -> float:
    pairs = list(zip(truth, guessed, strict=True))
    return 200 * sum(len({*a} & {*b}) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
