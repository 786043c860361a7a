"""Play a batch of calls, and keep each turn for a learner."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from askback.decide.view import View
from askback.numerics.kernel import Floats, Ints, Records, kernel
from askback.simulate.episodes import Batch
from askback.track.records import ANY, NONE
from askback.track.tracker import Tracker

HINTS = 12


@dataclass(frozen=True)
class Experience:
    """Turns in the order played. `hints` are truths that only the critic sees."""

    view: View
    hints: Floats
    chosen: Ints
    odds: Floats  # Of the choice, when it was made.
    call: Ints
    starts: list[int]  # Where each round of turns starts, and where the last ends.


class Recorder:
    """Reuses its arrays, so an experience lasts until the next is played."""

    def __init__(self, batch: int, slots: int, max_turns: int) -> None:
        size = batch * max_turns
        self._view, self._hints = View.empty(size, slots), np.zeros((size, HINTS), np.float32)

    def play(
        self, batch: Batch, tracker: Tracker, choose: Callable[[View], tuple[Ints, Floats]]
    ) -> Experience:
        chosen, odds, calls, starts = [], [], [], [0]
        for view in batch.turns(tracker):
            live = np.flatnonzero(~batch.calls["ended"]).astype(np.int32)
            start, end = starts[-1], starts[-1] + len(live)
            kept = self._view.part(start, end)
            _copy_turns(live, *view.matrices(), view.allowed, *kept.matrices(), kept.allowed)
            _peek(live, batch.slots, batch.callers, batch.wishes, batch.lines, self._hints[start:])
            picked, probabilities = choose(kept)
            choices = np.zeros(len(batch.calls), np.int32)
            choices[live] = picked
            batch.move(choices)
            chosen.append(picked)
            odds.append(probabilities)
            calls.append(live)
            starts.append(end)
        return Experience(
            self._view.part(0, starts[-1]),
            self._hints[: starts[-1]],
            np.concatenate(chosen),
            np.concatenate(odds),
            np.concatenate(calls),
            starts,
        )


@kernel
def _copy_turns(
    live: Ints,
    calls: Floats,
    slots: Floats,
    allowed: Ints,
    kept_calls: Floats,
    kept_slots: Floats,
    kept_allowed: Ints,
) -> None:
    for at, b in enumerate(live):
        for i in range(calls.shape[1]):
            kept_calls[at, i] = calls[b, i]
        for s in range(allowed.shape[1]):
            kept_allowed[at, s] = allowed[b, s]
            for i in range(slots.shape[2] if s < slots.shape[1] and allowed[b, s] else 0):
                kept_slots[at, s, i] = slots[b, s, i]


@kernel
def _peek(
    live: Ints, slots: Records, callers: Records, wishes: Records, lines: Records, hints: Floats
) -> None:
    """What decides a call's outcome but not its policy, so that luck is not taken for skill."""
    for at, b in enumerate(live):
        caller, out = callers[b], hints[at]
        wrong = untold = lost = 0
        for s in range(1, slots.shape[1]):
            wish, held = wishes[b, s], slots[b, s].held
            wrong += held > ANY and held != wish.value
            untold += wish.value > ANY and not wish.told
            lost += wish.value > ANY and wish.told and held <= ANY
        out[0], out[1], out[2], out[3] = wrong / 2, untold / 3, lost / 2, wrong > 0
        out[4], out[5] = 2 * lines[b].noise, caller.task > 0
        out[6] = caller.content and not caller.served
        out[7] = caller.byes > 0
        out[8] = caller.waiting != 0 if caller.content else caller.curious != 0
        out[9] = (caller.browse > caller.position) + (caller.hopeless != NONE)
        out[10] = caller.change_turn != NONE
        out[11] = 1.0
