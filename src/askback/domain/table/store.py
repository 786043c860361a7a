"""Choose the reader for a table's file or URL."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from askback.domain.table.delimited import read_delimited
from askback.domain.table.grid import Grid, Keep, Store
from askback.domain.table.records import read_records
from askback.domain.table.sqlite import read_sqlite
from askback.domain.table.url import expand, is_url, sqlite_file
from askback.errors import DataError

_JSON = {".json", ".jsonl", ".ndjson"}
_SQLITE = {".db", ".sqlite", ".sqlite3"}
_UNREAD = {".xlsx", ".xls", ".xlsm", ".ods", ".numbers", ".parquet", ".pdf", ".gz", ".xml"}


def open_store(folder: Path, location: str, within: str | None) -> Store:
    """`within` names a database's table, or a JSON file's list."""
    if is_url(location):
        url = expand(location)
        if (named := sqlite_file(url)) is None:
            from askback.domain.table.database import Database

            return Database(url, within)
        location = named
    path = folder / Path(location).expanduser()
    if path.suffix.lower() in _UNREAD:
        raise DataError(f"{path} is not CSV, JSON or SQLite; save or export it as CSV UTF-8")
    try:
        with path.open("rb") as file:
            sqlite = file.read(16) == b"SQLite format 3\0" or path.suffix.lower() in _SQLITE
    except OSError as failure:
        raise DataError(f"cannot read {path}: {failure.strerror}") from None
    return File(path, within, sqlite)


@dataclass(frozen=True)
class File:
    path: Path
    within: str | None
    sqlite: bool

    def read(self, wanted: Sequence[str] | None, keep: Keep | None = None) -> Grid:
        """`keep` is for a text file: SQLite can be asked for just some rows."""
        if self.sqlite:
            return read_sqlite(self.path, self.within, wanted)
        if self.path.suffix.lower() in _JSON:
            return read_records(self.path, self.within, wanted, keep)
        if self.within is not None:
            raise DataError(f"{self.path} holds one table; do not name one ({self.within!r})")
        return read_delimited(self.path, wanted, keep)

    def version(self) -> object:
        # SQLite may commit to its write-ahead log, and leave the main file as it was.
        return _stamp(str(self.path)), self.sqlite and _stamp(f"{self.path}-wal")


def _stamp(path: str) -> tuple[int, ...]:
    try:
        status = os.stat(path)  # noqa: PTH116 (on every turn, so no Path is made)
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
