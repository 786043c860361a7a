"""Sources that are asked afresh on every turn: live tables, and exact lookups."""

from askback.domain.live.lookup import Lookup
from askback.domain.live.query import Columns
from askback.domain.live.readers import is_function, open_reader
from askback.domain.live.search import LiveTable

__all__ = ["Columns", "LiveTable", "Lookup", "is_function", "open_reader"]
