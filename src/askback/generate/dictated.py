"""Dictated values and their parts, written so that any voice says them unmistakably."""

import re
from collections.abc import Iterable
from itertools import groupby, pairwise
from string import ascii_uppercase, digits

from askback.acts.dictation import UNSAID, Question
from askback.domain.model import Slot, SlotType
from askback.domain.shape import Pattern, pattern_for, symbols_of
from askback.generate.prompts import Prompts
from askback.language.language import Language
from askback.language.number_words import NumberWords
from askback.language.saying import Sayer

_DATE_FIELDS = {"day": (6, 8), "month": (4, 6), "year": (0, 4)}
_FEW_LETTERS = 3  # So few are each given a word.
_CONTEXT = 3  # Symbols said to show where a part lies.


class Dictated:
    def __init__(self, prompts: Prompts, language: Language) -> None:
        self._part, self._words = prompts.part, prompts.words
        self._sayer, self._numbers = Sayer(language), NumberWords(language)
        self._months = language.data("calendar")["say"]["months"]

    def value(self, slot: Slot, value: str) -> str:
        """A canonical value."""
        if slot.type in (SlotType.PERSON, SlotType.TEXT):
            return value
        symbols = symbols_of(value)
        return self.span(slot, symbols, 0, len(symbols))

    def span(self, slot: Slot, symbols: str, start: int, end: int, slowly: bool = False) -> str:
        if slot.type is SlotType.PAST_DATE:
            return self._date(symbols, start, end)
        if slot.type is SlotType.PERSON:
            letters = symbols[start:end].strip()
            say = self._with_word if slowly or len(letters) <= _FEW_LETTERS else str
            return "; ".join(", ".join(map(say, word)) for word in letters.split())
        pattern = _pattern(slot, symbols)
        cuts = [start, *(cut for cut in pattern.ends if start < cut < end), end]
        groups = (symbols[a:b].replace(UNSAID, "") for a, b in pairwise(cuts))
        return ", ".join(self._group(group) for group in groups if group)

    def owned(self, label: str) -> str:
        """ "Your phone number", but "the patient's name"."""
        return self._part("owned", self._whose(label), slot=label)

    def place(self, slot: Slot, label: str, question: Question) -> str:
        """What a part is called: "the last four digits", "the year", "your surname"."""
        _, symbols, start, end, _ = question
        if is_whole(question):
            return self.owned(label)
        if slot.type is SlotType.PAST_DATE:
            fields = [self._part("date_field", name) for name in _fields(start, end)]
            return self._sayer.join(fields)
        if slot.type is SlotType.PERSON:
            return self._place_in_name(slot, label, question)
        choices = _pattern(slot, symbols).choices
        length = max(len(choices), end)
        before = self.span(slot, symbols, _lead_in(_pattern(slot, symbols), start), start)
        return self._stretch(_kind(choices[start:end]), start, end, length, before)

    def shape(self, slot: Slot) -> str:
        """ "Ten digits", or "two letters and then four digits"."""
        shapes = []
        for pattern in slot.patterns:
            runs = groupby(pattern.choices, lambda choices: _kind([choices]))
            counted = [self._counted(kind, len(list(run))) for kind, run in runs]
            if len(counted) > 3:
                counted = [self._counted("mixed", len(pattern.choices))]
            shapes.append(self._sayer.join(counted))
        return self._sayer.join(list(dict.fromkeys(shapes))[:4], "or")

    def _place_in_name(self, slot: Slot, label: str, question: Question) -> str:
        _, symbols, start, end, _ = question
        words = [found.span() for found in re.finditer(r"\S+", symbols)]
        touched = [n for n, (a, b) in enumerate(words) if a < end and start < b]
        if not touched:
            return self.owned(label)
        first, last = touched[0], touched[-1]
        if len(touched) == len(words):
            name = self.owned(label)
        else:
            ends = last == len(words) - 1
            which = "given" if first == 0 else "surname" if ends else "middle"
            if first and ends and len(words) > 2:
                which = "surnames" if first < last else "last_surname"
            before = symbols[slice(*words[first - 1])].title()
            name = self._part("name_part", which, before=before)
            name = name if which == "middle" else self._part("owned", self._whose(label), slot=name)
        opens, closes = words[first][0], words[last][1]
        if start <= opens and end >= closes:
            return name
        before = ", ".join(symbols[max(opens, start - _CONTEXT) : start].replace(" ", ""))
        stretch = self._stretch("letter", start - opens, end - opens, closes - opens, before)
        return self._part("within", part=stretch, whole=name)

    def _stretch(self, kind: str, start: int, end: int, length: int, before: str) -> str:
        where = "first" if start <= 0 else "last" if end >= length else "after"
        size = "one" if end - start == 1 else "many"
        count = self._numbers.number(str(end - start))
        noun = self._words["symbols"][kind][size == "many"]
        variants = f"{where}_{size}_{kind}", f"{where}_{size}"
        return self._part("stretch", *variants, count=count, noun=noun, before=before)

    def _counted(self, kind: str, count: int) -> str:
        one, many = self._words["symbols"][kind]
        if count == 1:
            return self._part("single", kind, noun=one)
        return f"{self._numbers.number(str(count))} {many}"

    def _whose(self, label: str) -> str | None:
        return "impersonal" if re.search(self._words["impersonal"], label) else None

    def _group(self, symbols: str) -> str:
        runs = re.findall(r"\d+|\D", symbols)
        return ", ".join(" ".join(run) if run.isdecimal() else self._with_word(run) for run in runs)

    def _with_word(self, letter: str) -> str:
        word = self._words["alphabet"].get(letter)
        return self._part("letter", letter=letter, word=word) if word else letter

    def _date(self, symbols: str, start: int, end: int) -> str:
        fields = {name: symbols[slice(*_DATE_FIELDS[name])] for name in _fields(start, end)}
        said = {name: str(int(text)) for name, text in fields.items() if text.isdecimal()}
        if "month" in said:
            month = int(said["month"])
            said["month"] = self._months[month - 1] if 1 <= month <= 12 else said["month"]
        if "day" in said:
            said["ordinal"] = self._numbers.ordinal(said["day"])
        variant = "_".join(name for name in _DATE_FIELDS if name in said)
        return self._part("past_date", variant, **said)


def is_whole(question: Question) -> bool:
    _, symbols, start, end, _ = question
    return start == 0 and (end == 0 or 0 < len(symbols) <= end)


def _fields(start: int, end: int) -> list[str]:
    return [name for name, (a, b) in _DATE_FIELDS.items() if a < end and start < b]


def _pattern(slot: Slot, symbols: str) -> Pattern:
    """The one that fits, or else the one that the symbols so far are most like."""

    def likeness(pattern: Pattern) -> tuple[int, int]:
        fitting = sum(map(str.__contains__, pattern.choices, symbols))
        return fitting, -abs(len(pattern.choices) - len(symbols))

    return pattern_for(slot.patterns, symbols) or max(slot.patterns, key=likeness)


def _lead_in(pattern: Pattern, start: int) -> int:
    """Where the group starts that holds the symbol before `start`."""
    return max((end for end in pattern.ends if end < start), default=0)


def _kind(choices: Iterable[str]) -> str:
    possible = set("".join(choices))
    if possible <= set(digits):
        return "digit"
    return "letter" if possible <= set(ascii_uppercase) else "mixed"
