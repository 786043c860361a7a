"""The two statistical stages of a decoder. Each method is a class with one of these shapes."""

from typing import Protocol

from askback.numerics.kernel import Doubles
from askback.understand.sentences import Sentences


class ConceptDecoder(Protocol):
    def decode(self, sentence: Sentences, priors: Doubles) -> list[tuple[list[int], float]]:
        """The likeliest taggings of the marked units, best first, with their probabilities.

        `priors` is (n_marked_units, n_tags): log weights, with minus infinity for what cannot be.
        At least one unit is marked.
        """


class ActDetector(Protocol):
    def detect(self, sentence: Sentences) -> list[tuple[tuple[int, ...], float]]:
        """The likeliest sets of labels, best first, with their probabilities."""
