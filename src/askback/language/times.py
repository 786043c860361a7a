"""The grammar of times. A language switches a pattern on by listing words for its classes.

A `face` is what a clock shows, a `clock` adds the part of the day, and a `time` is a window.
"""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from askback.acts import DAY, Window
from askback.language.chart import rule
from askback.language.lexicon import Figures, Part
from askback.language.numerals import Numeral

_HALF_DAY = DAY // 2
_DAWN = 5 * 60
_AWAKE = (0.25, 0.1, 0.1, 0.1, 0.1, 0.3, 0.6, *[1.0] * 12, 0.9, 0.8, 0.7, 0.6, 0.5)  # By hour.
WEAK = 0.25  # The certainty of an hour with nothing to mark it as one.
PRESENT = 0.5  # That of a plain "now", which often only opens a sentence.

Readings = tuple[tuple[int | None, int | None, float], ...]  # Start, end and weight.


class Time(NamedTuple):
    readings: Readings
    certainty: float = 1.0
    day: date | None = None
    part: Part | None = None  # Set where the words are only a part of the day.
    bare: bool = False  # It ends in a number, which a unit after it would claim.


class Face(NamedTuple):
    hour: int
    minutes: int  # Negative before the hour.
    certainty: float
    literal: float = 1.0  # The odds on the hour as said, against twelve hours later. 0: certain.
    whole: bool = False  # Only an hour, so minutes may follow.


@rule("hour", "number")
def _hour(now: datetime, hour: Numeral) -> Face | None:
    if hour.value > 24 or len(hour.digits) > 2 or (not hour.value and not hour.digits):
        return None
    certainty = WEAK if 1 <= hour.value <= 12 else WEAK / 2
    return Face(hour.value, 0, certainty, not hour.digits.startswith("0"), True)


@rule("hour", "zero +number")
def _padded_hour(now: datetime, hour: Numeral) -> Face | None:
    return Face(hour.value, 0, WEAK, 0, True) if hour.value < 10 else None


@rule("minutes", "zero +number")
def _padded_minutes(now: datetime, minutes: Numeral) -> int | None:
    return minutes.value if minutes.value < 10 else None


def _plus(hour: Face, minutes: int, certainty: float = 0.95) -> Face | None:
    return Face(hour.hour, minutes, certainty, hour.literal) if abs(minutes) < 60 else None


@rule("face", "hour")
def _whole(now: datetime, hour: Face) -> Face:
    return hour


@rule("face", "hour +minutes", "hour +and_past +fraction", "hour oclock and_past fraction")
def _hour_and(now: datetime, hour: Face, minutes: int) -> Face | None:
    return _plus(hour, minutes)


@rule("face", "hour +number")
def _hour_minutes(now: datetime, hour: Face, minutes: Numeral) -> Face | None:
    if len(minutes.digits) != 2 and (minutes.digits or minutes.value < 10):
        return None
    return _plus(hour, minutes.value, 0.85)


@rule("face", "number number", "number h number")
def _parted_digits(now: datetime, hour: Numeral, minutes: Numeral) -> Face | None:
    """ "5 : 30" and "16h30" are written forms."""
    if not hour.digits or len(minutes.digits) != 2:
        return None
    return _written(hour.digits, minutes.digits, 0.9, 6.0)


@rule("face", "hour hour_unit? +and_past +number minute_unit?")
def _hour_and_minutes(now: datetime, hour: Face, minutes: Numeral) -> Face | None:
    return _plus(hour, minutes.value, 0.7 if minutes.value % 5 == 0 else 0.4)


@rule("face", "hour +less +fraction")
def _hour_less(now: datetime, hour: Face, minutes: int) -> Face | None:
    return _plus(hour, -minutes)


@rule("face", "hour +less +number minute_unit?")
def _hour_less_minutes(now: datetime, hour: Face, minutes: Numeral) -> Face | None:
    return _plus(hour, -minutes.value)


@rule("offset", "number minute_unit")
def _offset(now: datetime, minutes: Numeral) -> int | None:
    return minutes.value if 0 < minutes.value < 60 else None


@rule("offset", "number")
def _round_offset(now: datetime, minutes: Numeral) -> int | None:
    return minutes.value if minutes.value in (5, 10, 15, 20, 25) else None


@rule("hour", "named_hour")
def _named_hour(now: datetime, hour: int) -> Face:
    return Face(hour, 0, 1.0, 0)


@rule("face", "offset|fraction +past +hour")
def _past(now: datetime, minutes: int, hour: Face) -> Face | None:
    return _plus(hour, minutes)


@rule("face", "number +only_past +hour")
def _any_past(now: datetime, minutes: Numeral, hour: Face) -> Face | None:
    return _plus(hour, minutes.value)


@rule("face", "half_past +hour")
def _half_past(now: datetime, hour: Face) -> Face | None:
    return _plus(hour, 30, 0.8)


@rule("face", "offset|fraction +to +article? +hour")
def _to(now: datetime, minutes: int, hour: Face) -> Face | None:
    return _plus(hour, -minutes, 0.8) if hour.hour <= 12 or not hour.whole else None


@rule("face", "hour oclock")
def _oclock(now: datetime, hour: Face) -> Face | None:
    return _plus(hour, 0, 1.0)


@rule("face", "hour h")
def _hour_mark(now: datetime, hour: Face) -> Face:
    return Face(hour.hour, 0, 0.8, hour.literal * 6)


@rule("face", "number", "number hour_unit|h")
def _hundreds(now: datetime, number: Numeral) -> Face | None:
    """ "1730", "530" and "fourteen hundred"."""
    digits = number.digits or (str(number.value) if number.value % 100 == 0 else "")
    if len(digits) not in (3, 4):
        return None
    certainty = 0.7 if digits[0] == "0" else 0.4 if len(number.digits) == 4 else WEAK / 2
    return _written(digits[:-2], digits[-2:], certainty, 1.0)


@rule("face", "zero number hour_unit?")
def _padded_hundreds(now: datetime, number: Numeral) -> Face | None:
    hour, minutes = divmod(number.value, 100)
    return Face(hour, 0, 0.9, 0) if 0 < hour < 10 and not minutes else None


def _written(hour: str, minutes: str, certainty: float, literal: float) -> Face | None:
    if len(hour) > 2 or int(hour) > 24 or int(minutes) > 59:
        return None
    return Face(int(hour), int(minutes), certainty, 0 if hour.startswith("0") else literal)


def _figure(text: str, literal: float) -> Face | None:
    match = re.fullmatch(r"(\d\d?)(?:([:.])(\d\d)(?::\d\d)?)?", text)
    if match is None:
        return None
    certainty = {":": 1.0, ".": 0.6, None: WEAK}[match[2]]
    return _written(match[1], match[3] or "0", certainty, literal if match[2] else 1.0)


@rule("face", "figures")
def _figures(now: datetime, figures: Figures) -> Face | None:
    return _figure(figures.text, figures.literal)


@rule("clock", "face")
def _clock(now: datetime, face: Face) -> Time:
    hour, minutes, certainty, literal, _ = face
    said = hour * 60 + minutes
    if not literal or not 1 <= hour <= 12:
        said = said if said == DAY else said % DAY
        return Time(((said, said, 1.0),), certainty, None, None, True)
    other = (said + _HALF_DAY) % DAY or DAY
    odds = literal * _AWAKE[said // 60], _AWAKE[other // 60 % 24]
    return Time(((said, said, odds[0]), (other, other, odds[1])), certainty, None, None, True)


@rule("clock", "article|at_the +face")
def _articled(now: datetime, face: Face) -> Time:
    return Time(_clock(now, face).readings, 0.6 if face.whole else 1.0, None, None, True)


@rule("clock", "at_the +face", "article|at_the +face hour_unit|h|sharp")
def _announced(now: datetime, face: Face) -> Time:
    return Time(_clock(now, face).readings)


@rule("clock", "face sharp")
def _sharp(now: datetime, face: Face) -> Time:
    return _announced(now, face)


@rule("clock", "face hour_unit|h")
def _hours(now: datetime, face: Face) -> Time | None:
    """ "17:30 hours" is a time, "16 horas" may be, and "two hours" is not."""
    if face.whole and not 12 < face.hour < 24:
        return None
    return Time(_clock(now, face).readings, 0.4 if face.whole else face.certainty)


def within(time: Time, part: Part, day: date | None) -> Time | None:
    """The readings that lie in the part of the day. The small hours of a night pass 24:00."""
    readings = []
    for start, end, weight in time.readings:
        for shift in (0, DAY, -DAY):
            ends = [None if minute is None else minute + shift for minute in (start, end)]
            known = [minute for minute in ends if minute is not None]
            if known[0] >= 0 and known[-1] < 2 * DAY and any(map(part.hours.holds, known)):
                readings.append((ends[0], ends[1], weight))
                break
    return Time(tuple(readings), 1.0, day or time.day) if readings else None


@rule("timed", "clock meridiem", "clock +part|bare_part", "clock +of +part")
def _in_part(now: datetime, clock: Time, part: Part) -> Time | None:
    time = within(clock, part, None)
    if time is None:
        return None
    start, end, weight = time.readings[0]
    if start is not None and end is not None and start > DAY:  # No evening was named to run on.
        return Time(((start - DAY, end - DAY, weight),))
    return time


@rule("clock", "figures")
def _dashed(now: datetime, figures: Figures) -> Time | None:
    first, dash, second = figures.text.partition("-")
    if not dash:
        return None
    start, end = _figure(first, figures.literal), _figure(second, figures.literal)
    time = start and end and _range(now, _clock(now, start), _clock(now, end))
    return time._replace(bare=True) if time else None


@rule("time", "clock|timed")
def _moment(now: datetime, clock: Time) -> Time:
    return clock


def _opened(time: Time, keep_start: bool) -> Time:
    readings = tuple(
        [(a, None, weight) if keep_start else (None, b, weight) for a, b, weight in time.readings]
    )
    return Time(readings, max(time.certainty, 0.85), time.day, None, time.bare)


@rule("time", "after about? clock|timed", "after? clock|timed onwards")
def _after(now: datetime, clock: Time) -> Time:
    return _opened(clock, keep_start=True)


@rule("time", "before about? clock|timed", "before? clock|timed at_latest")
def _before(now: datetime, clock: Time) -> Time:
    return _opened(clock, keep_start=False)


@rule("time", "clock|timed +until clock|timed")
def _range(now: datetime, first: Time, second: Time) -> Time | None:
    """Of the ways to pair the ends, those under twelve hours apart, if there are any."""
    pairs = [
        (start % DAY, start % DAY + (end - start) % DAY, weight * other)
        for start, _, weight in first.readings
        for _, end, other in second.readings
        if start is not None and end is not None and start != end
    ]
    short = [pair for pair in pairs if pair[1] - pair[0] < _HALF_DAY]
    certainty = min(max(first.certainty, second.certainty), 0.5 + first.certainty / 2)
    return Time(tuple(short or pairs), certainty, None, None, second.bare) if pairs else None


@rule("time", "between about? clock|timed and about? clock|timed")
@rule("time", "from about? clock|timed until|at_the about? clock|timed")
@rule("time", "from clock|timed articled_end", "after clock|timed and|but? before clock|timed")
def _marked_range(now: datetime, first: Time, second: Time) -> Time | None:
    time = _range(now, first, second)
    return time._replace(certainty=1.0) if time else None


@rule("articled_end", "at_the +face")
def _articled_end(now: datetime, face: Face) -> Time:
    return _clock(now, face)


@rule("articled_end", "at_the +face meridiem|part")
def _articled_end_in_part(now: datetime, face: Face, part: Part) -> Time | None:
    return _in_part(now, _clock(now, face), part)


@rule("period", "part")
def _part(now: datetime, part: Part) -> Time:
    return Time(((*part.window, 1.0),), 0.95, None, part)


@rule("period", "bare_part")
def _bare_part(now: datetime, part: Part) -> Time:
    return Time(((*part.window, 1.0),), 0.0, None, part)


@rule("period", "part_today")
def _part_today(now: datetime, part: Part) -> Time:
    return Time(((*part.window, 1.0),), 1.0, now.date(), part)


rule("time", "period")(_moment)


@rule("time", "period +clock|timed")
def _part_first(now: datetime, period: Time, clock: Time) -> Time | None:
    return period.part and within(clock, period.part, period.day)


@rule("time", "from_part period", "from_part? period onwards")
def _from_part(now: datetime, period: Time) -> Time:
    return _opened(period, keep_start=True)


@rule("length", "number hour_unit|h")
def _whole_hours(now: datetime, hours: Numeral) -> int:
    return 60 * hours.value


@rule("length", "number minute_unit")
def _minutes(now: datetime, minutes: Numeral) -> int:
    return minutes.value


@rule("length", "number hour_unit|h and? number minute_unit?")
def _hours_minutes(now: datetime, hours: Numeral, minutes: Numeral) -> int:
    return 60 * hours.value + minutes.value


@rule("length", "number and fraction hour_unit", "number hour_unit and fraction")
def _hours_fraction(now: datetime, hours: Numeral, minutes: int) -> int:
    return 60 * hours.value + minutes


@rule("time", "in about? length|set_length hence?", "length|set_length hence")
def _from_now(now: datetime, minutes: int = 0) -> Time | None:
    if minutes > 7 * DAY:
        return None
    then = now + timedelta(minutes=minutes)
    minute = 60 * then.hour + then.minute
    return Time(((minute, minute, 1.0),), 1.0, then.date())


rule("time", "now")(_from_now)


@rule("time", "maybe_now")
def _maybe_now(now: datetime) -> Time | None:
    time = _from_now(now)
    return time and time._replace(certainty=PRESENT)


def settle(time: Time, now: datetime) -> tuple[list[tuple[Window, float]], date | None]:
    """The windows and their day: "tonight at one" is on the next date, unless that has come."""
    start, end, weight = time.readings[0]
    if time.day is None or start is None or start <= DAY:
        return [(Window(start, end), weight) for start, end, weight in time.readings], time.day
    past_midnight = 60 * now.hour + now.minute < _DAWN
    window = Window(start - DAY, None if end is None else end - DAY)
    return [(window, weight)], time.day + timedelta(not past_midnight)
