"""The field types of GTFS. Each raises ValueError, to which the reader adds file and line."""

import math
import re
from collections.abc import Container, Mapping
from datetime import date
from functools import lru_cache
from typing import TypeVar
from zoneinfo import ZoneInfo

T = TypeVar("T")

NO_TIME = -1
MAX_HOURS = 7 * 24
_TIME = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?", re.ASCII)


@lru_cache(maxsize=1 << 14)
def seconds(text: str) -> int:
    if not text:
        return NO_TIME
    match = _TIME.fullmatch(text)
    if match is None or int(match[1]) >= MAX_HOURS:
        raise ValueError(f"{text!r} is not a time; write HH:MM:SS, under {MAX_HOURS} hours")
    return int(match[1]) * 3600 + int(match[2]) * 60 + int(match[3] or 0)


def ordinal(text: str) -> int:
    try:
        return date.fromisoformat(text).toordinal()
    except ValueError:
        raise ValueError(f"{text!r} is not a date; write YYYYMMDD") from None


def number(text: str, column: str, low: float = 0, high: float = 1e12) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise ValueError(f"{column} is {text!r}; write a plain number from {low:g} to {high:g}")
    return value


@lru_cache(maxsize=1 << 10)
def whole(text: str, column: str, low: int = 0, high: int = 10**12) -> int:
    value = number(text, column, low, high)
    if not value.is_integer():
        raise ValueError(f"{column} is {text!r}; write a whole number")
    return int(value)


def code(text: str, column: str, high: int) -> int:
    """One of the reference's numbered options, where empty means 0."""
    return whole(text, column, 0, high) if text else 0


def money(text: str) -> str:
    if len(text) != 3 or not text.isalpha():
        raise ValueError(f"the currency is {text!r}; write a code such as EUR")
    return text.upper()


def zone(text: str) -> str:
    try:
        return ZoneInfo(text).key
    except (KeyError, ValueError, OSError):
        raise ValueError(f"{text!r} is not a time zone; write one like Europe/Madrid") from None


def known(key: str, among: Mapping[str, T], column: str, home: str) -> T:
    try:
        return among[key]
    except KeyError:
        raise ValueError(f"{column} {key!r} is not in {home}; add it or correct it") from None


def fresh(key: str, among: Container[str], column: str) -> str:
    if not key:
        raise ValueError(f"{column} is empty; fill it in")
    if key in among:
        raise ValueError(f"{column} {key!r} is used twice; give each row its own")
    return key
