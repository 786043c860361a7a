"""The grammar of dates. A language switches a pattern on by listing words for its classes."""

import re
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple

from askback.language.chart import rule
from askback.language.lexicon import Figures
from askback.language.numerals import Numeral

_JUST_PAST = 7  # For so many days, a date without a year may still mean the one gone by.
_FURTHEST = 3660  # Days. "In a million days" is no date.
_SATURDAY = 5


class Day(NamedTuple):
    readings: tuple[tuple[date, float], ...]  # None at all: there is no such day.
    certainty: float = 1.0
    bare: bool = False  # Only a number, so its neighbours decide whether it is a date.


def _ahead(now: datetime, *offsets: tuple[int, float]) -> Day:
    today = now.date()
    return Day(tuple([(today + timedelta(days), weight) for days, weight in offsets]))


def _existing(*dates: tuple[int, int, int]) -> list[date]:
    """Those that exist. Months past December run on into the next year."""
    found = []
    for year, month, day in dates:
        years, month = divmod(month - 1, 12)
        try:
            found.append(date(year + years, month + 1, day))
        except ValueError:
            continue
    return found


def _exactly(year: int, month: int, day: int) -> Day:
    return Day(tuple((found, 1.0) for found in _existing((year, month, day))))


def _next_of(now: datetime, dates: Iterable[date]) -> Day:
    """The first that has not gone, and one that has only just gone."""
    readings = []
    for day in dates:
        ago = (now.date() - day).days
        if ago <= 0:
            readings.append((day, 0.85))
            break
        if ago <= _JUST_PAST:
            readings.append((day, 0.15))
    return Day(tuple(readings))


@rule("date", "relative_day")
def _relative(now: datetime, days: int) -> Day:
    return _ahead(now, (days, 1.0))


@rule("days", "number|one day_unit")
def _days(now: datetime, count: Numeral | int, unit: int) -> int | None:
    days = unit * (count if isinstance(count, int) else count.value)
    return days if days <= _FURTHEST else None


rule("date", "in days hence?", "days hence")(_relative)


@rule("date", "in? days counted_from weekday_date")
def _after_day(now: datetime, days: int, day: Day) -> Day:
    return Day(tuple((start + timedelta(days), weight) for start, weight in day.readings))


@rule("date", "in? days counted_from +relative_day")
def _after_relative(now: datetime, days: int, offset: int) -> Day:
    return _relative(now, days + offset)


@rule("date", "days +relative_day")
def _weeks_after_relative(now: datetime, days: int, offset: int) -> Day | None:
    return _relative(now, days + offset) if days % 7 == 0 else None


@rule("date", "short_relative_day")
def _short_relative(now: datetime, days: int) -> Day:
    return Day(_relative(now, days).readings, 0.45, bare=True)


@rule("date", "relative_day +week_later")
def _week_after_relative(now: datetime, days: int) -> Day:
    return _relative(now, days + 7)


@rule("date", "relative_day +in +inclusive_days day_unit?")
def _inclusive(now: datetime, offset: int, days: int, unit: int = 1) -> Day | None:
    """ "De hoy en ocho" counts both ends, and so is a week."""
    return _relative(now, offset + days) if unit == 1 else None


@rule("date", "weekday_date week_skipped")
def _week_skipped(now: datetime, day: Day) -> Day:
    return _after_day(now, 7, day)


@rule("date", "shift +of? +weekday_date|month_date")
def _shifted(now: datetime, days: int, day: Day) -> Day | None:
    return _after_day(now, days, day) if day.readings and not day.bare else None


@rule("weekday_date", "weekday")
def _weekday(now: datetime, weekday: int) -> Day:
    days = (weekday - now.weekday()) % 7
    return _ahead(now, (days, 1.0)) if days else _ahead(now, (7, 0.55), (0, 0.45))


@rule("weekday_date", "short_weekday")
def _short_weekday(now: datetime, weekday: int) -> Day:
    return Day(_weekday(now, weekday).readings, 0.4, bare=True)


@rule("weekday_date", "this +weekday|short_weekday")
def _this_weekday(now: datetime, weekday: int) -> Day:
    days = (weekday - now.weekday()) % 7
    return _ahead(now, (days, 1.0)) if days else _ahead(now, (0, 0.75), (7, 0.25))


@rule("weekday_date", "coming +weekday|short_weekday", "weekday +coming_after")
def _coming_weekday(now: datetime, weekday: int) -> Day:
    days = (weekday - now.weekday() - 1) % 7 + 1
    this_week = weekday > now.weekday()
    return _ahead(now, (days, 0.85), (days + 7, 0.15)) if this_week else _relative(now, days)


@rule("weekday_date", "next +weekday|short_weekday")
def _next_weekday(now: datetime, weekday: int) -> Day:
    """The nearer a day of this week is, the likelier "next" skips it."""
    days = weekday - now.weekday()
    if days <= 0:
        return _relative(now, days + 7)
    soon = 0.3 if days == 1 else 0.45 if days == 2 else 0.55
    return _ahead(now, (days, soon), (days + 7, 1 - soon))


@rule("weekday_date", "the? weekday +week_later")
def _weekday_after_next(now: datetime, weekday: int) -> Day:
    return _relative(now, (weekday - now.weekday() - 1) % 7 + 8)


@rule("weekday_date", "last +weekday", "weekday +last_after")
def _last_weekday(now: datetime, weekday: int) -> Day:
    return _relative(now, -((now.weekday() - weekday - 1) % 7 + 1))


@rule("weekday_date", "this|next? weekday|short_weekday of|in? week")
def _weekday_of_week(now: datetime, weekday: int, weeks: int) -> Day:
    days = 7 * weeks + weekday - now.weekday()
    if weeks == 0 and days < 0:
        return _ahead(now, (days + 7, 0.8), (days, 0.2))
    return _relative(now, days)


@rule("weekday_date", "week on? the|day_cue? weekday")
def _week_then_weekday(now: datetime, weeks: int, weekday: int) -> Day:
    return _weekday_of_week(now, weekday, weeks)


@rule("date", "weekday_date")
def _same(now: datetime, day: Day) -> Day:
    return day


@rule("date", "week")
def _week(now: datetime, weeks: int) -> Day:
    """No one day, so that the agent asks which."""
    monday = 7 * weeks - now.weekday()
    days = range(max(monday, 0), monday + 7)
    return Day(_ahead(now, *((day, 1.0) for day in days)).readings, 0.6)


@rule("date", "weekend")
def _weekend(now: datetime, weeks: int) -> Day:
    saturday = _SATURDAY - now.weekday()
    if weeks and saturday > 0:
        shares = (7, 0.35), (8, 0.25), (0, 0.25), (1, 0.15)
        return _ahead(now, *((saturday + days, weight) for days, weight in shares))
    saturday += 7 * weeks
    return _ahead(now, (saturday, 0.6), (saturday + 1, 0.4)) if saturday >= 0 else _relative(now, 0)


@rule("year", "number")
def _year(now: datetime, year: Numeral) -> int | None:
    return year.value if 1900 <= year.value <= now.year + 30 else None


@rule("year", "number +number")
def _year_in_pairs(now: datetime, century: Numeral, rest: Numeral) -> int | None:
    if century.digits or rest.digits or not 10 <= rest.value <= 99:
        return None
    year = 100 * century.value + rest.value
    return year if 1900 <= year <= now.year + 2 else None  # "Twenty thirty" is rather a time.


@rule("year", "relative_year")
def _relative_year(now: datetime, years: int) -> int:
    return now.year + years


@rule("month_date", "the|day_word? ordinal|day +of? +month", "the ordinal +in +month")
@rule("month_date", "the|day_word? ordinal|day +of? +month of? year")
@rule("month_date", "the? ordinal day_word of month", "the? ordinal day_word of month of? year")
def _day_month(now: datetime, day: Numeral, month: int, year: int | None = None) -> Day:
    if year is not None:
        return _exactly(year, month, day.value)
    leap = (month, day.value) == (2, 29)
    years = range(now.year - (month == 12), now.year + (9 if leap else 2))
    return _next_of(now, _existing(*[(year, month, day.value) for year in years]))


@rule("month_date", "month the? ordinal", "month +the? +day", "month on the ordinal")
@rule("month_date", "month the? ordinal of? year", "month +the? +day of? year")
def _month_day(now: datetime, month: int, day: Numeral, year: int | None = None) -> Day:
    return _day_month(now, day, month, year)


@rule("month_date", "day_word? day +of_month +number", "day_word? day +of_month +number of year")
def _numbered_month(now: datetime, day: Numeral, month: Numeral, *year: int) -> Day | None:
    return _day_month(now, day, month.value, *year) if 1 <= month.value <= 12 else None


@rule("month_date", "holiday")
def _holiday(now: datetime, month_and_day: int) -> Day:
    month, day = divmod(month_and_day, 100)
    return _day_month(now, Numeral(day), month)


@rule("month_date", "the|day_word? ordinal|day of relative_month", "the? ordinal relative_month")
@rule("month_date", "the? ordinal day_word of relative_month")
def _day_of_relative_month(now: datetime, day: Numeral, months: int) -> Day:
    return _exactly(now.year, now.month + months, day.value)


@rule("month_date", "relative_month on? the|day_cue|day_word ordinal|day")
def _relative_month_day(now: datetime, months: int, day: Numeral) -> Day:
    return _day_of_relative_month(now, day, months)


@rule("whole_month", "month")
def _named_month(now: datetime, month: int) -> list[date]:
    return _whole_month(now, (month - now.month) % 12)


@rule("whole_month", "relative_month")
def _whole_month(now: datetime, months: int) -> list[date]:
    return _existing((now.year, now.month + months, 1))


def _days_of(month: list[date]) -> list[date]:
    return _existing(*[(month[0].year, month[0].month, day) for day in range(1, 32)])


@rule("date", "the? last day_word of whole_month", "the? month_end of whole_month")
def _last_day(now: datetime, month: list[date]) -> Day:
    return Day(((_days_of(month)[-1], 1.0),))


@rule("date", "the? ordinal weekday of|in whole_month")
def _nth_weekday(now: datetime, nth: Numeral, weekday: int, month: list[date]) -> Day:
    days = [day for day in _days_of(month) if day.weekday() == weekday]
    return Day(tuple((day, 1.0) for day in days[nth.value - 1 :][:1]))


@rule("date", "nth weekday of whole_month")
def _worded_weekday(now: datetime, nth: int, weekday: int, month: list[date]) -> Day:
    return _nth_weekday(now, Numeral(nth), weekday, month)


@rule("date", "the? last weekday of|in whole_month")
def _final_weekday(now: datetime, weekday: int, month: list[date]) -> Day:
    return _nth_weekday(now, Numeral(0), weekday, month)


@rule("month_date", "day_word +day|ordinal")
def _day_of_month(now: datetime, day: Numeral) -> Day:
    months = range(now.month - (day.value > now.day + 20), now.month + 3)
    return _next_of(now, _existing(*[(now.year, month, day.value) for month in months]))


@rule("month_date", "the? ordinal")
def _ordinal(now: datetime, day: Numeral) -> Day:
    """ "First" to "third" mostly pick from a list."""
    certainty = (0.9 if day.digits else 0.7) if day.value > 3 else (0.6 if day.digits else 0.15)
    return Day(_day_of_month(now, day).readings, certainty, bare=True)


def cardinal_day(now: datetime, day: Numeral) -> Day:
    """A number after a word such as Spanish "el", which stays outside the mention."""
    return Day(_day_of_month(now, day).readings, 0.6, bare=True)


@rule("month_date", "the +day")
def _the_number(now: datetime, day: Numeral) -> Day | None:
    return Day(_day_of_month(now, day).readings, 0.2, bare=True) if day.digits else None


def _nearness(day: date, now: datetime) -> float:
    return 1 / (1 + abs((day - now.date()).days) / 365)


@rule("month_date", "figures")
def _figures(now: datetime, figures: Figures) -> Day | None:
    marks = set(re.findall(r"\D", figures.text))
    fields = re.split(r"\D", figures.text)
    if marks not in ({"/"}, {"-"}, {"."}) or not all(0 < len(field) <= 4 for field in fields):
        return None
    first, second, *rest = map(int, fields)
    if len(rest) == 1 and len(fields[0]) == 4:
        if not 1900 <= first <= 2999:
            return None
        return _exactly(first, second, rest[0]) if 1 <= second <= 12 else Day(())
    if len(rest) > 1 or max(first, second) > 39 or (marks == {"."} and not rest):
        return None
    if rest and len(fields[2]) != 2 and not 1900 <= rest[0] <= 2999:
        return None
    year = None if not rest else rest[0] + 2000 if len(fields[2]) == 2 else rest[0]
    orders = (first, second, 1 - figures.month_first), (second, first, figures.month_first)
    readings = tuple(
        (found, weight * share * _nearness(found, now))
        for day, month, share in orders
        if 1 <= month <= 12
        for found, weight in _day_month(now, Numeral(day), month, year).readings
    )
    if marks == {"-"} and not rest:  # "4-6" is as often a range.
        return Day(readings, 0.3) if readings else None
    return Day(readings, 1.0 if rest else 0.85, bare=not rest)


rule("date", "month_date")(_same)


@rule("date", "weekday_date day_cue? month_date")
def _agreeing(now: datetime, named: Day, day: Day) -> Day | None:
    """Where the weekday is not the date's, either may be the slip."""
    weekday = named.readings[0][0].weekday()
    agreed = tuple(reading for reading in day.readings if reading[0].weekday() == weekday)
    if agreed or not day.readings:
        return Day(agreed, bare=day.certainty < 0.5)
    if day.certainty < 0.5:  # "Friday, the first that you have".
        return None
    likeliest = max(day.readings, key=lambda reading: reading[1])[0]
    nearest = likeliest + timedelta((weekday - likeliest.weekday() + 3) % 7 - 3)
    if day.bare or nearest < now.date():
        nearest = named.readings[0][0]
    return Day(((likeliest, 0.6), (nearest, 0.4)))


@rule("date", "weekday_date +the? +day")
def _weekday_and_number(now: datetime, named: Day, number: Numeral) -> Day | None:
    """ "Friday 12" is a date if the 12th is a Friday, or if it can be no hour."""
    day = _agreeing(now, named, cardinal_day(now, number))
    return day if day and (len(day.readings) == 1 or number.value > 23) else None


@rule("date", "relative_day weekday_date|month_date")
def _restated(now: datetime, days: int, day: Day) -> Day | None:
    meant = _relative(now, days)
    return meant if any(found == meant.readings[0][0] for found, _ in day.readings) else None
