"""A piece of a sweep: some callers under one setting, taken by every contender."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from askback.domain.dialogues import Dialogue
from askback.learn.compare.contenders import Contender
from askback.learn.compare.levels import Stage
from askback.learn.compare.tally import Tally
from askback.numerics.kernel import Flags
from askback.simulate.conditions import Conditions

FAILURES_KEPT = 2  # For each contender and setting.

_warmed: set[tuple[type, str, str | None]] = set()  # In this process.


@dataclass
class Share:
    """One contender's part of a piece's result."""

    tally: Tally = field(default_factory=Tally)
    lines: list[str] = field(default_factory=list)  # For the export.
    failures: list[Dialogue] = field(default_factory=list)


@dataclass(frozen=True)
class Piece:
    stage: Stage
    contenders: Sequence[Contender]
    labels: Sequence[Mapping[str, object]]  # What the export says of each contender's calls.
    conditions: Conditions
    calls: range
    exports: bool
    keeps_failures: bool

    def __call__(self) -> list[Share]:
        self._warm_up()
        shares = [Share() for _ in self.contenders]
        for first in self.calls[:: self.stage.batch]:
            count, baseline = min(self.stage.batch, self.calls.stop - first), None
            for who, label, share in zip(self.contenders, self.labels, shares, strict=True):
                looking = self.keeps_failures and len(share.failures) < FAILURES_KEPT
                wanted = _every if self.exports else _first_failures if looking else None
                played = self.stage.play(who, self.conditions, count, first, wanted)
                baseline = baseline or played
                share.tally += Tally.of(played, baseline)
                for b, dialogue in played.dialogues.items():
                    if self.exports:
                        share.lines.append(dialogue.to_json(**label, call=first + b))
                    if looking and not dialogue.success and len(share.failures) < FAILURES_KEPT:
                        share.failures.append(dialogue)
        return shares

    def _warm_up(self) -> None:
        """One call loads kernels and tables, which would count against the first row's speed."""
        for who in self.contenders:
            if (key := (type(self.stage), who.name, who.tracker_name)) not in _warmed:
                self.stage.play(who, self.conditions, 1, self.calls.start, None)
                _warmed.add(key)


def _every(success: Flags) -> range:
    return range(len(success))


def _first_failures(success: Flags) -> list[int]:
    return [int(b) for b in np.flatnonzero(~success)[:FAILURES_KEPT]]
