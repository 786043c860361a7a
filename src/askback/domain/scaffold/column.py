"""One column of a table: the clues in its name, and how its cells look."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from askback.domain.catalog import value_key
from askback.domain.table.grid import Cell
from askback.domain.words import split_name
from askback.language.columns import clues
from askback.language.tokens import fold

_SAMPLE = 2000  # Distinct values that stand for a column's look.
_TICKS = {"0", "1", "x"}
_WORDY = re.compile(r"[^\W\d_]{2}[^\d]*$|.*\b[^\W\d_]{3,}\b")


class Column:
    def __init__(self, name: str, cells: Sequence[Cell]) -> None:
        self.name = name
        self.clues = clues_in(name)
        counts = Counter(cells)
        self.filled = len(cells) - counts.pop(None, 0)
        self.values = list(dict.fromkeys(value_key(str(cell)) for cell in counts))
        self.spread = len(self.values) / max(self.filled, 1)
        self._sample = self.values[:: len(self.values) // _SAMPLE + 1]
        self.length = self.mean(lambda value: len(value.split()))
        self.yes_no = (_TICKS | clues()["yes_no"]).issuperset(self.values)
        self.wordy = not self.yes_no and self.mean(_is_wordy) > 0.7

    def mean(self, measure: Callable[[str], float]) -> float:
        return sum(map(measure, self._sample)) / max(len(self._sample), 1)

    def has(self, *clues: str) -> bool:
        return not self.clues.isdisjoint(clues)

    def all_read_as(self, read: Callable[[str], object]) -> bool:
        return all(read(value) is not None for value in self.values)

    def named_just(self, clue: str) -> bool:
        return fold("".join(split_name(self.name))) in clues()[clue]


def clues_in(name: str) -> set[str]:
    words = [fold(word).rstrip("0123456789") for word in split_name(name)]
    forms = {*words, *map("".join, pairwise(words))}
    return {clue for clue, known in clues().items() if forms & known}


def _is_wordy(value: str) -> bool:
    """A word or name, not a code or an amount such as `51 minutes`."""
    return bool(_WORDY.match(value[:200])) and not re.match(r"\W?\d[\d.,]* ?\w*$", value)
