"""Service days as bitmaps, and the clock on a given date."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from askback.domain.gtfs import cells
from askback.domain.gtfs.feed import Feed

DAY_SECONDS = 86_400
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# Feeds write "for ever" as the year 9999, which would make needlessly long bitmaps.
_EARLIEST, _LATEST = date(1990, 1, 1).toordinal(), date(2199, 12, 31).toordinal()
_MARGIN = 32  # Empty days before the first, so that looking back never shifts by a negative count.


def read_calendars(feed: Feed) -> tuple[int, dict[str, int]]:
    """The ordinal of bit 0, and for each service a bit for each day on which it runs."""
    feed.require("calendar.txt", "calendar_dates.txt")
    weekly: dict[str, tuple[int, int, list[int]]] = {}
    with feed.table(
        "calendar.txt", f"service_id start_date end_date {' '.join(_WEEKDAYS)}"
    ) as rows:
        for service, start, end, *flags in rows:
            week = [cells.code(flag, day, 1) for flag, day in zip(flags, _WEEKDAYS, strict=True)]
            first, last = cells.ordinal(start), cells.ordinal(end)
            if last < first:
                raise ValueError(f"end_date {end} is before start_date {start}; swap them")
            rule = (max(first, _EARLIEST), min(last, _LATEST), week)
            if weekly.get(service) != rule:
                weekly[cells.fresh(service, weekly, "service_id")] = rule
    exceptions: list[tuple[str, int, bool]] = []
    with feed.table("calendar_dates.txt", "service_id date exception_type") as rows:
        for service, text, kind in rows:
            day, added = cells.ordinal(text), cells.whole(kind, "exception_type", 1, 2) == 1
            if _EARLIEST <= day <= _LATEST:
                exceptions.append((service, day, added))
    starts = [rule[0] for rule in weekly.values()] + [day for _, day, _ in exceptions]
    epoch = min(starts, default=_EARLIEST) - _MARGIN
    calendars = {service: _weeks(*rule) << rule[0] - epoch for service, rule in weekly.items()}
    for service, day, added in exceptions:
        days, bit = calendars.get(service, 0), 1 << day - epoch
        calendars[service] = days | bit if added else days & ~bit
    return epoch, calendars


def _weeks(first: int, last: int, week: list[int]) -> int:
    length = max(last - first + 1, 0)
    one_week = sum(week[(first - 1 + day) % 7] << day for day in range(7))
    every_seventh = ((1 << 7 * (length // 7 + 1)) - 1) // 127
    return one_week * every_seventh & (1 << length) - 1


def shifted(days: int, by: int) -> int:
    """The same days, `by` days later."""
    return days << by if by >= 0 else days >> -by


def each_day(days: int, start: int = 0) -> Iterator[int]:
    """The positions of the set bits, from `start` on."""
    days = days >> start << start
    while days:
        lowest = days & -days
        yield lowest.bit_length() - 1
        days ^= lowest


@lru_cache(maxsize=4096)
def service_start(day: int, zone: ZoneInfo) -> int:
    """The instant that a feed's times count from: noon less 12 hours, not always midnight."""
    return int(datetime.combine(date.fromordinal(day), time(12), zone).timestamp()) - 12 * 3600


class Clock:
    """Reads instants as minutes on the wall clock after one date's midnight."""

    def __init__(self, day: int, zone: ZoneInfo) -> None:
        self._zone, self._midnight = zone, datetime.fromordinal(day)
        self.start, self.end = (
            int(datetime.fromordinal(each).replace(tzinfo=zone).timestamp())
            for each in (day, day + 1)
        )

    def minute(self, instant: int) -> int:
        if self.start <= instant < self.end == self.start + DAY_SECONDS:
            return (instant - self.start) // 60
        wall = datetime.fromtimestamp(instant, self._zone).replace(tzinfo=None)
        return (wall - self._midnight) // timedelta(minutes=1)


clock = lru_cache(maxsize=1024)(Clock)
