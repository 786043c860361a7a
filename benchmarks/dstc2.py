"""Learn from DSTC2's training calls as a user would, and track its development calls."""

import math
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from askback import Agent, Hypothesis
from askback.acts import DONTCARE, TASK, UNCAUGHT
from benchmarks.common import markdown, note
from benchmarks.corpora import dstc2
from benchmarks.corpora.dstc2 import SLOTS, THIS, Triple, subject, triples
from benchmarks.corpora.dstc2_peers import Guess, classifiers, likeliest, live_decoder
from benchmarks.corpora.replay import Corpus, replay

_BINS = 10
_NAMES = {kind: name for name, kind in dstc2.CALLER_ACTS.items()}
_COLUMNS = {
    "joint_goal": "Joint goal",
    "calibration_error": "Calibration error",
    "item_f1": "Act-item F1",
    "item_f1_unresolved": "The same, `this` unresolved",
}


def measure(data: Path) -> dict[str, Any]:
    train, calls = (dstc2.read(data / "dstc2" / f"{split}.jsonl.gz") for split in ("train", "dev"))
    live, batch = dstc2.corpus_of(calls), data / "dstc2" / "dev.batch.jsonl.gz"
    with tempfile.TemporaryDirectory() as scratch:
        untaught = dstc2.agent(data, "report", Path(scratch, "untaught"))
        agent, seconds = taught(data, train, Path(scratch, "taught"))
        note("Replaying the calls")
        systems = {
            "askback, trained on calls": guesses(agent, live),
            "askback, no labelled data": guesses(untaught, live),
            "One-best on the live decoder": live_decoder(calls, focus=False),
            "Focus on the live decoder": live_decoder(calls, focus=True),
            "Focus on scikit-learn n-gram classifiers": classifiers(train, calls),
            **{
                f"askback, trained, on the offline recogniser's {name}": guesses(agent, corpus)
                for name, corpus in _offline(live, batch).items()
            },
        }
        scores = {name: score(calls, found) for name, found in systems.items()}
    return {"training_seconds": seconds, "systems": scores}


def table(figures: dict[str, Any]) -> str:
    rows = [
        (name, *(f"{found[key]:.1f}" if "f1" in key else f"{found[key]:.3f}" for key in _COLUMNS))
        for name, found in figures["systems"].items()
    ]
    seconds = f"Training took {figures['training_seconds']:.0f} s of CPU time."
    return f"{markdown(['DSTC2 dev', *_COLUMNS.values()], rows)}\n\n{seconds}"


def track(data: Path, path: Path) -> Iterator[list[dict[str, str]]]:
    """The likeliest goal after each turn of each call. The calls need no labels."""
    corpus = dstc2.corpus_of(dstc2.read(path))
    with tempfile.TemporaryDirectory() as scratch:
        agent, _ = taught(data, dstc2.read(data / "dstc2" / "train.jsonl.gz"), Path(scratch))
        found = guesses(agent, corpus)
        for dialogue in corpus.dialogues:
            yield [next(found).goal for _ in dialogue]


def taught(data: Path, calls: list[Any], folder: Path) -> tuple[Agent, float]:
    """The agent, and the CPU time of all that `askback train` does."""
    dstc2.write_domain(data, folder, "understanding:\n  data: [calls.jsonl]\n")
    dstc2.write_calls(calls, folder / "calls.jsonl")
    note(f"Training on {len(calls):,} calls")
    started = time.process_time()
    return Agent.train(folder), time.process_time() - started


def guesses(agent: Agent, corpus: Corpus) -> Iterator[Guess]:
    for outcome in replay(agent, corpus):
        best = outcome.reply.readings[0].acts if outcome.reply.readings else ()
        items = {
            (_NAMES[kind], slot, value or "")
            for kind, found in best
            for slot, value in found or [("", None)]
            if kind in _NAMES and slot != TASK and value != UNCAUGHT
        }
        slots = outcome.state.belief.slots.items()
        beliefs = [(name, dict(slot.values), slot.unsaid) for name, slot in slots if name in SLOTS]
        yield Guess(items, *likeliest(beliefs))


def score(calls: list[Any], found: Iterable[Guess]) -> dict[str, float]:
    """Goals are scored on schedule 2, and items on every turn."""
    turns = [turn for dialogue in dstc2.corpus_of(calls).dialogues for turn in dialogue]
    logs = [turn for call in calls for turn in call["log"]["turns"]]
    labels = [turn for call in calls for turn in call["label"]["turns"]]
    bins: list[list[tuple[bool, float]]] = [[] for _ in range(_BINS)]
    resolved, unresolved = [], []
    for turn, log, label, guess in zip(turns, logs, labels, found, strict=True):
        if turn.scored:
            place = min(int(guess.confidence * _BINS), _BINS - 1)
            bins[place].append((guess.goal == turn.goal, guess.confidence))
        this, meant = subject(log["output"]["dialog-acts"]), label["semantics"]["json"]
        named = {(name, this if slot == THIS else slot, v) for name, slot, v in guess.items}
        resolved.append((triples(meant, this), named))
        unresolved.append((triples(meant), _unresolved(guess.items, this)))
    scored = sum(map(len, bins))
    return {
        "joint_goal": sum(right for each in bins for right, _ in each) / scored,
        "calibration_error": sum(abs(sum(r - p for r, p in each)) for each in bins) / scored,
        "item_f1": _f1(resolved),
        "item_f1_unresolved": _f1(unresolved),
    }


def _unresolved(items: set[Triple], this: str) -> set[Triple]:
    """askback always names the slot. The challenge mostly does not, if it was just asked for."""
    if any(slot == THIS for _, slot, _ in items):
        return items
    bare = ("inform", this, DONTCARE)
    return {("inform", THIS, DONTCARE) if item == bare else item for item in items}


def _f1(pairs: Sequence[tuple[set[Triple], set[Triple]]]) -> float:
    right = sum(len(meant & found) for meant, found in pairs)
    return 200 * right / sum(len(meant) + len(found) for meant, found in pairs)


def _offline(live: Corpus, path: Path) -> dict[str, Corpus]:
    batches = [[turn["batch"] for turn in call["turns"]] for call in dstc2.read(path)]
    inputs = {
        "best hypothesis": lambda batch: _shares(batch["asr-hyps"])[:1],
        "N-best lists": lambda batch: _shares(batch["asr-hyps"]),
        "confusion networks": lambda batch: dstc2.network(batch["cnet"]),
    }
    return {
        name: replace(
            live,
            dialogues=[
                [turn._replace(heard=heard(batch)) for turn, batch in zip(*pair, strict=True)]
                for pair in zip(live.dialogues, batches, strict=True)
            ],
        )
        for name, heard in inputs.items()
    }


def _shares(scored: list[Any]) -> list[Hypothesis]:
    """The offline scores are log likelihoods."""
    best = max((each["score"] for each in scored), default=0.0)
    weights = [math.exp(each["score"] - best) for each in scored]
    return [
        Hypothesis(h["asr-hyp"], w / sum(weights)) for h, w in zip(scored, weights, strict=True)
    ]
