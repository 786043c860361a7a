"""Sort tokens into the classes of words that a language's calendar.toml lists."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from askback.acts import Window
from askback.language.language import Language
from askback.language.numerals import Numeral, Numerals
from askback.language.tokens import Token, tokenize

Classes = dict[str, Any]  # Each class of a phrase, with its value there, if it has one.

_DAYS = 39  # Days run past 31, so that "April 32nd" can be called impossible.


class Lexeme(NamedTuple):
    start: int
    end: int
    classes: Classes
    pause: bool


class Part(NamedTuple):
    """A part of the day."""

    window: Window  # What it means alone.
    hours: Window  # Where a clock time said with it lies: "one at night" is 25:00.


class Figures(NamedTuple):
    """Digits with marks between them, and the language's habits in writing those."""

    text: str
    month_first: float
    literal: float


class Lexicon:
    def __init__(self, language: Language) -> None:
        data = language.data("calendar")
        self._numerals = Numerals(data["numerals"])
        self._habits = data["habits"]["month_first"], data["habits"]["literal"]
        phrases: dict[tuple[str, ...], Classes] = {}
        for name, value, listed in _entries(data):
            for phrase in listed.split(","):
                words = tuple(token.word for token in tokenize(phrase))
                phrases.setdefault(words, {})[name] = value
        self._phrases: dict[str, list[tuple[list[str], Classes]]] = {}
        for words in sorted(phrases, key=len, reverse=True):
            self._phrases.setdefault(words[0], []).append((list(words), phrases[words]))

    def scan(self, tokens: Sequence[Token]) -> list[Lexeme]:
        """The longest known phrase or numeral at each place, without overlaps."""
        words = [token.word for token in tokens]
        lexemes, numerals, end = [], [], 0
        for start, word in enumerate(words):
            if start < end:
                continue
            classes: Classes = {}
            for phrase, listed in self._phrases.get(word, ()):
                if len(phrase) == 1 or words[start : start + len(phrase)] == phrase:
                    end, classes = start + len(phrase), listed
                    break
            if word in self._numerals.words or word[:1].isdigit():
                stop, numeral = self._numerals.read(tokens, start)
                if numeral is None:
                    end, classes = stop, {"figures": Figures(word, *self._habits)}
                elif stop >= end:
                    end, classes = stop, (classes if stop == end else {}) | {"numeral": numeral}
                    numerals.append(len(lexemes))
            if classes:
                lexemes.append(Lexeme(start, end, classes, tokens[start].pause))
        for index in numerals:
            _classify(lexemes[index].classes, *neighbours(lexemes, index, index))
        return lexemes

    def as_said(self, tokens: Sequence[Token]) -> str:
        """The words as written, with "31" and "st" joined again."""
        suffixes = self._numerals.suffixes
        return "".join(("" if raw.lower() in suffixes else " ") + raw for _, raw, _ in tokens)[1:]


def neighbours(lexemes: Sequence[Lexeme], first: int, last: int) -> tuple[Classes, Classes]:
    """The classes just before and after a run of lexemes, unless punctuation parts them."""
    before: Classes = {}
    after: Classes = {}
    if first and lexemes[first - 1].end == lexemes[first].start and not lexemes[first].pause:
        before = lexemes[first - 1].classes
    if last + 1 < len(lexemes):
        following = lexemes[last + 1]
        if following.start == lexemes[last].end and not following.pause:
            after = following.classes
    return before, after


def _classify(classes: Classes, before: Classes, after: Classes) -> None:
    """Add what a numeral can be. In "two tickets" it is no part of a date or time."""
    numeral: Numeral = classes["numeral"]
    if numeral.ordinal:
        if numeral.value <= _DAYS:
            classes["ordinal"] = numeral
    elif "counted" in after or "count_cue" in before or "label" in before:
        classes.pop("ranked", None)
    else:
        classes["number"] = numeral
        if 1 <= numeral.value <= _DAYS and "meridiem" not in after and "oclock" not in after:
            classes["day"] = numeral


def _entries(data: dict[str, Any]) -> Iterator[tuple[str, Any, str]]:
    """Each class and value, with the comma-separated phrases that have them."""
    for name, listed in data["words"].items():
        yield name, None, listed
    for name, table in data["values"].items():
        for value, listed in table.items():
            yield name, int(value), listed
    for entry in data["parts"]:
        part = Part(*(Window.parse(entry[key]) or Window(0, 0) for key in Part._fields))
        for name, listed in entry["words"].items():
            yield name, part, listed
