"""Read a cell as the type of its slot. Each reader returns None for what it cannot be sure of."""

import re
from collections.abc import Callable, Mapping
from datetime import date

from askback.acts import DAY, format_clock
from askback.domain.model import SlotType
from askback.domain.table.grid import Cell

_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ][\d:.+Z-]+)?", re.ASCII)
_TIME = re.compile(
    r"(?:\d{4}-\d\d-\d\d[T ])?(\d\d?):([0-5]\d)(?::[0-5]\d)? ?(?:([ap])\.? ?m\.?)?",
    re.ASCII | re.IGNORECASE,
)
_WHOLE = re.compile(r"(-?\d{1,15})(?:\.0{1,2})?", re.ASCII)


def read_date(text: str) -> str | None:
    match = _DATE.fullmatch(text)
    try:
        return date(*map(int, match.groups())).isoformat() if match else None
    except ValueError:
        return None


def read_time(text: str) -> str | None:
    match = _TIME.fullmatch(text)
    if match is None or (match[3] and not 1 <= int(match[1]) <= 12):
        return None
    hour = int(match[1]) % 12 + 12 * (match[3] in "pP") if match[3] else int(match[1])
    return format_clock(minute) if (minute := hour * 60 + int(match[2])) < 2 * DAY else None


def read_number(text: str) -> int | None:
    return int(match[1]) if (match := _WHOLE.fullmatch(text)) else None


READERS: Mapping[SlotType, tuple[Callable[[str], Cell], str]] = {
    SlotType.DATE: (read_date, "a date with the year first, such as 2027-03-11"),
    SlotType.TIME: (read_time, "a time, such as 17:30"),
    SlotType.NUMBER: (read_number, "a whole number, such as 1200"),
}
