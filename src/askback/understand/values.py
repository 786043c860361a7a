"""From tagged units to the acts that carry values, with a probability for each choice of value."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from askback.acts import Acts, Kind, Window, act
from askback.domain.domain import Domain
from askback.domain.model import Slot, SlotType
from askback.language.language import Language
from askback.language.tokens import Mention, fold
from askback.numerics.kernel import Ints
from askback.understand.decoder import Context
from askback.understand.sentences import ELSEWHERE, REPAIR, tag_meanings
from askback.understand.spotting import Unit, parse_window

MAX_READINGS = 12
NEGLIGIBLE = 0.004
_PASSED = 0.01  # The weight of an hour that is already over.
_GRACE = 15  # Minutes for which it does not yet count as over.
_QUIET = 0.002  # Added to each hour's share of the departures.

Options = list[tuple[str, float]]

_act = lru_cache(4096)(act)


class _Said(NamedTuple):
    at: int
    slot: Slot
    kind: Kind
    options: Options
    mention: Mention | None  # None for words that the data does not list.


class ValueReader:
    def __init__(
        self, domain: Domain, language: Language, classes: Mapping[str, int], cues: Ints
    ) -> None:
        self._meanings, self._classes = tag_meanings(domain), classes
        self._repairs = frozenset((cues == REPAIR).nonzero()[0].tolist())
        self._elsewhere = frozenset((cues == ELSEWHERE).nonzero()[0].tolist())
        lists = language.data("phrases")["lists"]
        self._either = frozenset(map(fold, lists["either"]))
        self._plus = frozenset(map(fold, lists.get("plus", ())))
        self._back = frozenset(map(fold, lists.get("back", ())))
        self._date = next((s for s in domain.slots.values() if s.type == SlotType.DATE), None)
        sources: list[Any] = [task.source for task in domain.tasks.values()]
        self._timetable = next((one for one in sources if hasattr(one, "busy_hours")), None)

    def read(
        self, units: Sequence[Unit], tagged: Iterable[tuple[int, int]], context: Context
    ) -> list[tuple[Acts, float]]:
        """`tagged` pairs the position of each unit that is a value with its tag."""
        said = [self._said(units, at, tag) for at, tag in tagged]
        said = self._standing(units, self._outward(units, said))
        dates = [one for one in said if one.slot is self._date and one.kind == Kind.INFORM]
        if self._date and not dates:
            for one in said:
                if one.mention and one.mention.day and one.kind == Kind.INFORM:
                    dates = [_Said(one.at, self._date, one.kind, [(one.mention.day, 1.0)], None)]
                    break
            said += dates
        today = context.now.date().isoformat()
        date = context.values.get(self._date.name, today) if self._date else today
        is_today = (dates[0].options[0][0] if dates else date) == today
        minute = context.now.hour * 60 + context.now.minute if is_today else 0

        readings: list[tuple[Acts, float]] = [((), 1.0)]
        for one in said:
            is_time = one.slot.type == SlotType.TIME
            options = self._times(one, minute) if is_time else one.options
            readings = [
                ((*acts, _act(one.kind, one.slot.name, value)), share * weight)
                for acts, share in readings
                for value, weight in options
            ]
            if len(readings) > 1:
                readings = sorted(readings, key=itemgetter(1), reverse=True)[:MAX_READINGS]
        return readings

    def strays(self, units: Sequence[Unit]) -> bool:
        """Whether the words speak of some other service."""
        return not self._elsewhere.isdisjoint([unit.word for unit in units])

    def is_odd(self, units: Sequence[Unit], tagged: Mapping[int, int]) -> bool:
        """Two places in one role with no repair between, or one denied and the other replaced."""
        said = [self._said(units, at, tag) for at, tag in tagged.items()]
        places = [one for one in said if one.slot.type == SlotType.PLACE]
        for old, new in pairwise(places):
            between = units[old.at + 1 : new.at]
            if old.slot is new.slot:
                odd = old.kind == new.kind
                odd = odd and not (self._repairs_in(between) or _has(between, self._either))
            else:
                odd = len(places) == 2 and old.kind == Kind.DENY != new.kind
            if odd and old.options != new.options:
                return True
        return False

    def _said(self, units: Sequence[Unit], at: int, tag: int) -> _Said:
        slot, kind = self._meanings[tag - 1]
        mention = units[at].mentions.get(self._classes[slot.name])
        if mention is None:
            raw = " ".join(token.raw for token in units[at].tokens)
            return _Said(at, slot, kind, [(raw, 1.0)], None)
        return _Said(at, slot, kind, list(mention.candidates), mention)

    def _outward(self, units: Sequence[Unit], said: list[_Said]) -> list[_Said]:
        """In "to York on Monday and back on Friday", Friday is for a later search."""
        placed = dated = False
        for count, (one, following) in enumerate(pairwise(said), 1):
            placed |= one.slot.type == SlotType.PLACE
            dated |= one.slot is self._date
            if placed and dated and _has(units[one.at + 1 : following.at], self._back):
                later = (SlotType.DATE, SlotType.TIME)
                return said[:count] + [rest for rest in said[count:] if rest.slot.type not in later]
        return said

    def _standing(self, units: Sequence[Unit], said: Sequence[_Said]) -> list[_Said]:
        """A slot is informed once: by the last word on it, unless both are meant."""
        if len({one.slot.name for one in said}) == len(said) and not self._repairs_in(units):
            return list(said)
        standing: dict[tuple[str, Kind, str], _Said] = {}
        for before, new in zip([None, *said], said, strict=False):
            between = units[before.at + 1 : new.at] if before else ()
            repaired = self._repairs_in(between)
            if before and repaired and before.options == new.options:  # Said in the wrong role.
                standing.pop(_key(before), None)
            old = standing.get(_key(new))
            if old and old.mention and not new.mention and not repaired:
                continue
            if old and old is before and not repaired:
                if _has(between, self._either):
                    both = [(value, weight / 2) for value, weight in old.options + new.options]
                    new = new._replace(options=both)
                elif new.slot.type == SlotType.NUMBER and _has(between[-1:], self._plus):
                    new = new._replace(options=_summed(old.options, new.options))
                elif new.slot.type == SlotType.TIME:
                    new = new._replace(options=_spanning(old.options, new.options) or new.options)
            standing[_key(new)] = new
        return list(standing.values())

    def _repairs_in(self, units: Sequence[Unit]) -> bool:
        return not self._repairs.isdisjoint([unit.word for unit in units])

    def _times(self, said: _Said, minute: int) -> Options:
        """Windows in the slot's role, weighted by the clock and by when anything runs."""
        busy = self._timetable.busy_hours if self._timetable else None
        options = []
        for text, weight in said.options:
            if window := parse_window(text):
                moment = window.end or window.start or 0
                weight *= _PASSED if moment + _GRACE < minute else 1.0
                weight *= 1.0 if busy is None else _QUIET + float(busy[moment // 60 % 24])
                text = _in_role(window, said.slot.role)
            options.append((text, weight))
        total = sum(weight for _, weight in options)
        return [(text, weight / total) for text, weight in options]


@lru_cache(4096)
def _in_role(window: Window, role: str | None) -> str:
    return str(window.in_role(role))


def _has(units: Sequence[Unit], words: frozenset[str]) -> bool:
    return any(unit.tokens[0].word in words for unit in units)


def _summed(some: Options, more: Options) -> Options:
    """ "Two adults and a child" are three."""
    pairs = [(a, b, p * q) for a, p in some for b, q in more if a.isdecimal() and b.isdecimal()]
    return [(str(int(a) + int(b)), weight) for a, b, weight in pairs] or more


def _key(said: _Said) -> tuple[str, Kind, str]:
    return said.slot.name, said.kind, said.options[0][0] if said.kind == Kind.DENY else ""


def _spanning(starts: Options, ends: Options) -> Options:
    """ "After three" and "before five" make one window."""
    return [
        (str(Window(first.start, second.end)), weight * other)
        for text, weight in starts
        if (first := parse_window(text)) and first.end is None
        for text, other in ends
        if (second := parse_window(text)) and second.start is None
        if 0 < (second.end or 0) - (first.start or 0) <= 12 * 60
    ]
