"""Replay the splits that may be studied, and print the turns at which a slot first goes wrong."""

import argparse
import random
import tempfile
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from askback.acts import format_acts
from benchmarks.corpora.replay import Outcome, accuracy, replay


def errors(outcome: Outcome) -> set[tuple[str, str | None, str | None]]:
    got, expected = outcome.goal, outcome.turn.goal
    return {
        (n, got.get(n), expected.get(n)) for n in {*got, *expected} if got.get(n) != expected.get(n)
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", choices=("sgd", "multiwoz", "dstc2"))
    parser.add_argument("--misses", type=int, default=0, help="how many to print, drawn at random")
    parser.add_argument("--dialogues", type=int, default=600, help="how many to replay")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    source = import_module(f"benchmarks.corpora.{options.corpus}")
    corpus = source.corpus(options.data, "study")
    corpus = replace(corpus, dialogues=corpus.dialogues[: options.dialogues])
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = list(replay(source.agent(options.data, "study", Path(scratch)), corpus))
    onsets = [
        (outcome, new)
        for before, outcome in zip([None, *outcomes], outcomes, strict=False)
        if (
            new := errors(outcome)
            - (errors(before) if before and before.dialogue == outcome.dialogue else set())
        )
    ]
    for (_, turn, reply, *_), new in random.sample(onsets, min(options.misses, len(onsets))):
        heard = " | ".join(f"{text} {p:.2f}" if p else text for text, p in turn.heard[:3])
        print(f"after {format_acts(turn.after)}\n  heard {heard}")
        if turn.transcript:
            print(f"  truly {turn.transcript}")
        print("  read", *(f"{format_acts(acts)} {p:.2f}" for acts, p in reply.readings[:2]))
        print(
            "  wrong",
            *(f"{name}={got}, not {expected};" for name, got, expected in sorted(new, key=str)),
        )
    print(f"{accuracy(outcomes):.4f} of turns right; {len(onsets)} turns bring a new error")


if __name__ == "__main__":
    main()
