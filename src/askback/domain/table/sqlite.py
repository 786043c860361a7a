"""SQLite files, opened read-only."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from askback.domain.table.grid import Grid, choose_table, gather, locate, name_columns
from askback.errors import DataError

_TABLES = """SELECT name FROM sqlite_master
    WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!' ORDER BY name"""


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, timeout=2)


def read_sqlite(path: Path, within: str | None, wanted: Sequence[str] | None) -> Grid:
    try:
        with closing(connect(path)) as database:
            name = choose_table(str(path), [row[0] for row in database.execute(_TABLES)], within)
            label, quoted = f"{path}, table {name}", name.replace('"', '""')
            # With every column selected, no index can change the order of the rows.
            rows = database.execute(f'SELECT * FROM "{quoted}"')
            header = name_columns(column[0] for column in rows.description)
            return Grid(label, gather(label, locate(label, header, wanted), rows), table=name)
    except sqlite3.Error as failure:
        raise DataError(f"cannot read the SQLite database {path}: {failure}") from None
