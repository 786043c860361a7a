"""Choose the reader for a live source's file or URL."""

from pathlib import Path

from askback.domain.live.file import FileReader
from askback.domain.live.query import Columns, Reader
from askback.domain.table.store import File, open_store


def open_reader(folder: Path, location: str, within: str | None, columns: Columns) -> Reader:
    store = open_store(folder, location, within)
    if isinstance(store, File) and not store.sqlite:
        return FileReader(store, columns)
    # Late, since SQLAlchemy is slow to import.
    from askback.domain.live.sql import SqlReader
    from askback.domain.live.sqlite import SqliteFile
    from askback.domain.table.database import Database

    if isinstance(store, File):
        return SqlReader(SqliteFile(store.path), within, columns)
    assert isinstance(store, Database)
    return SqlReader(store, within, columns)
