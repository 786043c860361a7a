"""What the store needs from a database."""

from collections.abc import Sequence
from typing import Any, Protocol

from askback.errors import AskbackError

TIMEOUT = 5  # Seconds to wait for a connection, a lock or a statement.


class StoreError(AskbackError):
    """The store cannot be used, now or at all."""


class Database(Protocol):
    """Blocking, and safe to share between threads. Statements mark their values with `?`.

    One that is cut off may be sent again, so each must be harmless to repeat.
    """

    name: str  # For messages; holds no password.
    clock: str  # SQL for the seconds since 1970, by the one clock that all servers share.

    def read(self, statement: str, *values: object) -> list[Any]: ...

    def write(self, statement: str, *values: object) -> int:
        """Returns once the change is durable, with the number of rows changed."""

    def create(self, statements: Sequence[str]) -> None:
        """Run these as one transaction, while no other server does."""

    def scrub(self) -> None:
        """Drop the copies of deleted rows, as far as the database allows."""

    def close(self) -> None: ...
