"""Tables as a source: CSV, JSON, SQLite and SQL databases."""

from askback.domain.table.grid import MissingColumn
from askback.domain.table.store import open_store
from askback.domain.table.table import Table

__all__ = ["MissingColumn", "Table", "open_store"]
