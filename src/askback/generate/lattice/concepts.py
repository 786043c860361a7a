"""The concept model P(W|C) of Young eq. 77, learned from example sentences.

A wording is a chain of concepts. One n-gram picks the concept to state next; others pick each word
from the words before it, the concept that it leads up to, and the one last stated. They back off
from the whole meaning to those two concepts, and so can word a combination that no example has.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from askback.generate.lattice.fluency import EDGE, Vocabulary
from askback.generate.lattice.meaning import Example, Meaning
from askback.numerics.ngram import Longs, NGram, Reals, histories

HISTORY = 4
END = ""  # The concept before the first and after the last.
_DISCOUNT = 0.7


class Stretch(NamedTuple):
    """The words between two concepts."""

    stated: str
    coming: str
    left: tuple[str, ...]  # The concepts still to come after `coming`.


class ConceptModel:
    def __init__(self, vocabulary: Vocabulary, examples: Sequence[Example]) -> None:
        """Every example must state exactly the concepts of its meaning."""
        self.vocabulary = vocabulary
        self._numbers: dict[Hashable, int] = {}
        settings, steps, choices = [], [], []
        for meaning, wording in examples:
            ends = [(at, token.concept) for at, token in enumerate(wording) if token.concept]
            stated, start, left = END, -1, meaning.concepts
            for end, coming in [*ends, (len(wording), END)]:
                steps.append(self._learn(_step(meaning, stated, left)))
                choices += self._learn([coming])
                left = without(left, coming)
                setting = self._learn(_setting(meaning, Stretch(stated, coming, left)))
                settings += [setting] * (end - start)
                stated, start = coming, end
        self._order = NGram.fit(list(np.array(steps).T), choices, 1.0, len(self._numbers))
        symbols = vocabulary.encode(example.wording for example in examples)
        self._words = [
            NGram.fit(context, symbols, 1.0, len(vocabulary.tokens), _DISCOUNT)
            for context in _contexts(histories(symbols, HISTORY, EDGE), np.array(settings))
        ]
        self._stating = np.array([self._numbers.get(t.concept, -2) for t in vocabulary.tokens])
        self._plain = np.array([not token.concept for token in vocabulary.tokens])
        self._plain[EDGE] = False

    def stretches(
        self, meaning: Meaning, stated: str, left: tuple[str, ...]
    ) -> list[tuple[Stretch, float]]:
        """Each way to go on once a concept is stated, with its log probability."""
        if not left:
            return [(Stretch(stated, END, ()), 0.0)]
        options = sorted(set(left) & self._numbers.keys())
        chances = self._order.probability(
            self._known(_step(meaning, stated, left)), self._known(options)
        )
        return [
            (Stretch(stated, coming, without(left, coming)), float(np.log(chance / chances.sum())))
            for coming, chance in zip(options, chances, strict=True)
        ]

    def setting(self, meaning: Meaning, stretch: Stretch) -> list[int]:
        """A row for `following`."""
        return self._known(_setting(meaning, stretch))

    def following(self, history: Sequence[Longs], settings: Longs) -> Reals:
        """The log probability of every symbol. Only the coming concept can be stated."""
        contexts = _contexts(history, settings)
        chances = sum(
            ngram.distribution(context)
            for ngram, context in zip(self._words, contexts, strict=True)
        )
        allowed = self._plain | (self._stating == settings[:, :1])
        allowed[:, EDGE] = settings[:, 0] == self._numbers[END]
        return np.where(allowed, np.log(chances / len(contexts)), -np.inf)

    def _learn(self, things: Sequence[Hashable]) -> list[int]:
        return [self._numbers.setdefault(thing, len(self._numbers)) for thing in things]

    def _known(self, things: Sequence[Hashable]) -> list[int]:
        return [self._numbers.get(thing, -1) for thing in things]


def without(concepts: tuple[str, ...], concept: str) -> tuple[str, ...]:
    if concept not in concepts:
        return concepts
    at = concepts.index(concept)
    return concepts[:at] + concepts[at + 1 :]


def _step(meaning: Meaning, stated: str, left: tuple[str, ...]) -> list[Hashable]:
    return [stated, meaning.act, left, meaning]


def _setting(meaning: Meaning, stretch: Stretch) -> list[Hashable]:
    act = meaning.act
    return [stretch.coming, stretch.stated, act, (act, meaning.detail), stretch.left, meaning]


def _contexts(history: Sequence[Longs], settings: Longs) -> list[list[Longs]]:
    """Two orders of backing off: one holds on to the words longest, the other to the meaning."""
    coming, stated, act, detail, left, meaning = settings.T
    first, second, third, fourth = history
    return [
        [first, coming, second, stated, third, detail, fourth, left, meaning],
        [first, act, coming, detail, stated, second, left, third, meaning, fourth],
    ]
