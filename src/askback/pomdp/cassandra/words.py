"""A `.pomdp` file as a stream of words, each with its line."""

import math
import re
from collections.abc import Iterable, Iterator

from askback.errors import ModelError

END = ""
HEADS = ("discount", "values", "states", "actions", "observations", "start", "T", "O", "R")
_WORD = re.compile(r":|[^\s:]+")
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?", re.ASCII)
_MOST_SHOWN = 40
_MOST_DIGITS = 18


class Words:
    def __init__(self, lines: Iterable[str]) -> None:
        self._rest = _words(lines)
        self.line = 1  # Of the word last taken, where an error is reported.
        self.next, self._next_line = next(self._rest)
        self._second = next(self._rest)

    def take(self) -> str:
        word, self.line = self.next, self._next_line
        self.next, self._next_line = self._second
        self._second = next(self._rest)
        return word

    def skip(self, word: str) -> bool:
        return self.next == word and bool(self.take())

    def expect(self, word: str, after: str) -> None:
        if not self.skip(word):
            raise ModelError(f"expected {word!r} after {after}, not {shown(self.next)}")

    def at_statement(self) -> bool:
        """A keyword counts only before its colon, so that a state may be named `start` or `R`."""
        if self.next in HEADS:
            second = self._second[0]
            return second == ":" or (self.next == "start" and second in ("include", "exclude"))
        return self.next == END

    def listed(self, most: int) -> list[str]:
        """The words up to the next statement."""
        words: list[str] = []
        while not self.at_statement():
            words.append(self.take())
            if self.next == ":":
                raise _unknown(words[-1])
            if len(words) > most:
                raise ModelError(f"the list is longer than the limit of {most:,}")
        return words

    def head(self) -> str:
        """The keyword of the next statement."""
        if (word := self.take()) not in HEADS:
            raise _unknown(word)
        if word == "start" and self.next in ("include", "exclude"):
            word += f" {self.take()}"
        self.expect(":", word)
        return word

    def numbers(self, size: int, low: float, high: float) -> Iterator[float]:
        for done in range(size):
            if self.next in HEADS or self.next == END:
                raise ModelError(f"expected {size:,} number{'s' * (size > 1)}, but found {done:,}")
            yield number(self.take(), low, high)


def number(word: str, low: float = -math.inf, high: float = math.inf) -> float:
    if not is_number(word):
        raise ModelError(f"expected a number, not {shown(word)}")
    if not low <= (value := float(word)) <= high:
        raise ModelError(f"{shown(word)} is not between {low:g} and {high:.3g}")
    return value


def is_number(word: str) -> bool:
    return _NUMBER.fullmatch(word) is not None


def is_count(word: str) -> bool:
    return word.isascii() and word.isdigit() and len(word) <= _MOST_DIGITS


def shown(word: str) -> str:
    if word == END:
        return "the end of the file"
    return repr(word if len(word) <= _MOST_SHOWN else f"{word[:_MOST_SHOWN]}…")


def _unknown(word: str) -> ModelError:
    if is_number(word):
        return ModelError(f"{shown(word)} is one number too many")
    return ModelError(f"{shown(word)} starts no statement; expected one of {', '.join(HEADS)}")


def _words(lines: Iterable[str]) -> Iterator[tuple[str, int]]:
    place = 1
    for place, line in enumerate(lines, 1):
        for match in _WORD.finditer(line.partition("#")[0]):
            yield match[0], place
    while True:
        yield END, place
