"""How a caller says a value."""

from collections.abc import Sequence
from datetime import date

import numpy as np

from askback.acts import Window
from askback.domain.domain import Domain
from askback.domain.model import Slot, SlotType
from askback.language.language import Language
from askback.language.saying import Sayer

_WEEK = 7


def pick(choices: Sequence[str], random: np.random.Generator) -> str:
    return choices[int(random.integers(len(choices)))]


class Namer:
    """Dates and times are whole adverbials. Nothing is said in a way that could mean another."""

    def __init__(self, domain: Domain, language: Language, today: date) -> None:
        self._domain, self._code, self._today = domain, language.code, today
        self._sayer, self._forms = Sayer(language), language.data("callers")["values"]
        calendar = language.data("calendar")
        self._calendar, self._cardinals = calendar["say"], calendar["numerals"]["cardinals"]

    def say(self, slot: Slot, value: str, random: np.random.Generator) -> str:
        if slot.type is SlotType.DATE:
            return self._date(date.fromisoformat(value), random)
        if slot.type is SlotType.TIME:
            window = Window.parse(value)
            return self._window(window, random) if window else value
        if slot.type is SlotType.NUMBER:
            return self._number(value)
        catalog = self._domain.catalog(slot.name)
        entry = catalog.find(value)
        spoken = entry.say(self._code) if entry else value
        return spoken if catalog.find(spoken) is entry else value

    def _number(self, value: object) -> str:
        return str(self._cardinals.get(str(value), value)).split(",")[0]

    def _date(self, day: date, random: np.random.Generator) -> str:
        ahead, names = (day - self._today).days, self._calendar
        if near := self._forms["near_days"].get(str(ahead)):
            return str(near)
        forms = [*self._forms["date"], *(self._forms["this_week"] if 0 < ahead < _WEEK else ())]
        weekday, month = names["weekdays"][day.weekday()], names["months"][day.month - 1]
        return pick(forms, random).format(weekday=weekday, day=day.day, month=month)

    def _window(self, window: Window, random: np.random.Generator) -> str:
        start, end = window
        minute = end if start is None else start
        if minute is None or minute % 30 or not (None in window or start == end):
            return self._sayer.window(window)
        form = "by" if start is None else "from" if end is None else "at"
        return pick(self._forms[form], random).format(clock=self._clock(minute))

    def _clock(self, minute: int) -> str:
        hour, forms = minute // 60 % 24, self._forms
        part = [words for since, words in forms["parts"].items() if int(since) <= hour][-1]
        count = forms["hours"].get(str(hour % 12)) or forms["hours"]["other"]
        form: str = forms["half_past" if minute % 60 else "whole"]
        return form.format(hour=count.format(self._number(hour % 12 or 12)), part=part)
