"""What every concept model and act model learns from, and what it gives.

The models know nothing of domains. In an agent a word is a unit, so a value is one word, the name
of its class, such as `<date>`. On a corpus with no lists of values it is a plain word.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeAlias

from numpy.typing import NDArray

Arrays: TypeAlias = Mapping[str, NDArray[Any]]
# From the outermost concept in: ("deny", "destination"), or ("PlayMusic", "artist").
Concept: TypeAlias = tuple[str, ...]


class Filled(NamedTuple):
    """Words `start` up to `end` are the value of a concept."""

    start: int
    end: int
    concept: Concept


class Utterance(NamedTuple):
    words: tuple[str, ...]
    state: str = ""  # What the agent had just done.
    values: tuple[Filled, ...] | None = None  # In order and disjoint. None: not aligned.
    concepts: tuple[Concept, ...] = ()  # Of its values, aligned or not.
    acts: tuple[str, ...] = ()  # Those that carry no value; on an intent corpus, the intent.
    weight: float = 1.0


class Parse(NamedTuple):
    values: tuple[Filled, ...]
    probability: float  # Given the words and the state.


class ConceptModel(Protocol):
    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self:
        """A model that needs alignments skips the utterances that have none."""

    @classmethod
    def load(cls, arrays: Arrays) -> Self: ...

    def arrays(self) -> Arrays:
        """Plain arrays, with no objects in them."""

    def parse(self, words: Sequence[str], state: str, count: int) -> list[Parse]:
        """Up to `count` distinct parses, likeliest first; at least one. Words may be unknown."""


class ActModel(Protocol):
    @classmethod
    def train(cls, utterances: Sequence[Utterance], seed: int) -> Self: ...

    @classmethod
    def load(cls, arrays: Arrays) -> Self: ...

    def arrays(self) -> Arrays: ...

    def detect(self, utterance: Utterance, count: int) -> list[tuple[tuple[str, ...], float]]:
        """From its words, concepts and state: up to `count` sets of acts, likeliest first."""
