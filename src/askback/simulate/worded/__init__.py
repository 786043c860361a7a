"""Whole conversations in words: sentences, word errors, the real decoder and the real data."""

from askback.simulate.worded.calls import run_in_words
from askback.simulate.worded.counting import (
    as_in_acts,
    caller_turns,
    confirmations,
    corrections,
    misheard,
)
from askback.simulate.worded.errands import Scene
from askback.simulate.worded.mishearing import Ear

__all__ = [
    "Ear",
    "Scene",
    "as_in_acts",
    "caller_turns",
    "confirmations",
    "corrections",
    "misheard",
    "run_in_words",
]
