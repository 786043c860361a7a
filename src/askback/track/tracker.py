"""What every tracker has in common."""

from typing import Protocol

from askback.numerics.kernel import Records


class Tracker(Protocol):
    def __call__(self, calls: Records, slots: Records, heard: Records) -> None:
        """Update the slots of each call that has not ended, and give each reading a posterior."""
