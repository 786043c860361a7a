"""What recorded calls show of single values: how common each is, and what it is heard as."""

from collections.abc import Mapping, Sequence

import numpy as np

from askback.numerics.kernel import Floats


class Mishearings:
    """`given` is (phrases, values): that the value was said, given that the phrase was heard.

    It covers the listener's first values. `shares` has each one's share of its slot's uses.
    """

    def __init__(self, phrases: Sequence[str], given: Floats, shares: Floats) -> None:
        self.phrases, self.given, self.shares = phrases, given, shares
        self._rows = {phrase: row for row, phrase in enumerate(phrases)}

    def recall(self, heard: Mapping[str, float], n_values: int) -> Floats:
        """(values, 4): the strongest sign by weight and at best, all signs, and commonness."""
        known = [phrase for phrase in heard if phrase in self._rows]
        given = self.given[[self._rows[phrase] for phrase in known]]
        weighed = given * np.array([heard[phrase] for phrase in known], np.float32)[:, None]
        recalled = np.zeros((4, n_values), np.float32)
        recalled[:, : len(self.shares)] = (
            weighed.max(axis=0, initial=0),
            given.max(axis=0, initial=0),
            np.minimum(weighed.sum(axis=0), 4) / 2,
            self.shares,
        )
        np.sqrt(recalled, out=recalled)
        return recalled.T
