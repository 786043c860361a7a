"""Simulated dictations."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from askback.decide.dictation import Scribe
from askback.domain.model import Slot
from askback.numerics.kernel import Doubles, Flags, Ints


class Dictations(NamedTuple):
    right: Flags
    probability: Doubles
    turns: Ints
    gave_up: Flags
    read_back: Flags  # The caller said yes to all of the accepted value.


def dictate(
    slot: Slot, scribe: Scribe, noise: NDArray[Any], seed: int, scored: bool = True
) -> Dictations:
    """A placeholder with the right shapes, until the simulated caller lands."""
    rng, count = np.random.default_rng(seed), len(noise)
    turns = (2 * rng.geometric(1 - noise)).astype(np.int32)
    sure, everyone = 1 - noise.astype(np.float64) ** 2 / 4, np.ones(count, np.bool_)
    return Dictations(rng.random(count) < sure, sure, turns, ~everyone, everyone)
