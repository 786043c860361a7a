"""The lexical model: the probability of a word, given its label and the words before it."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.ngram import Longs, NGram, Reals
from askback.understand.methods.interface import Arrays
from askback.understand.methods.labelling import EDGE, FIRST, REST, Labelling
from askback.understand.methods.vocabulary import UNKNOWN_CLASS, Tokens, Vocabulary, with_unknowns

_STRAY = 1e-3  # A share of the counts that is only what EM has not quite driven to zero.


class Smoothing(NamedTuple):
    discount: float = 0.7
    strength: float = 10.0


class Lexicon(NamedTuple):
    """The mean of two n-grams: one forgets the last word first, and one the label's details.

    Where there are lists of members, a word's mark is drawn first, and then the word given it.
    """

    kinds: Longs  # (n_columns, n_labels): ever finer groups of labels, down to the label itself.
    by_label: NGram
    by_history: NGram
    marks: NGram

    @classmethod
    def fit(
        cls,
        vocabulary: Vocabulary,
        kinds: Longs,
        tokens: Tokens,
        labels: Longs,
        counts: Reals,
        smoothing: Smoothing,
    ) -> Self:
        context = [*kinds[:, labels], tokens.last_marks]
        is_marked = vocabulary.n_marks > 1
        marks = NGram.fit(context, tokens.marks, counts * is_marked, vocabulary.n_marks, *smoothing)
        if any(smoothing):
            places, tokens = with_unknowns(tokens, counts, vocabulary.n_words)
            labels, counts = labels[places], counts[places]
        by_label, by_history = (
            NGram.fit(context, tokens.words, counts, vocabulary.n_words, *smoothing)
            for context in _contexts(tokens, kinds[:, labels])
        )
        return cls(kinds, by_label, by_history, marks)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(arrays["kinds"], *(NGram.load(arrays, name) for name in cls._fields[1:]))

    def arrays(self) -> dict[str, NDArray[Any]]:
        ngrams = self.by_label.arrays("by_label") | self.by_history.arrays("by_history")
        return {"kinds": self.kinds} | ngrams | self.marks.arrays("marks")

    def probability(self, tokens: Tokens, labels: Longs) -> Reals:
        """The tokens' columns broadcast with the labels."""
        kinds = self.kinds[:, labels]
        by_label, by_history = _contexts(tokens, kinds)
        words = self.by_label.probability(by_label, tokens.words)
        words = (words + self.by_history.probability(by_history, tokens.words)) / 2
        if self.marks.size == 1:
            return words
        return words * self.marks.probability([*kinds, tokens.last_marks], tokens.marks)

    def unigrams(self) -> Reals:
        """(n_labels, n_words), for words outside the lists of members."""
        return self.by_label.distribution([0, *self.kinds])


def permitted(labelling: Labelling, shapes: Longs, labels: Longs, counts: Reals) -> Reals:
    """(n_shapes, n_labels) of 0 and 1. Values that were always classes can be nothing else."""
    totals = np.bincount(labels, counts, labelling.size)
    classes = np.bincount(labels, counts * (shapes == UNKNOWN_CLASS), labelling.size)
    firsts = np.flatnonzero((labelling.roles == FIRST) & (classes > (1 - _STRAY) * totals))
    rests = firsts + REST - FIRST
    table = np.ones((UNKNOWN_CLASS + 1, labelling.size))
    table[:UNKNOWN_CLASS, firsts] = 0
    table[:, rests[totals[rests] < _STRAY * totals[firsts]]] = 0
    table[EDGE] = table[:, EDGE] = 0
    table[EDGE, EDGE] = 1
    return table


def _contexts(tokens: Tokens, kinds: Longs) -> tuple[list[Longs], list[Longs]]:
    history = [tokens.history[..., back] for back in range(tokens.history.shape[-1])]
    by_history = [tokens.marks, kinds[0], *history[:1], *kinds[1:], *history[1:]]
    return [tokens.marks, *kinds, *history], by_history
