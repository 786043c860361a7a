"""Sums over calls. They are whole numbers, so the order in which they are added cannot matter."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from askback.domain.dialogues import Dialogue
from askback.numerics.kernel import Flags, Ints

Z95 = 1.96


@dataclass
class Played:
    """What one contender made of some calls."""

    success: Flags
    turns: Ints
    seconds: float  # Of one core.
    counts: Counter[str]  # Whatever the level counts: "tracked" turns, "confirmations", ...
    dialogues: Mapping[int, Dialogue]  # Those wanted, by their place in the batch.


@dataclass
class Tally:
    # Sums of products of: one, success, turns, and the first contender's success and turns.
    moments: NDArray[np.int64] = field(default_factory=lambda: np.zeros((5, 5), np.int64))
    seconds: float = 0.0
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def of(cls, played: Played, first: Played) -> "Tally":
        ones = np.ones(len(played.turns), np.int64)
        rows = np.stack([ones, played.success, played.turns, first.success, first.turns])
        return cls(rows @ rows.T, played.seconds, played.counts)

    def __add__(self, other: "Tally") -> "Tally":
        counts = self.counts.copy()
        counts.update(other.counts)  # Unlike `+`, this keeps a count of zero.
        return Tally(self.moments + other.moments, self.seconds + other.seconds, counts)

    @property
    def calls(self) -> int:
        return int(self.moments[0, 0])

    @property
    def turns(self) -> int:
        return int(self.moments[0, 2])

    def mean(self, success: float, turn: float, paired: bool = False) -> tuple[float, float]:
        """Of a weighted sum of success and turns, with half its 95% interval.

        `paired` takes away what the first contender got from the same caller.
        """
        # Subtracting whole numbers first makes a difference of nothing exactly zero.
        own = np.array([[1, 0, 0, 0, 0], [0, 1, 0, -paired, 0], [0, 0, 1, 0, -paired]], np.int64)
        moments, weights = own @ self.moments @ own.T / self.calls, np.array([0, success, turn])
        mean = float(moments[0] @ weights)
        variance = max(float(weights @ moments @ weights) - mean**2, 0.0)
        return mean + 0.0, Z95 * math.sqrt(variance / max(self.calls - 1, 1))


def share_interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest when every call succeeds."""
    pull = Z95**2 / count
    middle = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(min(middle - half, share), 0.0), min(max(middle + half, share), 1.0)
