"""The flat-concept model (Young §4.1): an m-gram of labels, with no structure among concepts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.ngram import Longs, NGram, Reals, histories
from askback.numerics.sparse_trellis import Graph, Trellis
from askback.understand.methods.interface import Arrays, Utterance
from askback.understand.methods.labelling import EDGE, Labelling, Reach
from askback.understand.methods.lexical_classes import Members
from askback.understand.methods.lexicon import Lexicon, Smoothing
from askback.understand.methods.markov import Aligned, GenerativeModel, MarkovModel, Transforms
from askback.understand.methods.vocabulary import with_unknowns

_SMOOTHING, _LIGHT_SMOOTHING = Smoothing(), Smoothing(0.3, 1)
_ABSENT = -1  # In a history: further back than training saw it go.
_CACHED_WORDS = 256


@dataclass(frozen=True, eq=False)
class TopDown(GenerativeModel):
    """Eq. 14: P(word | last words, label) P(label | last labels, dialogue state)."""

    concepts: NGram
    pasts: Longs

    @classmethod
    def train(
        cls,
        utterances: Sequence[Utterance],
        seed: int,
        *,
        classes: Members | None = None,
        word_order: int = 2,
        concept_order: int = 2,
        reach: Reach = Reach.ALL,
        smoothing: Smoothing = _SMOOTHING,
    ) -> Self:
        data = Aligned.of(utterances, classes or {}, word_order, reach)
        vocabulary, labelling, tokens, labels, states, counts = data
        kinds = np.array(
            [
                labelling.in_value,
                np.where(labelling.in_value, labelling.owners, -1),
                np.arange(labelling.size),
            ]
        )
        lexicon = Lexicon.fit(vocabulary, kinds, tokens, labels, counts, smoothing)
        before = histories(labels, concept_order - 1, EDGE)
        concepts = NGram.fit(_context(before, states), labels, counts, labelling.size, *smoothing)
        pasts = _pasts(before, labelling)
        return cls(vocabulary, labelling, data.permitted(), lexicon, None, concepts, pasts)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        lexical = Lexicon.load(arrays), Transforms.load(arrays)
        return cls(*cls._shared(arrays), *lexical, NGram.load(arrays, "concepts"), arrays["pasts"])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return super().arrays() | self.concepts.arrays("concepts") | {"pasts": self.pasts}

    def next_labels(self, state: int) -> Reals:
        before = list(self.pasts.T)[: len(self.concepts.levels) - 2]
        return self.concepts.distribution(_context(before, np.full(len(self.pasts), state)))

    @cached_property
    def graph(self) -> Graph:
        return _graph(self.pasts, self.labelling)


@dataclass(frozen=True, eq=False)
class BottomUp(MarkovModel):
    """Eq. 17: P(label | word, last labels, dialogue state).

    The equation's n-gram of words is the same for every parse, so it cancels and is not kept.
    """

    concepts: NGram
    pasts: Longs

    @classmethod
    def train(
        cls,
        utterances: Sequence[Utterance],
        seed: int,
        *,
        concept_order: int = 2,
        reach: Reach = Reach.ALL,
        smoothing: Smoothing = _LIGHT_SMOOTHING,
    ) -> Self:
        data = Aligned.of(utterances, {}, 1, reach)
        vocabulary, labelling, tokens, labels, states, counts = data
        before = histories(labels, concept_order - 1, EDGE)
        places, tokens = with_unknowns(tokens, counts, vocabulary.n_words)
        context = [tokens.words, *(column[places] for column in _context(before, states))]
        concepts = NGram.fit(context, labels[places], counts[places], labelling.size, *smoothing)
        return cls(vocabulary, labelling, data.permitted(), concepts, _pasts(before, labelling))

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(*cls._shared(arrays), NGram.load(arrays, "concepts"), arrays["pasts"])

    def arrays(self) -> dict[str, NDArray[Any]]:
        return super().arrays() | self.concepts.arrays("concepts") | {"pasts": self.pasts}

    def trellis(self, words: Sequence[str], state: str) -> Trellis:
        tokens, number = self.vocabulary.tokens([words]), self.vocabulary.state(state)
        distinct, rows = np.unique(tokens.words, return_inverse=True)
        moves = np.array([self._moves(word, number) for word in distinct.tolist()])
        return Trellis(self._untied, moves, rows.astype(np.int32), self.permitted[tokens.shapes])

    @cached_property
    def graph(self) -> Graph:
        return _graph(self.pasts, self.labelling)

    @cached_property
    def _untied(self) -> Graph:
        """Each word has its own moves, so only those of real arcs are kept."""
        return self.graph._replace(ties=np.arange(len(self.graph.ties), dtype=np.int32))

    @cached_property
    def _moves(self) -> Callable[[int, int], Reals]:
        before = list(self.pasts.T)[: len(self.concepts.levels) - 3]

        def moves(word: int, state: int) -> Reals:
            context = [np.array(word), *_context(before, np.full(len(self.pasts), state))]
            return self.concepts.distribution(context).take(self.graph.ties)

        return lru_cache(_CACHED_WORDS)(moves)


def _context(before: list[Longs], states: Longs) -> list[Longs]:
    """The dialogue state tells more than any label but the last."""
    return [*before[:1], states, *before[1:]]


def _pasts(before: list[Longs], labelling: Labelling) -> Longs:
    """The trellis's states: each run of labels that training saw, the latest first.

    Any other run has the future of its longest known end, so decoding is exact at every order
    without a state for each of n_labels ** (m - 1) runs. The first is the start.
    """
    width = max(len(before), 1)
    runs = set(zip(*(column.tolist() for column in before), strict=True))
    runs |= {(label,) for label in range(labelling.size)}
    pasts = {(*run[:n], *[_ABSENT] * (width - n)) for run in runs for n in range(1, len(run) + 1)}
    start = (EDGE,) * width
    return np.array([start, *sorted(past for past in pasts - {start} if past[0] != EDGE)])


def _graph(pasts: Longs, labelling: Labelling) -> Graph:
    sources, labels = np.nonzero(labelling.legal()[pasts[:, 0]])
    runs = np.column_stack([labels, pasts[sources, :-1]])
    # Walk every arc's run down the tree of known runs, keeping the last state that it meets.
    targets = np.zeros(len(runs), np.int64)
    nodes = np.zeros(len(pasts) + len(runs), np.int64)
    lengths = (pasts != _ABSENT).sum(axis=1)
    for length, column in enumerate(np.concatenate([pasts, runs]).T, 1):
        _, nodes = np.unique(nodes * (labelling.size + 1) + column + 1, return_inverse=True)
        state_at = np.zeros(len(nodes), np.int64)
        state_at[nodes[: len(pasts)][lengths == length]] = np.flatnonzero(lengths == length)
        met = state_at[nodes[len(pasts) :]]
        targets = np.where(met > 0, met, targets)
    return Graph.of(sources, targets, sources * labelling.size + labels, pasts[:, 0])
