"""Sort tokens into the classes of words that a language's calendar.toml lists."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from askback.acts import Window
from askback.language.language import Language
from askback.language.numerals import Numeral, Numerals
from askback.language.tokens import DASH, Token, tokenize

Classes = dict[str, Any]  # Each class of a phrase, with its value there, if it has one.

_DAYS = 39  # Days run past 31, so that "April 32nd" can be called impossible.
_BLANK, _CAPITAL = Token("", "", pause=False), Token("", "X", pause=False)
_BEFORE_HOUR = frozenset(
    {"at", "about", "after", "before", "between", "and", "until", "to", "past", "half_past", "for"}
)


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
        phrases: dict[tuple[str, ...], Classes] = {(DASH,): {"until": None}}
        for name, value, listed in _entries(data):
            for phrase in listed.split(","):
                words = tuple(token.word for token in tokenize(phrase))
                phrases.setdefault(words, {})[name] = value
        self._phrases: dict[str, list[tuple[list[str], Classes]]] = {}
        for words in sorted(phrases, key=len, reverse=True):
            self._phrases.setdefault(words[0], []).append((list(words), phrases[words]))
        self._vocabulary = self._numerals.vocabulary.union(*phrases)

    def stretches(self, tokens: Sequence[Token]) -> Iterator[tuple[int, tuple[Token, ...]]]:
        """Each run of the lexicon's words, with its offset. It scans alone as it does in place.

        Blank tokens stand for the words around it, and keep only what `scan` looks at.
        """
        vocabulary, start = self._vocabulary, 0
        for end, (word, raw, pause) in enumerate(tokens):
            if word not in vocabulary and not word[:1].isdigit():
                if start < end:
                    after = _CAPITAL if raw.istitle() and not pause else _BLANK
                    yield _stretch(start, (*tokens[start:end], after))
                start = end + 1
        if start < len(tokens):
            yield _stretch(start, tuple(tokens[start:]))

    def scan(self, tokens: Sequence[Token]) -> list[Lexeme]:
        """The longest known phrase or numeral at each place, without overlaps."""
        words = [token.word for token in tokens]
        lexemes: list[Lexeme] = []
        numerals, end = [], 0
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
            start, end, classes, _ = lexemes[index]
            before, after = neighbours(lexemes, index, index)
            if "part" in after and "counted" in neighbours(lexemes, index, index + 1)[1]:
                after = lexemes[index + 2].classes  # "Two morning trains".
            if after or not _in_name(tokens, start, end):
                _classify(classes, before, after, opens=not start)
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


def _stretch(start: int, run: tuple[Token, ...]) -> tuple[int, tuple[Token, ...]]:
    return (start - 1, (_BLANK, *run)) if start else (0, run)


def _in_name(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether capitals show a name, as in "from Seven Sisters"."""
    if not start or end == len(tokens) or tokens[end].pause or tokens[start].pause:
        return False
    return tokens[start].raw.istitle() and tokens[end].raw.istitle()


def _classify(classes: Classes, before: Classes, after: Classes, *, opens: bool) -> None:
    """Add what a numeral can be. In "two tickets" it is no part of a date or time."""
    numeral: Numeral = classes["numeral"]
    if numeral.ordinal:
        if numeral.value <= _DAYS:
            classes["ordinal"] = numeral
        return
    timed = "meridiem" in after or "oclock" in after
    cued = "count_cue" in before and "numeral" not in after
    if not timed and ("counted" in after or "label" in before or cued):
        classes.pop("ranked", None)
        return
    classes["number"] = numeral
    if not timed and 1 <= numeral.value <= _DAYS:
        classes["day"] = numeral
    if "one" in classes or "needs_article" in after:  # "Una conexión", "dos por la tarde".
        is_hour = "article" in before or "at_the" in before
    elif "vague" in classes and "part" in after:  # "Is there one in the morning?"
        is_hour = opens or not _BEFORE_HOUR.isdisjoint(before)
    else:
        is_hour = True
    if is_hour or timed:
        classes["hour_number"] = numeral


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
