"""What every tracker has in common."""

from collections.abc import Mapping
from typing import Protocol

from askback.numerics.kernel import Records
from askback.track.bayes import track_bayes
from askback.track.one_best import track_one_best


class Tracker(Protocol):
    def __call__(self, calls: Records, slots: Records, heard: Records) -> None:
        """Update the slots of each call that has not ended, and give each reading a posterior."""


TRACKERS: Mapping[str, Tracker] = {"bayes": track_bayes, "one-best": track_one_best}
