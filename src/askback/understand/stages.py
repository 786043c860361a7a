"""The two statistical stages of a decoder. Each method is a class with one of these shapes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from askback.numerics.kernel import Doubles
from askback.understand.sentences import Sentences


class ConceptDecoder(Protocol):
    def decode(self, sentence: Sentences, priors: Doubles) -> list[tuple[list[int], float]]:
        """The likeliest taggings of the marked units, best first, with their probabilities.

        `priors` is (n_marked_units, n_tags): log weights, with minus infinity for what cannot be.
        At least one unit is marked.
        """


class Doubts(NamedTuple):
    """By tag, the probability that a value was meant but not found, or found but not meant."""

    missing: Mapping[int, float]
    spurious: Mapping[int, float]


class ActDetector(Protocol):
    """`tags` are those of the sentence's values."""

    def detect(
        self, sentence: Sentences, tags: Sequence[int]
    ) -> list[tuple[tuple[int, ...], float]]:
        """The likeliest sets of labels, best first, with their probabilities."""

    def doubts(self, sentence: Sentences, tags: Sequence[int]) -> Doubts | None:
        """None from a detector that does not reason about values."""
