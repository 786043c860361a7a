"""Whole conversations in words: sentences, word errors, the real decoder and the real data."""

from askback.simulate.worded.calls import run_in_words
from askback.simulate.worded.counting import caller_turns, confirmations, corrections
from askback.simulate.worded.errands import Scene
from askback.simulate.worded.mishearing import Ear

__all__ = ["Ear", "Scene", "caller_turns", "confirmations", "corrections", "run_in_words"]
