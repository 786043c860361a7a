"""The forms that a dictated value may take, and how it is written."""

import re
from dataclasses import dataclass
from itertools import accumulate
from string import ascii_uppercase, digits
from typing import Self

from askback.errors import DomainError

MAX_SYMBOLS = 32  # In digits or a code.
MAX_PATTERNS = 32
MAX_NAME = 60
MAX_TEXT = 500
NAME_SYMBOLS = f"{ascii_uppercase}Ñ "

_CLASSES = {"9": digits, "A": ascii_uppercase, "X": digits + ascii_uppercase}
_GROUP = re.compile(r"(?:\\?[0-9A-Z])+")
_SEPARATORS = " -./"


@dataclass(frozen=True, slots=True)
class Pattern:
    choices: tuple[str, ...]  # For each position, the symbols that may stand there.
    ends: tuple[int, ...]  # Of the groups in which it is read back.
    separators: tuple[str, ...]  # Written after each group.

    @classmethod
    def parse(cls, text: str) -> Self:
        """`9` is a digit, `A` a letter and `X` either. Other symbols stand for themselves."""
        groups, gaps = _GROUP.findall(text), _GROUP.split(text)
        if not groups or gaps[0] or gaps[-1] or "".join(gaps).strip(_SEPARATORS):
            raise DomainError(
                f"{text!r} is no pattern; write 9 for a digit, A for a letter and X for either, "
                "in groups parted by a space, hyphen, dot or slash, as in AA-9999"
            )
        marks = [re.findall(r"\\?.", group) for group in groups]
        choices = tuple(_CLASSES.get(mark, mark[-1]) for group in marks for mark in group)
        if len(choices) > MAX_SYMBOLS:
            raise DomainError(f"a pattern has {MAX_SYMBOLS} symbols at most, not {len(choices)}")
        ends: list[int] = []
        separators: list[str] = []
        for group, gap in zip(marks, gaps[1:], strict=True):
            sizes = _breaths(len(group))
            ends += list(accumulate(sizes, initial=ends[-1] if ends else 0))[1:]
            separators += [*[""] * (len(sizes) - 1), gap]
        return cls(choices, tuple(ends), tuple(separators))

    def fits(self, symbols: str) -> bool:
        return len(symbols) == len(self.choices) and all(
            map(str.__contains__, self.choices, symbols)
        )

    def groups(self, symbols: str) -> list[str]:
        return [symbols[a:b] for a, b in zip((0, *self.ends), self.ends, strict=False)]

    def write(self, symbols: str) -> str:
        return "".join(map(str.__add__, self.groups(symbols), self.separators))


def _breaths(size: int) -> list[int]:
    """Groups of three, with a four or a two where that is not even: ten is 3, 3 and 4."""
    threes, rest = divmod(size, 3)
    if threes and rest == 1:
        return [*[3] * (threes - 1), 4]
    return [*[3] * threes, *[rest] * bool(rest)]


DATE_PATTERN = Pattern(
    ("12", "089", digits, digits, "01", digits, "0123", digits), (4, 6, 8), ("-", "-", "")
)


def symbols_of(text: str) -> str:
    """Digits or a code, however it is written."""
    return re.sub(r"[\s\-./()+]", "", text).upper()


def pattern_for(patterns: tuple[Pattern, ...], symbols: str) -> Pattern | None:
    return next((pattern for pattern in patterns if pattern.fits(symbols)), None)
