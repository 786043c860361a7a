"""PostgreSQL, through a few connections that are made again after the database restarts."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
from psycopg.conninfo import conninfo_to_dict

from askback.domain.table.url import masked, scrub
from askback.serve.store.database import TIMEOUT, StoreError

MAX_CONNECTIONS = 10

_T = TypeVar("_T")
_Connection = psycopg.Connection[Any]
_SCHEMA_LOCK = int.from_bytes(b"askback")
# So that a machine that vanishes is noticed in seconds. The URL may say otherwise.
_DEFAULTS = {
    "application_name": "askback",
    "client_encoding": "utf8",
    "connect_timeout": TIMEOUT,
    "keepalives_idle": TIMEOUT,
    "keepalives_interval": 1,
    "tcp_user_timeout": 2000 * TIMEOUT,
}


class Postgres:
    clock = "CAST(extract(epoch FROM clock_timestamp()) AS DOUBLE PRECISION)"

    def __init__(self, url: str) -> None:
        self.name, self._url = masked(url), url
        self._idle: deque[_Connection] = deque()
        self._places = threading.Semaphore(MAX_CONNECTIONS)

    def read(self, statement: str, *values: object) -> list[Any]:
        return self._using(lambda link: link.execute(_marked(statement), values).fetchall())

    def write(self, statement: str, *values: object) -> int:
        return self._using(lambda link: link.execute(_marked(statement), values).rowcount)

    def create(self, statements: Sequence[str]) -> None:
        def create(connection: _Connection) -> None:
            with connection.transaction():
                connection.execute("SELECT pg_advisory_xact_lock(%s)", [_SCHEMA_LOCK])
                for statement in statements:
                    connection.execute(statement)

        self._using(create)

    def scrub(self) -> None:
        """The database's own vacuum does this."""

    def close(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    def _using(self, work: Callable[[_Connection], _T]) -> _T:
        if not self._places.acquire(timeout=TIMEOUT):
            raise self._failure(f"no answer within {TIMEOUT} s")
        try:
            if (connection := self._take()) is not None:
                try:
                    return self._lend(connection, work)
                except psycopg.Error:
                    if not connection.closed:
                        raise
                    self.close()  # After a restart, the others are dead too.
            return self._lend(self._connect(), work)
        except psycopg.Error as error:
            raise self._failure(error.diag.message_primary or str(error)) from None
        finally:
            self._places.release()

    def _take(self) -> _Connection | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None

    def _lend(self, connection: _Connection, work: Callable[[_Connection], _T]) -> _T:
        try:
            return work(connection)
        finally:
            if not connection.closed:
                self._idle.append(connection)

    def _connect(self) -> _Connection:
        options: dict[str, Any] = _DEFAULTS | conninfo_to_dict(self._url)
        connection = psycopg.connect(autocommit=True, **options)
        connection.execute(f"SET statement_timeout = '{TIMEOUT}s'")
        connection.execute(
            "SELECT set_config('synchronous_commit', 'on', false) "
            "WHERE current_setting('synchronous_commit') = 'off'"
        )
        return connection

    def _failure(self, cause: str) -> StoreError:
        cause = scrub(cause, self._url).strip().partition("\n")[0]
        return StoreError(f"cannot use the store {self.name}: {cause}")


def _marked(statement: str) -> str:
    return statement.replace("?", "%s")
