"""When a policy asks back: its moves against the probability of the weakest value."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from askback.agent.trained import Trained
from askback.domain.domain import Domain
from askback.learn.compare.contenders import Contender
from askback.learn.compare.levels import InActs
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch
from askback.track.records import NONE, Move

LINES = {"A quiet line": 0.1, "A noisy line": 0.45}
HABITS = (
    "Asks again",
    "Checks one value",
    "Checks several",
    "Echoes, and asks on",
    "Asks on",
    "Answers or sums up",
)
AGAIN, ONE, SEVERAL, ECHO, ON, ANSWER = range(len(HABITS))
EDGES = np.linspace(0.4, 1.0, 13)
_BATCHES = 16


class Habits(NamedTuple):
    name: str
    counts: dict[str, NDArray[np.int64]]  # By line: turns, as (bins between EDGES, HABITS).


def watch_habits(domain: Domain, trained: Trained, who: Contender, seed: int) -> Habits:
    stage, counts = InActs(domain, trained, seed, None), {}
    for line, noise in LINES.items():
        total = counts[line] = np.zeros((len(EDGES) - 1, len(HABITS)), np.int64)

        def look(batch: Batch, total: NDArray[np.int64] = total) -> None:
            np.add.at(total, _classify(batch), 1)

        for number in range(1 if who.is_plain else _BATCHES):
            stage.watch(who, Reference(noise), stage.batch, number * stage.batch, look)
    return Habits(who.name, counts)


def _classify(batch: Batch) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The bin and habit of each move made with values in hand and the call still to be served."""
    calls, seen = batch.calls, batch.view.calls
    move, weakest = calls["move"], seen["weakest"]
    subject = batch.slots["held"][np.arange(len(calls)), np.maximum(calls["subject"], 0)]
    asks = (move == Move.REQUEST) | (move == Move.IMPLICIT)
    habits = {
        AGAIN: (asks & (subject != NONE)) | ((move == Move.ASK) & (seen["disputed"] > 0)),
        ONE: (move == Move.CONFIRM) | (move == Move.SELECT),
        # A form must end with a recap, so that one is no sign of doubt.
        SEVERAL: (move == Move.REVIEW) | ((move == Move.RECAP) & (seen["is_form"] == 0)),
        ECHO: move == Move.IMPLICIT,
        ON: asks | (move == Move.ASK),
    }
    habit = np.select(list(habits.values()), list(habits), ANSWER)
    open_ = (seen["told"] == 0) | (seen["is_form"] > 0)
    counted = ~calls["ended"] & (seen["held"] > 0) & open_ & (weakest >= EDGES[0])
    counted &= ~np.isin(move, (Move.COMMIT, Move.CLOSE, Move.HANDOVER))
    return np.digitize(weakest[counted], EDGES[1:-1]), habit[counted]
