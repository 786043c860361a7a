"""What the Markov concept models share: labelled counts, and decoding through a trellis."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.errors import InputError
from askback.numerics.ngram import Longs, Reals
from askback.numerics.sparse_trellis import Graph, Trellis, likeliest
from askback.understand.methods.interface import Arrays, Parse, Utterance
from askback.understand.methods.labelling import Labelling, Reach, pack, unpack
from askback.understand.methods.lexical_classes import Members
from askback.understand.methods.lexicon import Lexicon, permitted
from askback.understand.methods.vocabulary import Tokens, Vocabulary

_CACHED_ROWS = 4096


class Aligned(NamedTuple):
    """A training set as columns, with an entry for each word and each sentence's edge."""

    vocabulary: Vocabulary
    labelling: Labelling
    tokens: Tokens
    labels: Longs
    states: Longs
    counts: Reals

    @classmethod
    def of(
        cls, utterances: Sequence[Utterance], classes: Members, order: int, reach: Reach
    ) -> Self:
        aligned = [one for one in utterances if one.values is not None]
        if not aligned:
            raise InputError(
                "no example marks where its values are; mark some, or use hidden-vector-state"
            )
        vocabulary, tokens = Vocabulary.gather(aligned, classes, order)
        labelling = Labelling((v.concept for one in aligned for v in one.values or ()), reach)
        labels = [
            at for one in aligned for at in labelling.encode(one.values or (), len(one.words))
        ]
        lengths = [len(one.words) + 1 for one in aligned]
        states = np.repeat([vocabulary.state(one.state) for one in aligned], lengths)
        counts = np.repeat([float(one.weight) for one in aligned], lengths)
        return cls(vocabulary, labelling, tokens, np.array(labels), states, counts)

    def permitted(self) -> Reals:
        return permitted(self.labelling, self.tokens.shapes, self.labels, self.counts)


@dataclass(frozen=True, eq=False)
class MarkovModel(ABC):
    vocabulary: Vocabulary
    labelling: Labelling
    permitted: Reals  # (n_shapes, n_labels)

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self.vocabulary.arrays() | self.labelling.arrays() | {"permitted": self.permitted}

    def parse(self, words: Sequence[str], state: str, count: int) -> list[Parse]:
        paths, shares = likeliest(self.trellis(words, state), count)
        return [
            Parse(self.labelling.decode(path), min(share, 1.0))
            for path, share in zip(paths, shares.tolist(), strict=True)
        ] or [Parse((), 0.0)]  # In a very long text, even the best share can underflow.

    @abstractmethod
    def trellis(self, words: Sequence[str], state: str) -> Trellis:
        """It has a step for each word, and one for the edge."""

    @cached_property
    def graph(self) -> Graph:
        """An arc's tie is its source times the number of labels, plus its target's label."""
        size = self.labelling.size
        sources, targets = np.nonzero(self.labelling.legal())
        return Graph.of(sources, targets, sources * size + targets, np.arange(size))

    @staticmethod
    def _shared(arrays: Arrays) -> tuple[Vocabulary, Labelling, Reals]:
        return Vocabulary.load(arrays), Labelling.load(arrays), arrays["permitted"]


class Transforms(NamedTuple):
    """What adaptation learned. Each transform is mixed with the identity."""

    share: float  # Of the labels' transform.
    words: dict[str, int]  # The rows of `emissions`. Other words take the last, of zeros.
    kept: Reals  # (n_words + 1,): of a word's old probability. New words split the unknown's.
    emissions: Reals  # (n_words + 1, n_labels): each label's unigrams, transformed.
    labels: Reals  # (n_labels, n_labels)

    @classmethod
    def load(cls, arrays: Arrays) -> Self | None:
        if "adapted" not in arrays:
            return None
        share, words = unpack(arrays["adapted"])
        return cls(share, words, *(arrays[f"adapted_{name}"] for name in cls._fields[2:]))

    def arrays(self) -> dict[str, NDArray[Any]]:
        tables = {f"adapted_{name}": getattr(self, name) for name in self._fields[2:]}
        return {"adapted": pack([self.share, self.words]), **tables}


@dataclass(frozen=True, eq=False)
class GenerativeModel(MarkovModel):
    """Draws a label, and then a word given the label."""

    lexicon: Lexicon
    transforms: Transforms | None
    _moves: dict[int, Reals] = field(default_factory=dict, init=False)
    _rows: dict[tuple[int, ...], Reals] = field(default_factory=dict, init=False)

    def arrays(self) -> dict[str, NDArray[Any]]:
        adapted = self.transforms.arrays() if self.transforms else {}
        return super().arrays() | self.lexicon.arrays() | adapted

    @abstractmethod
    def next_labels(self, state: int) -> Reals:
        """(the graph's states, n_labels): the semantic model in one dialogue state."""

    def trellis(self, words: Sequence[str], state: str) -> Trellis:
        rows = np.zeros(len(words) + 1, np.int32)
        return Trellis(self.graph, self.moves(state), rows, self.emissions([words]))

    def moves(self, state: str) -> Reals:
        number = self.vocabulary.state(state)
        if number not in self._moves:
            moves = self.next_labels(number)
            if self.transforms:
                moves = moves + self.transforms.share * (moves @ self.transforms.labels - moves)
            self._moves[number] = moves.reshape(1, -1)
        return self._moves[number]

    def emissions(self, sentences: Sequence[Sequence[str]]) -> Reals:
        tokens = self.vocabulary.tokens(sentences)
        emissions = self._word_rows(tokens)
        if self.transforms:
            _, known, kept, adapted, _ = self.transforms
            rows = [known.get(word, -1) for words in sentences for word in (*words, "")]
            emissions = kept[rows, None] * emissions + adapted[rows]
        emissions *= self.permitted[tokens.shapes]
        return emissions

    def _word_rows(self, tokens: Tokens) -> Reals:
        """Each token's probability under every label. Callers repeat themselves, so keep it."""
        keys = list(map(tuple, np.column_stack(tokens).tolist()))
        rows = [self._rows.get(key) for key in keys]
        if new := [at for at, row in enumerate(rows) if row is None]:
            if len(self._rows) > _CACHED_ROWS:
                self._rows.clear()
            labels = np.arange(self.labelling.size)
            found = self.lexicon.probability(tokens.take(np.c_[new]), labels)
            for at, row in zip(new, found, strict=True):
                rows[at] = self._rows[keys[at]] = row
        return np.array(rows)
