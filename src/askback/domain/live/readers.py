"""Choose the reader for a live source's file or URL."""

import re
from collections import Counter
from pathlib import Path

from askback.domain.live.query import Columns, Combinations, Query, Reader
from askback.domain.live.sifting import Sieve
from askback.domain.source import Row
from askback.domain.table.store import open_store


def is_function(location: str) -> bool:
    return "://" not in location and re.search(r"\.py\s*(:.*)?$", location) is not None


def open_reader(folder: Path, location: str, within: str | None, columns: Columns) -> Reader:
    return FileReader(open_store(folder, location, within), columns)


class FileReader:
    label = "the table"

    def __init__(self, store, columns: Columns) -> None:  # type: ignore[no-untyped-def]
        self._store, self._columns = store, columns

    def check(self) -> None:
        self._store.read(self._columns.wanted)

    def rows(self, query: Query, seconds: float) -> list[Row]:
        cells = self._store.read(self._columns.wanted).columns
        sieve = Sieve(self._columns, query)
        sieve.add(dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True))
        return sieve.rows()

    def combinations(self) -> Combinations:
        return Counter(zip(*self._store.read(self._columns.listed).columns.values(), strict=True))
