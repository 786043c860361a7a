"""What every recogniser and every voice has in common."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from askback.acts import Hypothesis
from askback.agent.expecting import Expectation

RATE = 16_000  # Samples a second, as recognisers get them.

Samples: TypeAlias = NDArray[np.float32]  # One channel, from -1 to 1.


class Clip(NamedTuple):
    samples: Samples
    rate: int


class Recogniser(Protocol):
    def recognise(self, samples: Samples, expected: Expectation) -> Sequence[Hypothesis]:
        """Likeliest first, with confidences that sum to at most 1. None at all is silence."""


class Voice(Protocol):
    def speak(self, text: str) -> Iterator[Clip]:
        """In pieces, so that the first can play while the rest are made."""
