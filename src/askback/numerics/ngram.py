"""A smoothed distribution of an integer symbol given a context, from counts that may be fractions.

A context is a list of columns, the most telling first: say the concept, the last word, and the
word before that. Each length of context is interpolated with the one a column shorter, down to the
uniform distribution. The smoothing is Kneser-Ney's with a power-law discount: a count c is worth
t = min(c, c ** discount) sightings to the shorter context, and gives up `discount * t`.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Longs: TypeAlias = NDArray[np.int64]
Reals: TypeAlias = NDArray[np.float64]

_RADIX = 1 << 32  # Above any 32-bit value in a column.
_LAST = np.iinfo(np.int64).max  # Ends each list of keys, and stands for all that are not in it.


class _Level(NamedTuple):
    contexts: Longs  # Sorted: the shorter context's place * _RADIX + this column's value.
    backoffs: Reals  # What each context leaves to the shorter one.
    events: Longs  # Sorted: the context's place * size + the symbol.
    shares: Reals  # What each event keeps.


class NGram(NamedTuple):
    size: int  # Symbols run from 0 to size - 1.
    levels: tuple[_Level, ...]  # By length of context, from none.

    @classmethod
    def fit(
        cls,
        context: Sequence[ArrayLike],
        symbols: ArrayLike,
        counts: ArrayLike,
        size: int,
        discount: float = 0.7,
        strength: float = 0.0,
    ) -> Self:
        """Each column, like `symbols` and `counts`, has an entry for each observation.

        `strength` is a count that every context adds to its backoff. With neither that nor a
        discount, a context that was seen gets its relative frequencies.
        """
        symbols = np.asarray(symbols, np.int64)
        counts = np.broadcast_to(np.asarray(counts, np.float64), symbols.shape)
        if not 0 <= discount < 1 or strength < 0 or not (counts >= 0).all():
            raise ValueError("the discount must be in [0, 1), and no count or strength negative")
        if ((symbols < 0) | (symbols >= size)).any():
            raise ValueError(f"symbols must be from 0 to {size - 1}")
        seen = counts > 0
        symbols, counts = symbols[seen], counts[seen]
        places = np.zeros(len(symbols), np.int64)
        keys = [np.zeros(1, np.int64)]
        for column in context:
            values = np.asarray(column, np.int64)[seen]
            distinct, places = np.unique(places * _RADIX + values, return_inverse=True)
            keys.append(distinct)
        levels = []
        for contexts in reversed(keys):
            events, merged = np.unique(places * size + symbols, return_inverse=True)
            counts = np.bincount(merged, counts, len(events))
            places, symbols = np.divmod(events, size)
            sightings = np.minimum(counts, counts**discount)
            totals = np.bincount(places, counts, len(contexts) + 1)
            # A context seen a hundredth of a time has a hundredth of the say of one seen once.
            added = strength + np.maximum(1 - totals, 0) * (discount > 0)
            given_up = discount * np.bincount(places, sightings, len(totals)) + added
            totals = totals + added
            backoffs = np.divide(given_up, totals, out=np.ones(len(totals)), where=totals > 0)
            shares = np.append((counts - discount * sightings) / totals[places], 0.0)
            levels.append(
                _Level(np.append(contexts, _LAST), backoffs, np.append(events, _LAST), shares)
            )
            places, counts = (contexts[places] + _RADIX // 2) // _RADIX, sightings
        return cls(size, tuple(reversed(levels)))

    @classmethod
    def load(cls, arrays: Mapping[str, NDArray[Any]], owner: str) -> Self:
        size, n_levels = arrays[f"{owner}_shape"].tolist()
        levels = (
            _Level(*(arrays[f"{owner}_{length}_{name}"] for name in _Level._fields))
            for length in range(n_levels)
        )
        return cls(size, tuple(levels))

    def arrays(self, owner: str) -> dict[str, NDArray[Any]]:
        return {f"{owner}_shape": np.array([self.size, len(self.levels)])} | {
            f"{owner}_{length}_{name}": array
            for length, level in enumerate(self.levels)
            for name, array in level._asdict().items()
        }

    def probability(self, context: Sequence[ArrayLike], symbols: ArrayLike) -> Reals:
        """The columns and symbols broadcast together. The last columns may be left out."""
        symbols = np.asarray(symbols, np.int64)
        result: Reals = np.full(symbols.shape, 1 / self.size)
        for level, places in zip(self.levels, self._places(context), strict=False):
            kept = level.shares[_find(level.events, places * self.size + symbols)]
            result = kept + level.backoffs[places] * result
        return result

    def distribution(self, context: Sequence[ArrayLike]) -> Reals:
        """The probability of every symbol, along a last axis added to the columns' shape."""
        result: Reals = np.full(self.size, 1 / self.size)
        for level, places in zip(self.levels, self._places(context), strict=False):
            result = np.multiply(result, level.backoffs[places][..., None], order="C")
            firsts = level.events.searchsorted(places.ravel() * self.size)
            lengths = level.events.searchsorted((places.ravel() + 1) * self.size) - firsts
            rows = np.repeat(np.arange(len(firsts)), lengths)
            events = np.arange(len(rows)) + (firsts + lengths - lengths.cumsum())[rows]
            symbols = level.events[events] % self.size
            result.reshape(-1, self.size)[rows, symbols] += level.shares[events]
        return result

    def seen(self, length: int) -> tuple[list[Longs], Longs]:
        """The columns and symbols of the events that were counted, with contexts of this length."""
        places, symbols = np.divmod(self.levels[length].events[:-1], self.size)
        context: list[Longs] = []
        for level in self.levels[length:0:-1]:
            places, values = np.divmod(level.contexts[places] + _RADIX // 2, _RADIX)
            context.insert(0, values - _RADIX // 2)
        return context, symbols

    def backoff(self, context: Sequence[ArrayLike]) -> Reals:
        """What each context leaves to the one a column shorter: all, if the model lacks it."""
        if len(context) >= len(self.levels):
            return np.ones(np.shape(context[0]))
        return self.levels[len(context)].backoffs[self._places(context)[-1]]

    def _places(self, context: Sequence[ArrayLike]) -> list[Longs]:
        places = [np.zeros((), np.int64)]
        for level, column in zip(self.levels[1 : len(context) + 1], context, strict=True):
            places.append(_find(level.contexts, places[-1] * _RADIX + np.asarray(column, np.int64)))
        return places


def histories(symbols: Longs, length: int, edge: int) -> list[Longs]:
    """Columns of the symbols 1 to `length` places back, in sequences that each end with `edge`.

    Before the start of a sequence there is only `edge`.
    """
    columns: list[Longs] = []
    for back in range(1, length + 1):
        column = np.concatenate([np.full(back, edge), symbols])[: len(symbols)]
        columns.append(np.where(columns[-1] == edge, edge, column) if columns else column)
    return columns


def _find(keys: Longs, wanted: Longs) -> Longs:
    places = keys.searchsorted(wanted)
    return np.where(keys[places] == wanted, places, len(keys) - 1)
