"""Pietquin's MDP, on the product's caller, line and one-best tracker."""

from dataclasses import dataclass, replace

import numpy as np

from askback.decide.summary import ACTION_BITS, Summary
from askback.decide.table import Table
from askback.learn.control import Schedule, learn_by_playing, play
from askback.numerics.kernel import Doubles, Ints
from askback.numerics.mdp import Learning
from askback.simulate.episodes import BATCH, Batch, Simulator
from askback.track.one_best import track_one_best
from askback.track.records import MOVES, NONE, Grounding, Move
from askback.track.tracker import Tracker
from benchmarks.grounding.task import SIZES, UNSEEN, Setting, completion, turns

SLOTS = len(SIZES)
WHOLE = SLOTS + 1
# Each action: his name for it, its place and its move. The greeting opens every call.
ACTIONS = (
    ("close", WHOLE, Move.CLOSE),
    ("openQ", WHOLE, Move.ASK),
    ("ground", WHOLE, Move.RECAP),
    *(("closedQ", s, Move.REQUEST) for s in range(1, WHOLE)),
    *(("expC", s, Move.CONFIRM) for s in range(1, WHOLE)),
)
KINDS = ("closedQ", "openQ", "expC", "ground")
SCHEDULE = Schedule(rounds=150, first_epsilon=0.6, last_epsilon=0.2)
WATKINS = Learning(watkins=True, trace=0.6, discount=1.0, memory=8.0)

_CHOICES = np.array([place * MOVES + move for _, place, move in ACTIONS], np.int32)
_BITS = 1 << np.arange(SLOTS)
_GROUND, _FIRST_CONFIRM = 2, 3 + SLOTS


class _Calls(Batch):
    def move(self, choices: Ints) -> None:
        # A caller adds to a form's recap each value that it lacks, unless the row on offer has it.
        # His grounding recovers only the values that were said and lost, so the rest seem met.
        self.wishes["shown"] = np.where(self.wishes["told"] == 0, self.wishes["value"], NONE)
        super().move(choices)


@dataclass(frozen=True)
class Experiment:
    simulator: Simulator
    setting: Setting
    grounds: bool  # Experiment 2: the action `ground`, and eq. 8 in place of eq. 3.
    seed: int
    tracker: Tracker = track_one_best

    def open(self, size: int, first: int) -> Batch:
        return _Calls(self.simulator, self.setting.channel, size, self.seed, first)

    def observe(self, batch: Batch) -> Summary:
        """Fifteen bits. Only a value that is known can be confirmed or grounded."""
        slots = batch.slots[:, 1:]
        known = (slots["held"] != NONE) @ _BITS
        confirmed = (slots["grounding"] == Grounding.CONFIRMED) @ _BITS
        high = (slots["prob"][..., 0] >= self.setting.high) @ _BITS
        state = known | confirmed << SLOTS | high << 2 * SLOTS
        mask = (1 << _FIRST_CONFIRM) - 1 - (1 << _GROUND) | known << _FIRST_CONFIRM
        mask |= ((known > 0) & self.grounds) * (1 << _GROUND)
        choices = np.broadcast_to(_CHOICES, (len(slots), len(ACTIONS)))
        return Summary(state << ACTION_BITS | mask, choices)

    def earned(self, batch: Batch) -> Doubles:
        weights = self.setting
        going_on = weights.recognition * batch.heard["confidence"][:, 0]
        if self.grounds:
            going_on = going_on - weights.grounding * grounding_gap(batch)
        return np.where(batch.calls["ended"], weights.completion * completion(batch), going_on) - 1

    def run(self, count: int, schedule: Schedule = SCHEDULE) -> dict[str, float]:
        """Learn, then test on other callers: mean turns, completion and each kind of action."""
        table = learn_by_playing(self, np.zeros(len(ACTIONS)), WATKINS, schedule, self.seed)[0]
        return replace(self, seed=self.seed + UNSEEN)._test(table, count)

    def _test(self, table: Table, count: int) -> dict[str, float]:
        sums = dict.fromkeys(("turns", "completion", *KINDS), 0.0)
        for first in range(0, count, BATCH):
            batch = self.open(min(BATCH, count - first), first)
            played = play(self, batch, table, 0.0, np.random.default_rng(0))
            sums["turns"] += turns(batch).sum()
            sums["completion"] += completion(batch).sum()
            # A question that the caller hung up on stands for the close.
            taken = np.bincount(played.actions[~played.last], minlength=len(ACTIONS))
            for (kind, _, _), times in list(zip(ACTIONS, taken, strict=True))[1:]:
                sums[kind] += times
        return {name: float(total / count) for name, total in sums.items()}


def grounding_gap(batch: Batch) -> Ints:
    """G of eq. 8: the slots that the caller has given and the agent lacks, or the reverse."""
    differs = (batch.slots["held"] != NONE) != (batch.wishes["told"] > 0)
    return np.asarray(differs[:, 1:].sum(axis=1))
