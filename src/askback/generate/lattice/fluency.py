"""The n-gram that judges how well a wording reads, whatever it means (Young eq. 79)."""

from collections.abc import Iterable, Sequence

import numpy as np

from askback.generate.lattice.meaning import Token, Wording
from askback.numerics.ngram import Longs, NGram, Reals, histories

EDGE = 0  # The symbol before and after a wording.
_HISTORY = 2


class Vocabulary:
    def __init__(self, wordings: Iterable[Wording]) -> None:
        self.tokens = [Token(""), *sorted({token for wording in wordings for token in wording})]
        self._symbols = {token: symbol for symbol, token in enumerate(self.tokens)}

    def encode(self, wordings: Iterable[Wording]) -> Longs:
        """The wordings end to end, each closed by EDGE."""
        closed = (token for wording in wordings for token in (*wording, Token("")))
        return np.array([self._symbols[token] for token in closed], np.int64)


class Fluency:
    def __init__(self, vocabulary: Vocabulary, wordings: Sequence[Wording]) -> None:
        self._vocabulary = vocabulary
        symbols = vocabulary.encode(wordings)
        context = histories(symbols, _HISTORY, EDGE)
        self._ngram = NGram.fit(context, symbols, 1.0, len(vocabulary.tokens))

    def following(self, history: Sequence[Longs]) -> Reals:
        """The log probability of every symbol after each history, whose latest word is first."""
        return np.log(self._ngram.distribution(history[:_HISTORY]))

    def per_word(self, wordings: Sequence[Wording]) -> Reals:
        """The mean log probability of each wording's words."""
        symbols = self._vocabulary.encode(wordings)
        scores = np.log(self._ngram.probability(histories(symbols, _HISTORY, EDGE), symbols))
        lengths = np.array([len(wording) + 1 for wording in wordings])
        means: Reals = np.add.reduceat(scores, lengths.cumsum() - lengths) / lengths
        return means
