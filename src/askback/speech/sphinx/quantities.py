"""Draw dates, times and numbers as callers say them."""

import re
from random import Random
from string import ascii_lowercase

from askback.domain.model import Slot, SlotType
from askback.language.language import Language
from askback.language.names import load_lexicon
from askback.language.tokens import fold
from askback.speech.sphinx.data import table

_OPTIONAL = re.compile(r"\[([^]]*)\]")
_HOLE = re.compile(r"\{(\w+)(?:-(\d+))?\}")
_SMALL = 10  # Most answers to a number question are among its first few values.
_LARGEST_PLAIN = 99
_RARER = 0.25  # How much less often each next way to say a thing is used.
_ANY_LANGUAGE = {
    "date": "{relative_day} | {weekday} | {1-31} {month}",
    "time": "{1-23} | {1-23} {10-59} | {part}",
    "by": "{before} {time}",
    "window": "{after} {time} | {part}",
    "count": "{small}",
    "large": "{1-99}",
    "digits": "{0-9} | {0-9} {digits} | {0-9} {0-9} {digits}",
    "letter": "|".join(ascii_lowercase),
    "letters": "{letter} | {letter} {letters} | {letter} {letter} {letters}",
    "code": "{letters} {digits} | {digits} {letters} | {letters} | {digits}",
    "past_date": "{1-31} {month} {1-99}",
    "dictated": "{symbols}",
}


class Quantities:
    def __init__(self, language: Language, rng: Random) -> None:
        self._rng, self._lexicon = rng, load_lexicon(language)
        calendar = language.data("calendar")
        self._classes = {name: [listed] for name, listed in calendar["words"].items()}
        self._classes |= {name: [*by.values()] for name, by in calendar["values"].items()}
        self._classes["ordinal"] = [*calendar["numerals"]["ordinals"].values()]
        for part in calendar["parts"]:
            for name, listed in part["words"].items():
                self._classes.setdefault(name, []).append(listed)
        rules = _ANY_LANGUAGE | table(language.code, "rules")
        self._rules = {name: text.split("|") for name, text in rules.items()}

    def draw(self, kind: str, asked: Slot | None = None) -> list[str]:
        """The folded words of a date, time, by, window or count."""
        if kind == "count" and asked and asked.type is SlotType.NUMBER:
            return fold(self._answer(max(asked.minimum, 0), max(asked.maximum, 0))).split()
        return fold(self._say(kind)).split()

    def dictated(self, symbols: str) -> list[str]:
        """The folded words of a turn in which digits, a code, letters or a past date are given."""
        self._rules["symbols"] = [f"{{{symbols}}}"]
        return self.draw("dictated")

    def _answer(self, low: int, high: int) -> str:
        if low <= _LARGEST_PLAIN and self._rng.random() < 0.8:
            return self._number(low, min(high, low + _SMALL))
        if low > _LARGEST_PLAIN or (high > _LARGEST_PLAIN and self._rng.random() < 0.5):
            return self._say("large")
        return self._number(low, high)

    def _number(self, low: int, high: int) -> str:
        return self._lexicon.variants(str(self._rng.randint(low, min(high, _LARGEST_PLAIN))))[0]

    def _say(self, name: str, last: str | None = None) -> str:
        rng = self._rng
        if last:
            return self._number(int(name), int(last))
        if name == "small":
            return self._number(1, _SMALL)
        if name not in self._rules:
            ways = rng.choice(self._classes.get(name, [""])).split(",")
            # The later forms of a day or month are only written: "tues", "tmrw".
            if name in ("weekday", "month", "relative_day"):
                return str(ways[0])
            return str(rng.choices(ways, [_RARER ** min(n, 2) for n in range(len(ways))])[0])
        text = _OPTIONAL.sub(lambda part: rng.choice((part[1], "")), rng.choice(self._rules[name]))
        return _HOLE.sub(lambda hole: self._say(*hole.groups()), text)
