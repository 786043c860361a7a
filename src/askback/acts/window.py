"""The value of a time slot: a window on the clock, such as `17:00..` or `05:00..13:00`."""

import re
from functools import lru_cache
from typing import NamedTuple

DAY = 24 * 60

_CLOCK = r"(?:(\d{1,2}):([0-5]\d))?"
_WINDOW = re.compile(rf"{_CLOCK}(\.\.)?{_CLOCK}", re.ASCII)


def format_clock(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"


class Window(NamedTuple):
    """Minutes after midnight, both ends included. None is open; equal ends are one moment.

    An end past 24:00 lies in the small hours of the next day.
    """

    start: int | None
    end: int | None

    @staticmethod
    @lru_cache(4096)
    def parse(text: str) -> "Window | None":
        """The window that the text spells, if it is one."""
        match = _WINDOW.fullmatch(text)
        if match is None or (match[4] and not match[3]):
            return None
        start, end = (int(match[i]) * 60 + int(match[i + 1]) if match[i] else None for i in (1, 4))
        ends = [minute for minute in (start, end) if minute is not None]
        if not ends or ends != sorted(ends) or ends[-1] >= 2 * DAY:
            return None
        return Window(start, end if match[3] else start)

    def __str__(self) -> str:
        start, end = ("" if minute is None else format_clock(minute) for minute in self)
        return start if start == end else f"{start}..{end}"

    def holds(self, minute: int) -> bool:
        return (self.start is None or self.start <= minute) and (
            self.end is None or minute <= self.end
        )

    def in_role(self, role: str | None) -> "Window":
        """A bare moment means "from then" for a departure and "by then" for an arrival."""
        if self.start == self.end and role == "depart":
            return Window(self.start, None)
        if self.start == self.end and role == "arrive":
            return Window(None, self.end)
        return self
