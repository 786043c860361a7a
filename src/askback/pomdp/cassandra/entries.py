"""A table as a file gives it: entries with wildcards, of which the last to match a cell wins.

Only nonzero entries are ever expanded, so `T: * : * : * 0` costs no more than any other line.
"""

import math
from array import array
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from askback.errors import ModelError
from askback.numerics.kernel import Doubles
from askback.pomdp.checks import MOST_ENTRIES

ANY = -1
CHUNK = 2**19  # Cells that are looked up at once.
Indices: TypeAlias = NDArray[np.integer[Any]]


class Entries:
    def __init__(self, *shape: int, expands: bool) -> None:
        self.shape = shape
        self._expands = expands
        self._size = 0
        self._places, self._lines, self._values = array("i"), array("i"), array("d")
        self.add([ANY] * len(shape), 0, line=0)

    def add(self, place: Sequence[int], value: float, line: int) -> None:
        if value and self._expands and ANY in place:
            self._size += math.prod(n for n, at in zip(self.shape, place, strict=True) if at == ANY)
        elif line:
            self._size += 1
        if self._size > MOST_ENTRIES:
            raise ModelError(
                f"this takes the table to {self._size:,} entries; the limit is {MOST_ENTRIES:,}"
            )
        self._places.extend(place)
        self._values.append(value)
        self._lines.append(line)

    def first_line_using(self, axis: int) -> int | None:
        """None if no entry tells the axis's values apart."""
        using = np.flatnonzero(self._table[:, axis] != ANY)
        return self._lines[using[0]] if len(using) else None

    def last_line_of(self, action: int, state: int) -> int:
        """0 if no entry touches the row."""
        pairs = self._table[:, :2]
        touching = ((pairs == ANY) | (pairs == (action, state))).all(axis=1)
        return self._lines[int(np.flatnonzero(touching)[-1])]

    def at(self, *cells: Indices) -> Doubles:
        """The value of each cell, given an index array for each axis that any entry uses."""
        latest = np.zeros(len(cells[0]), np.intp)
        for axes, keys, entries in self._patterns:
            wanted = sum(cells[axis].astype(np.int64) * self._strides[axis] for axis in axes)
            found = np.searchsorted(keys, wanted, side="right") - 1
            latest = np.maximum(latest, np.where(keys[found] == wanted, entries[found], 0))
        return np.frombuffer(self._values)[latest]

    def matrix(self) -> csr_array:
        """Of a table with three axes; the first two make the row."""
        nonzero, parts = np.frombuffer(self._values) != 0, []
        for axes, keys, entries in self._patterns:
            cells = keys[nonzero[entries]]
            for axis in {0, 1, 2} - set(axes):
                cells = np.add.outer(cells, np.arange(self.shape[axis]) * self._strides[axis])
            parts.append(cells.ravel())
        cells = np.sort(np.concatenate(parts))
        cells = cells[np.diff(cells, prepend=-1) > 0]
        values = np.empty(len(cells))
        for first in range(0, len(cells), CHUNK):
            chunk = slice(first, first + CHUNK)
            values[chunk] = self.at(*np.unravel_index(cells[chunk], self.shape))
        height, width = self.shape[0] * self.shape[1], self.shape[2]
        starts = np.searchsorted(cells, np.arange(height + 1) * width).astype(np.int32)
        return csr_array((values, (cells % width).astype(np.int32), starts), shape=(height, width))

    @cached_property
    def _table(self) -> Indices:
        return np.frombuffer(self._places, np.intc).reshape(-1, len(self.shape))

    @cached_property
    def _strides(self) -> Indices:
        return np.array([math.prod(self.shape[n + 1 :]) for n in range(len(self.shape))], np.int64)

    @cached_property
    def _patterns(self) -> list[tuple[list[int], Indices, Indices]]:
        """For each choice of axes without a wildcard: sorted keys, and the last entry of each."""
        kinds = np.packbits(self._table != ANY, axis=1)[:, 0]
        patterns: list[tuple[list[int], Indices, Indices]] = []
        for kind in np.unique(kinds):
            entries = np.flatnonzero(kinds == kind)[::-1]
            axes = np.flatnonzero(self._table[entries[0]] != ANY).tolist()
            keys = self._table[entries][:, axes] @ self._strides[axes]
            keys, firsts = np.unique(keys, return_index=True)
            patterns.append((axes, keys, entries[firsts]))
        return patterns
