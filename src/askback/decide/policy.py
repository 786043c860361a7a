"""What every policy has in common."""

from typing import Protocol

from askback.decide.view import View
from askback.numerics.kernel import Ints
from askback.track.tracker import Tracker


class Policy(Protocol):
    @property
    def tracker(self) -> Tracker:
        """The tracker whose belief it was made for."""

    def choose(self, view: View) -> Ints:
        """For each call, an allowed move as `place * MOVES + move`; anything once it has ended."""
