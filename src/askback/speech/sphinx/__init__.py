"""PocketSphinx, with an n-gram for each dialogue state (Young eq. 5)."""

from askback.speech.sphinx.recogniser import SphinxRecogniser

__all__ = ["SphinxRecogniser"]
