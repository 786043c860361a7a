"""The grammar of what a clock face shows: "half past five", "17.30", "cinco menos cuarto"."""

import re
from datetime import datetime
from typing import NamedTuple

from askback.language.chart import rule
from askback.language.lexicon import Figures
from askback.language.numerals import Numeral

WEAK = 0.25  # The certainty of an hour with nothing to mark it as one.


class Face(NamedTuple):
    hour: int
    minutes: int  # Negative before the hour.
    certainty: float
    literal: float = 1.0  # The odds on the hour as said, against twelve hours later. 0: certain.
    whole: bool = False  # Only an hour, so minutes may follow.


@rule("hour", "hour_number")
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


@rule("face", "rough_hour")
def _rough_hour(now: datetime, hour: int) -> Face:
    return Face(hour, 0, 1.0)


@rule("face", "offset|fraction +past +hour")
def _past(now: datetime, minutes: int, hour: Face) -> Face | None:
    return _plus(hour, minutes)


@rule("face", "number +only_past +hour")
def _any_past(now: datetime, minutes: Numeral, hour: Face) -> Face | None:
    return _plus(hour, minutes.value)


@rule("face", "half_past +hour")
def _half_past(now: datetime, hour: Face) -> Face | None:
    return _plus(hour, 30, 0.8)


@rule("face", "offset|fraction +to +hour", "offset|fraction +short_of +article +hour")
def _to(now: datetime, minutes: int, hour: Face) -> Face | None:
    return _plus(hour, -minutes, 0.8) if hour.hour <= 12 or not hour.whole else None


@rule("face", "hour oclock")
def _oclock(now: datetime, hour: Face) -> Face | None:
    return _plus(hour, 0, 1.0)


@rule("face", "hour h")
def _hour_mark(now: datetime, hour: Face) -> Face:
    return Face(hour.hour, 0, 0.8, hour.literal * 6)


@rule("face", "number")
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


def figure(text: str, literal: float) -> Face | None:
    match = re.fullmatch(r"(\d\d?)(?:([:.])(\d\d)(?::\d\d)?)?", text)
    if match is None:
        return None
    certainty = {":": 1.0, ".": 0.6, None: WEAK}[match[2]]
    return _written(match[1], match[3] or "0", certainty, literal if match[2] else 1.0)


@rule("face", "figures")
def _figures(now: datetime, figures: Figures) -> Face | None:
    return figure(figures.text, figures.literal)
