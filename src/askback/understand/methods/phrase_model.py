"""The probabilities of the concept grammar: of each node's choices, and of each phrase's words."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from askback.numerics.ngram import NGram
from askback.understand.methods.evidence import Numbers
from askback.understand.methods.productions import START, Productions, Role

EDGE = 0  # The word before a phrase's first, and after its last.
_DISCOUNT, _STRENGTH = 0.7, 0.5


class Counts(NamedTuple):
    choices: Numbers  # Rows of rule, state and count.
    words: Numbers  # Rows of phrase, state, the word before, the word and count.

    @staticmethod
    def joined(parts: Sequence["Counts"]) -> "Counts":
        return Counts(*map(np.concatenate, zip(*parts, strict=True)))


class Ngrams(NamedTuple):
    choices: NGram
    by_name: NGram  # Words, shared among the concepts that end alike: "to" before a destination.
    by_node: NGram  # Words, shared within a node: "not" before whatever is denied.


class Contexts:
    """What each rule and phrase is conditioned on, as columns of numbers."""

    def __init__(self, productions: Productions) -> None:
        phrases, choices = productions.phrases, productions.choices
        self._parents = productions.whole.rules[:, 0]
        self._first_choice = len(self._parents) - len(choices)
        self._node, self._after, self._child = (_numbers(c[at] for c in choices) for at in range(3))
        # A tail tells of the value before it, as a lead does of the one after.
        about = [p.after.path if p.role == Role.END else p.path for p in phrases]
        pairs = list(zip([phrase.role for phrase in phrases], about, strict=True))
        self.roles = np.array([phrase.role for phrase in phrases])
        self._kinds = _numbers(pairs)
        firsts = np.unique(self._kinds, return_index=True)[1]
        self._groups = [
            _numbers((role, path[-1:]) for role, path in pairs)[firsts],
            _numbers((role, path if role == Role.VALUE else path[:-1]) for role, path in pairs)[
                firsts
            ],
        ]
        self._is_value = (self.roles == Role.VALUE)[firsts]
        self._elders = _numbers(phrase.after for phrase in phrases)
        self._opens = np.array([p.after == START and p.role != Role.VALUE for p in phrases])

    def fit(self, counts: Counts, n_words: int) -> Ngrams:
        rules, states = counts.choices[:, :2].T.astype(np.int64)
        chosen = rules >= self._first_choice
        rules, states = rules[chosen] - self._first_choice, states[chosen]
        choices = NGram.fit(
            [self._node[rules], self._after[rules], states],
            self._child[rules],
            counts.choices[chosen, 2],
            self._child.max() + 1,
            _DISCOUNT,
            _STRENGTH,
        )
        phrases, states, before, words = counts.words[:, :4].T.astype(np.int64)
        kinds = self._kinds[phrases]
        elders = np.where(before == EDGE, self._elder(phrases, states), 0)
        by_name, by_node = (
            NGram.fit(
                [self._is_value[kinds], groups[kinds], before, kinds, elders],
                words,
                counts.words[:, 4],
                n_words,
                _DISCOUNT,
                _STRENGTH,
            )
            for groups in self._groups
        )
        return Ngrams(choices, by_name, by_node)

    def chances(self, ngrams: Ngrams, state: int) -> Numbers:
        """Of every rule, given its parent."""
        chosen = ngrams.choices.probability([self._node, self._after, state], self._child)
        chances = np.concatenate([np.ones(self._first_choice), chosen])
        return np.asarray(chances / np.bincount(self._parents, chances)[self._parents])

    def first(self, ngrams: Ngrams, phrases: Numbers, state: int, words: Numbers) -> Numbers:
        """(n_phrases, n_words): the chance that each word begins each phrase."""
        elders = self._elder(phrases, state)[:, None]
        return self._mixed(ngrams, self._kinds[phrases][:, None], EDGE, words, elders)

    def later(self, ngrams: Ngrams, phrases: Numbers, before: Numbers, words: Numbers) -> Numbers:
        """(n_phrases, n_words): the chance of each word after the one before it."""
        kinds, places = np.unique(self._kinds[phrases], return_inverse=True)
        return np.asarray(self._mixed(ngrams, kinds[:, None], before, words)[places])

    def _mixed(
        self, ngrams: Ngrams, kinds: Numbers, before: Numbers | int, words: Numbers, *more: Numbers
    ) -> Numbers:
        by_name, by_node = (
            ngram.probability([self._is_value[kinds], groups[kinds], before, kinds, *more], words)
            for ngram, groups in zip(ngrams[1:], self._groups, strict=True)
        )
        return (by_name + by_node) / 2

    def _elder(self, phrases: Numbers, states: Numbers | int) -> Numbers:
        """What came before a phrase: a concept or, as a sentence opens, the dialogue state."""
        return np.where(self._opens[phrases], -1 - states, self._elders[phrases])


def _numbers(keys: Iterable[Hashable]) -> Numbers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
