"""Other names for an effect's key, so that a ticket leads to one key however it is posted."""

from askback.serve.store.database import Database, StoreError


class Aliases:
    def __init__(self, database: Database) -> None:
        self._database, self._now = database, database.clock

    def bind(self, name: str, key: str, seconds: float) -> str:
        """The key that this name has. One with none gets `key`, for that long."""
        self._database.write(
            f"INSERT INTO askback_aliases VALUES (?, ?, {self._now} + ?) ON CONFLICT DO NOTHING",
            *(name, key, seconds),
        )
        for (bound,) in self._database.read("SELECT key FROM askback_aliases WHERE name = ?", name):
            return str(bound)
        raise StoreError("a ticket's record expired while it was read")

    def purge(self) -> int:
        return self._database.write(f"DELETE FROM askback_aliases WHERE expires < {self._now}")
