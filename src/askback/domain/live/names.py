"""The lists of names in a live table: all that is kept from one turn to the next."""

import logging
import random
import threading
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from askback.domain.catalog import Entry, value_key
from askback.domain.live.query import Combinations, Reader
from askback.domain.table.grid import clean
from askback.domain.table.table import pause_after
from askback.errors import DataError

_log = logging.getLogger(__name__)


class Names:
    """Read once at the start, and then in the background: no turn waits for them."""

    def __init__(self, reader: Reader, columns: Sequence[str]) -> None:
        self._reader, self._columns = reader, columns
        self._lock = threading.Lock()
        self._entries: dict[str, Sequence[Entry]] = {}
        self.spellings: dict[str, dict[str, list[Any]]] = {}
        self._combinations: Combinations = Counter()
        started = time.monotonic()
        if columns:
            self._adopt(reader.combinations())
        self._rest(started)

    def entries(self, column: str) -> Sequence[Entry]:
        if self._columns and time.monotonic() >= self._due and self._lock.acquire(blocking=False):
            threading.Thread(target=self._refresh, daemon=True).start()
        return self._entries.get(column, ())

    def sample(
        self, count: int, seed: int, listed: Mapping[str, Sequence[str]]
    ) -> list[dict[str, str]]:
        """Goals from the rows, and from the domain file's values where the rows have none."""
        draw, goals = random.Random(seed), []
        held = sorted(self._combinations.items(), key=repr) or [((), count)]
        spelt = {
            name: {value_key(entry.value): entry.value for entry in entries}
            for name, entries in self._entries.items()
        }
        combinations, weights = zip(*held, strict=True)
        for cells in draw.choices(combinations, weights, k=min(count, sum(weights))):
            goal = {name: draw.choice(values) for name, values in listed.items() if not cells}
            for name, stored in zip(self._columns, cells, strict=False):
                if (cell := clean(stored)) is not None:
                    goal[name] = spelt[name][value_key(str(cell))]
            goals.append(goal)
        return goals

    def _refresh(self) -> None:
        started = time.monotonic()
        try:
            self._adopt(self._reader.combinations())
        except DataError as failure:
            _log.debug("Keeping the names that were read before: %s", failure)  # Searches warn.
        finally:
            self._rest(started)
            self._lock.release()

    def _rest(self, started: float) -> None:
        now = time.monotonic()
        self._due = now + pause_after(now - started)

    def _adopt(self, combinations: Combinations) -> None:
        entries, spellings = {}, {}
        for position, name in enumerate(self._columns):
            by_value: dict[str, Counter[Any]] = {}
            for cells, count in combinations.items():
                if (cell := clean(cells[position])) is not None:
                    by_value.setdefault(value_key(str(cell)), Counter())[cells[position]] += count
            spellings[name] = {key: list(counts) for key, counts in by_value.items()}
            fresh = tuple(_entry(counts) for _, counts in sorted(by_value.items()))
            former = self._entries.get(name, ())
            # Each booking changes a count; what was built on the names stays good all the same.
            same = [entry.value for entry in fresh] == [entry.value for entry in former]
            entries[name] = former if same else fresh
        self._entries, self.spellings, self._combinations = entries, spellings, combinations


def _entry(spellings: Counter[Any]) -> Entry:
    commonest = max(spellings, key=lambda cell: (spellings[cell], str(cell)))
    return Entry(str(clean(commonest)), float(spellings.total()))
