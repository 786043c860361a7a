"""What the dialogue needs from a table, a database or a timetable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Protocol, TypeAlias

from askback.domain.catalog import Entry

Row: TypeAlias = Mapping[str, Any]  # Plain JSON values. A missing cell is an absent key.
Pairs: TypeAlias = Sequence[tuple[str, str]]


class Gap(StrEnum):
    """Why there is nothing to offer."""

    NO_ROWS = "no_rows"  # Nothing meets the constraints; for a timetable, the time window.
    ALL_LEFT = "all_left"  # The day's last departure has gone.
    NO_SERVICE = "no_service"  # Nothing runs between the places on that day.
    NOT_CONNECTED = "not_connected"  # Nor on any other day.
    SAME_PLACE = "same_place"
    PAST = "past"  # The date has passed.
    NOT_COVERED = "not_covered"  # The date is outside the timetable: see `Found.covers`.
    NO_LATER = "no_later"  # The caller stepped past the last row.
    NO_EARLIER = "no_earlier"
    UNKNOWN_VALUE = "unknown_value"  # A name that the data lacks, or an impossible date or number.
    NOT_FOUND = "not_found"  # A lookup failed. Why is never told.
    UNAVAILABLE = "unavailable"  # Live data failed, or missed its deadline.


@dataclass(frozen=True, slots=True)
class Found:
    """The result of a search.

    `rows` is everything that a caller can step through with "next" and "previous", and may be
    lazy. `matching` are the positions that meet the constraints: for a table all of them, for a
    timetable the day's journeys inside the time window.
    """

    rows: Sequence[Row] = ()
    matching: range = range(0)
    best: int = 0  # The position to offer first.
    opening: int = 0  # The position of "the first train": not the tail of last night's service.
    assumed: Mapping[str, str] = field(default_factory=dict)  # Defaults used, such as today.
    gap: Gap | None = None  # Set just when nothing matches.
    # With a gap: each slot that is worth relaxing, and the values that then find something.
    relaxations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    covers: tuple[str, str] | None = None  # A timetable's first and last date.
    has_more: bool = False  # More rows match than live data returned, so their number is unknown.


class Source(Protocol):
    """Read-only, and safe to share between threads."""

    def search(self, constraints: Mapping[str, str], now: datetime, without: Pairs = ()) -> Found:
        """Search by canonical values, keyed by slot. `now` is naive local time at the data.

        A table leaves out the rows that have any slot and value in `without`.
        """

    def entries(self, slot: str) -> Sequence[Entry]:
        """The values that the data holds for a slot: the same object until the data changes."""

    def sample(self, count: int, seed: int) -> list[dict[str, str]]:
        """Up to `count` sets of listed values that find something, as simulated callers' goals."""
