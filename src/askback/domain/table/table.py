"""A table as a source, kept up to date with its file or database."""

import logging
import random
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime

from askback.domain.catalog import Entry
from askback.domain.model import UNLISTED, SlotType
from askback.domain.source import Found
from askback.domain.table.grid import Grid, Store
from askback.domain.table.index import Index
from askback.errors import DataError

PAUSE = 2.0  # Seconds between readings of a database, and that a doubtful file must lie still.
_QUICK = 0.25  # A reading that takes longer than this is not done during a caller's turn.
_REST = 10  # The pause after a slow reading of a database, as a multiple of its time.

_log = logging.getLogger(__name__)


class Table:
    """Reads only the named columns, so that no other can reach a caller."""

    def __init__(
        self,
        store: Store,
        key: str,
        slots: Mapping[str, SlotType],
        others: Sequence[str] = (),
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._store, self._key, self._slots, self._clock = store, key, slots, clock
        self._wanted = list(dict.fromkeys((key, *slots, *others)))
        self._lock = threading.Lock()
        self._held: tuple[object, Grid, float] | None = None  # A reading that may be half written.
        self._failure = ""
        self._version_tried: object = None
        self._retry = 0.0
        started, self._version = clock(), store.version()
        self._index = Index(store.read(self._wanted), key, slots)
        self._schedule(started, polling=self._version is None)

    @property
    def warnings(self) -> list[str]:
        grid = self._index.grid
        if not len(grid):
            return [f"{grid.label} has no rows, so callers will find nothing."]
        if unnamed := len(grid) - len(self._index.named):
            first = grid.where(grid.columns[self._key].index(None))
            return [f"{first}: a row with no {self._key} is never offered ({unnamed} in all)."]
        return []

    def search(self, constraints: Mapping[str, str], now: datetime) -> Found:
        return self._current().search(constraints)

    def entries(self, slot: str) -> Sequence[Entry]:
        return self._current().columns[slot].entries

    def sample(self, count: int, seed: int) -> list[dict[str, str]]:
        index = self._current()
        chosen = random.Random(seed).sample(range(len(index.named)), min(count, len(index.named)))
        listed = [slot for slot, kind in self._slots.items() if kind not in UNLISTED]
        rows = (index.row(int(index.named[position])) for position in chosen)
        return [{slot: row[slot] for slot in listed if slot in row} for row in rows]

    def _current(self) -> Index:
        if self._clock() >= self._due:
            version = self._store.version()
            if (version is None or version != self._version) and self._lock.acquire(blocking=False):
                if self._slow:
                    threading.Thread(target=self._refresh, args=[version], daemon=True).start()
                else:
                    self._refresh(version)
        return self._index

    def _refresh(self, version: object) -> None:
        """Take up the new rows or, if they cannot be trusted, keep the old. Frees the lock."""
        try:
            if self._held is None or self._held[0] != version:
                self._read(version)
            elif self._clock() >= self._held[2]:
                self._adopt(version, self._held[1])
        except DataError as failure:
            if str(failure) != self._failure:
                _log.warning("Keeping the rows that were read before: %s", failure)
            self._failure, self._held = str(failure), None
        finally:
            self._lock.release()

    def _read(self, version: object) -> None:
        started, self._held = self._clock(), None
        # The fault may pass with no change to the file, as a lock does: try again, but later.
        if version == self._version_tried and version is not None and started < self._retry:
            return
        self._version_tried, self._retry = version, started + PAUSE
        try:
            grid = self._store.read(self._wanted)
            if self._store.version() != version:
                return
            shorter = len(grid) < len(self._index.grid)
            if grid.table is None and (shorter or grid.unfinished):
                self._held = version, grid, started + PAUSE
            else:
                self._adopt(version, grid)
        finally:
            self._schedule(started, polling=version is None)

    def _adopt(self, version: object, grid: Grid) -> None:
        if grid.columns != self._index.grid.columns:
            index = Index(grid, self._key, self._slots)
            for name, column in index.columns.items():
                # Whatever was built on a column's entries stays good if they are the same.
                if column.entries == (former := self._index.columns[name].entries):
                    column.entries = former
            self._index = index
        self._version, self._held, self._failure = version, None, ""

    def _schedule(self, started: float, polling: bool) -> None:
        now = self._clock()
        self._slow = now - started > _QUICK
        self._due = now + max(PAUSE, _REST * (now - started)) if polling else now
