"""A SQLite file as a database that live sources can query."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from sqlalchemy.exc import DBAPIError

from askback.domain.live.sifting import letters_of
from askback.domain.table.database import SLOWEST
from askback.domain.table.sqlite import connect
from askback.errors import DataError

_STEPS = 10_000  # Of a statement, between looks at the clock.


class SqliteFile:
    def __init__(self, path: Path) -> None:
        self.label = str(path)
        self._engine = sql.create_engine(
            "sqlite://", creator=lambda: connect(path), poolclass=sql.NullPool, hide_parameters=True
        )

    @contextmanager
    def connected(self, seconds: float = SLOWEST) -> Iterator[sql.Connection]:
        end = time.monotonic() + seconds
        try:
            with self._engine.connect() as connection:
                driver = connection.connection.driver_connection
                assert driver is not None
                driver.execute(f"PRAGMA busy_timeout = {round(seconds * 1000)}")
                driver.set_progress_handler(lambda: time.monotonic() > end, _STEPS)
                driver.create_function("letters_of", 1, lambda name: letters_of(str(name or "")))
                yield connection
        except DBAPIError as failure:
            cause = failure.orig
            raise DataError(f"cannot read the SQLite database {self.label}: {cause}") from None
