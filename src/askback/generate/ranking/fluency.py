"""An n-gram over words, which says how usual a wording is."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from askback.generate.ranking.features import Tokens, Window, windows
from askback.numerics.ngram import NGram, Reals


class Fluency:
    def __init__(self, words: Sequence[str], ngram: NGram) -> None:
        self._ids = {word: at for at, word in enumerate(words)}
        self._ngram = ngram

    @classmethod
    def fit(cls, wordings: Sequence[Tokens], weights: ArrayLike = 1.0, order: int = 3) -> Self:
        seen = [window for tokens in wordings for window in windows(tokens)]
        words = sorted({window[2] for window in seen})
        ids = _number(seen, {word: at for at, word in enumerate(words)})
        lengths = [len(tokens) + 1 for tokens in wordings]
        counts = np.repeat(np.broadcast_to(weights, len(wordings)), lengths)
        return cls(words, NGram.fit([ids[1], ids[0]][: order - 1], ids[2], counts, len(words) + 1))

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]]) -> Self:
        return cls(arrays["ranker_words"].tolist(), NGram.load(arrays, "ranker_ngram"))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return {"ranker_words": np.array(list(self._ids), str)} | self._ngram.arrays("ranker_ngram")

    def of_windows(self, wanted: Sequence[Window]) -> Reals:
        """The log probability of each window's last token."""
        ids = _number(wanted, self._ids)
        context = [ids[1], ids[0]][: len(self._ngram.levels) - 1]
        return np.log(self._ngram.probability(context, ids[2]))

    def of_wordings(self, wordings: Sequence[Tokens]) -> Reals:
        each = self.of_windows([window for tokens in wordings for window in windows(tokens)])
        owners = np.repeat(np.arange(len(wordings)), [len(tokens) + 1 for tokens in wordings])
        return np.bincount(owners, each, len(wordings)).astype(np.float64)


def _number(wanted: Sequence[Window], ids: Mapping[str, int]) -> NDArray[np.int64]:
    """(3, n_windows). An unknown word comes after all the known ones."""
    unknown = len(ids)
    flat = [ids.get(word, unknown) for window in wanted for word in window]
    return np.array(flat, np.int64).reshape(-1, 3).T
