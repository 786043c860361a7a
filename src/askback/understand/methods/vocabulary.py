"""Words, dialogue states and the marks of lexical classes as numbers."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.ngram import Longs, histories
from askback.understand.methods.interface import Arrays, Utterance
from askback.understand.methods.labelling import EDGE, pack, unpack
from askback.understand.methods.lexical_classes import LexicalClasses, Members, is_class, marks

UNKNOWN_WORD, UNKNOWN_NUMBER, UNKNOWN_CLASS, N_RESERVED = range(1, 5)


class Tokens(NamedTuple):
    """Sentences end to end, each closed by the edge."""

    words: Longs
    shapes: Longs  # What each word would be if it were unknown.
    marks: Longs
    last_marks: Longs
    history: Longs  # (n_tokens, order - 1): the words before, the nearest first.

    def take(self, places: Any) -> "Tokens":
        return Tokens(*(column[places] for column in self))


class Vocabulary:
    def __init__(
        self, words: list[str], states: list[str], marked: list[str], members: Members, order: int
    ) -> None:
        self.classes, self.order = LexicalClasses(members), order
        self._words, self._marks = _numbered(words, N_RESERVED), _numbered(marked, 0)
        self._states = _numbered(states, 0)
        self.n_words, self.n_marks = N_RESERVED + len(words), len(marked)

    @classmethod
    def gather(
        cls, utterances: Sequence[Utterance], members: Members, order: int
    ) -> tuple[Self, Tokens]:
        """The vocabulary of a training set, and its tokens.

        A member that is said only once is left unmarked. It stands for the values that the lists
        will lack, which a model that had never met one would refuse.
        """
        classes, sentences = LexicalClasses(members), [one.words for one in utterances]
        found = [(words, classes.find(words)) for words in sentences]
        said = Counter(words[start:end] for words, matches in found for start, end, _ in matches)
        marked = [
            mark
            for words, matches in found
            for mark in marks(
                (m for m in matches if said[words[m.start : m.end]] > 1), len(words) + 1
            )
        ]
        known = sorted({word for words in sentences for word in words})
        states = sorted({one.state for one in utterances})
        vocabulary = cls(known, states, sorted({"", *marked}), classes.members, order)
        return vocabulary, vocabulary._tokens(sentences, marked)

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        return cls(*unpack(arrays["vocabulary"]))

    def arrays(self) -> dict[str, NDArray[Any]]:
        names = (list(self._words), list(self._states), list(self._marks))
        return {"vocabulary": pack([*names, self.classes.members, self.order])}

    def state(self, state: str) -> int:
        return self._states.get(state, -1)

    def tokens(self, sentences: Sequence[Sequence[str]]) -> Tokens:
        marked = (marks(self.classes.find(words), len(words) + 1) for words in sentences)
        return self._tokens(sentences, (mark for sentence in marked for mark in sentence))

    def _tokens(self, sentences: Sequence[Sequence[str]], marked: Iterable[str]) -> Tokens:
        known = {
            word: (self._words.get(word, shape := _shape(word)), shape)
            for word in {word for words in sentences for word in words}
        }
        pairs = [pair for words in sentences for pair in (*map(known.get, words), (EDGE, EDGE))]
        words, shapes = np.array(pairs, np.int64).reshape(-1, 2).T
        numbers = np.array([self._marks.get(mark, 0) for mark in marked], np.int64)
        history = np.array(histories(words, self.order - 1, EDGE), np.int64)
        last_marks = np.concatenate([numbers[-1:], numbers[:-1]])
        return Tokens(
            words, shapes, numbers, last_marks, history.reshape(self.order - 1, len(words)).T
        )


def with_unknowns(tokens: Tokens, counts: Any, n_words: int) -> tuple[Longs, Tokens]:
    """The tokens, then those of words said only once again as unknown; and the place of each.

    Rare words are the best guide to where new ones will turn up.
    """
    is_rare = np.bincount(tokens.words, counts, n_words) < 1.5
    rare = np.flatnonzero(is_rare[tokens.words])
    places = np.concatenate([np.arange(len(tokens.words)), rare])
    words = np.concatenate([tokens.words, tokens.shapes[rare]])
    return places, tokens.take(places)._replace(words=words)


def _shape(word: str) -> int:
    if is_class(word):
        return UNKNOWN_CLASS
    return UNKNOWN_NUMBER if any(map(str.isdigit, word)) else UNKNOWN_WORD


def _numbered(names: Iterable[str], first: int) -> dict[str, int]:
    return {name: number for number, name in enumerate(names, first)}
