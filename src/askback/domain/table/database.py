"""A table or view on a database server, read in read-only transactions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError, SQLAlchemyError

from askback.domain.table.grid import MAX_ROWS, Grid, choose_table, gather, locate, name_columns
from askback.domain.table.url import masked, scrub
from askback.errors import DataError

SLOWEST = 60  # Seconds, for a reading that no caller waits for.
_CONNECT_SECONDS = 5
# A reading ends half a minute after its server has vanished, and not hours after.
_KEEPALIVES = {"keepalives_idle": "15", "keepalives_interval": "5", "keepalives_count": "3"}
_READ_ONLY = {
    "postgresql": ("SET TRANSACTION READ ONLY", "SET LOCAL statement_timeout = {ms}"),
    "mysql": ("START TRANSACTION READ ONLY",),
    "mariadb": ("START TRANSACTION READ ONLY",),
    "oracle": ("SET TRANSACTION READ ONLY",),
}


class Database:
    def __init__(self, url: str, within: str | None) -> None:
        self._url, self._within = url, within
        self.label = masked(url) if "://" in url else "the database"
        with self._explained():
            parsed = sql.make_url(url)
            if parsed.drivername in ("postgres", "postgresql"):
                parsed = parsed.set(drivername="postgresql+psycopg")
            if "psycopg" in parsed.drivername or "mysql" in parsed.drivername:
                parsed = parsed.set(
                    query={"connect_timeout": str(_CONNECT_SECONDS), **parsed.query}
                )
            if "psycopg" in parsed.drivername:
                parsed = parsed.set(query={**_KEEPALIVES, **parsed.query})
            # No pool: an idle agent holds no connection, and outlives a restart of the server.
            self._engine = sql.create_engine(parsed, poolclass=sql.NullPool, hide_parameters=True)

    def version(self) -> None:
        return None

    @contextmanager
    def connected(self, seconds: float = SLOWEST) -> Iterator[sql.Connection]:
        """PostgreSQL stops a statement that takes longer."""
        # The transaction is never committed: leaving the block rolls it back.
        with self._explained(), self._engine.connect() as connection:
            for statement in _READ_ONLY.get(connection.dialect.name, ()):
                connection.exec_driver_sql(statement.format(ms=max(1, round(seconds * 1000))))
            yield connection

    def read(self, wanted: Sequence[str] | None) -> Grid:
        with self.connected() as connection:
            inspector = sql.inspect(connection)
            schema, name = choose(inspector, self.label, self._within)
            label = f"{self.label}, table {name}"
            names = [column["name"] for column in inspector.get_columns(name, schema)]
            positions = locate(label, name_columns(names), wanted)
            order = inspector.get_pk_constraint(name, schema)["constrained_columns"]
            query: sql.Executable = (
                sql.select(*(sql.column(names[position]) for position in positions.values()))
                .select_from(sql.table(name, schema=schema))
                .order_by(*map(sql.column, order))
                .limit(MAX_ROWS + 1)
            )
            rows: Iterable[Sequence[Any]] = connection.execute(query)
            # Without a primary key, a server may return the rows in any order.
            rows = rows if order else sorted(rows, key=lambda row: repr(tuple(row)))
            columns = gather(label, {column: i for i, column in enumerate(positions)}, rows)
            return Grid(label, columns, table=f"{schema}.{name}" if schema else name)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except ImportError as failure:
            package = "'askback[postgres]'" if failure.name == "psycopg" else failure.name
            raise DataError(f"{self.label} needs a driver: pip install {package}") from None
        except (ArgumentError, NoSuchModuleError, ValueError):
            example = "postgresql://user:${PASSWORD}@host/name"
            remedy = f"write one such as {example}, or download the data and name its file"
            raise DataError(f"{self.label} has no usable database URL; {remedy}") from None
        except SQLAlchemyError as failure:
            cause = str(failure.orig if isinstance(failure, DBAPIError) else failure)
            first = scrub(cause, self._url).strip().partition("\n")[0]
            raise DataError(f"cannot read {self.label}: {first}") from None


def choose(inspector: sql.Inspector, label: str, within: str | None) -> tuple[str | None, str]:
    """The schema and the name of the table or view."""
    prefix, _, rest = (within or "").partition(".")
    schema = prefix if rest and prefix in inspector.get_schema_names() else None
    tables = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
    if inspector.dialect.name == "postgresql":
        tables += inspector.get_materialized_view_names(schema)
    return schema, choose_table(label, sorted(tables), rest if schema else within)
