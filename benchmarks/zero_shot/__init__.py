"""Real callers against agents that have seen no labelled data."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.common import markdown, note
from benchmarks.corpora import dstc2, multiwoz, sgd
from benchmarks.corpora.replay import Outcome, accuracy, replay

CORPORA = {
    "sgd": (sgd, "SGD Trains_1: origin, destination and date"),
    "multiwoz": (multiwoz, "MultiWOZ test: the five train slots"),
    "dstc2": (dstc2, "DSTC2 dev: joint goal from the live N-best lists"),
}


def measure(data: Path) -> dict[str, Any]:
    from benchmarks.zero_shot import scale
    from benchmarks.zero_shot.crfsuite import with_crfsuite

    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for name, (source, title) in CORPORA.items():
            note(title)
            corpus = source.corpus(data, "report")
            agent = source.agent(data, "report", Path(scratch) / name)
            outcomes = list(replay(agent, corpus))
            figures[name] = {
                "turns": sum(outcome.turn.scored for outcome in outcomes),
                "askback": accuracy(outcomes),
                "crfsuite": accuracy(list(replay(with_crfsuite(agent), corpus))),
            }
            if source is multiwoz:
                figures[name] |= _whose_misses(outcomes)
    note("A table of 100,000 names")
    return figures | {"scale": scale.measure()}


def _whose_misses(outcomes: Sequence[Outcome]) -> dict[str, int]:
    """A miss is the corpus's if its own labels of the caller's acts side with askback."""
    misses = [outcome for outcome in outcomes if outcome.goal != outcome.turn.goal]
    theirs = sum(
        all(
            miss.goal.get(name) in (miss.turn.goal.get(name), (miss.turn.annotated or {}).get(name))
            for name in {*miss.goal, *miss.turn.goal}
        )
        for miss in misses
    )
    return {"misses": len(misses), "label_misses": theirs}


def table(figures: dict[str, Any]) -> str:
    rows = [
        (title, f"{row['turns']:,}", f"{row['askback']:.1%}", f"{row['crfsuite']:.1%}")
        for name, (_, title) in CORPORA.items()
        if (row := figures[name])
    ]
    woz, scale = figures["multiwoz"], figures["scale"]
    return (
        f"{markdown(('All right, per turn', 'Turns', 'askback', 'With CRFsuite'), rows)}\n\n"
        f"In {woz['label_misses']} of the {woz['misses']} MultiWOZ misses, the corpus's own act "
        "labels agree with askback against its state labels.\n\n"
        f"A turn on a table of 100,000 names takes {scale['turn_ms_100000']:.2f} ms, "
        f"{scale['ratio']:.1f} times that on 1,000, in {scale['memory_mb']:.0f} MB; "
        f"the first reply comes after {scale['start_s']:.1f} s."
    )
