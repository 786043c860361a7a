"""What reaches the agent from a caller: scored words, or scored acts."""

from typing import NamedTuple

from askback.acts.act import Acts


class Hypothesis(NamedTuple):
    """One transcript from a recogniser. The confidence is None where it is unknown."""

    text: str
    confidence: float | None = None


class Reading(NamedTuple):
    """One meaning of a turn. The confidences of a turn's readings sum to at most 1."""

    acts: Acts
    confidence: float = 1.0
