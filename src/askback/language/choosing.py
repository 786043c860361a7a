"""Choose among the parses of a run of words about dates, times and numbers."""

from datetime import datetime
from typing import Any

from askback.language.background import Found
from askback.language.chart import Chart
from askback.language.dates import Day, cardinal_day
from askback.language.faces import WEAK
from askback.language.lexicon import Classes, Lexeme, neighbours
from askback.language.times import Time, within
from askback.language.tokens import Mention

SURE = 0.5  # A date this certain keeps its words from being read as a time.
_UNITS = frozenset({"counted", "minute_unit", "hour_unit", "day_unit"})
_LINKS = frozenset({"at", "about", "on", "of", "the", "day_cue", "filler", "for"})
_MAX_LINKS = 4  # Between a part of the day and its hour.


class Sentence:
    """Chooses among the parses of a sentence, by their length and their neighbours."""

    def __init__(self, lexemes: list[Lexeme], chart: Chart, now: datetime) -> None:
        self._lexemes, self._chart, self._now = lexemes, chart, now
        self._ending = {lexeme.end: index for index, lexeme in enumerate(lexemes)}
        self._parses: dict[str, list[tuple[int, int, Any]]] = {"date": [], "time": []}
        for index, lexeme in enumerate(lexemes):
            for symbol, end, value in chart.get(lexeme.start, ()):
                if symbol in self._parses:
                    self._parses[symbol].append((index, end, value))
            if "day" in lexeme.classes and "day_cue" in neighbours(lexemes, index, index)[0]:
                day = cardinal_day(now, lexeme.classes["day"])
                self._parses["date"].append((index, lexeme.end, day))

    def dates(self) -> list[Found]:
        found: list[Found] = []
        for index, end, day in self._parses["date"]:
            if day.bare:
                day = _date_in_context(day, *neighbours(self._lexemes, index, self._ending[end]))
            if day.certainty:
                _keep_longest(found, Found(self._lexemes[index].start, end, day))
        return found

    def times(self, dates: list[Found]) -> list[Found]:
        dated = {
            index
            for start, end, day in dates
            if day.certainty >= SURE
            for index in range(start, end)
        }
        found: list[Found] = []
        for index, end, time in self._parses["time"]:
            start = self._lexemes[index].start
            if start in dated or end - 1 in dated:
                continue
            if time.certainty < 1:
                before, after = neighbours(self._lexemes, index, self._ending[end])
                vague = end == start + 1 and "vague" in self._lexemes[index].classes
                time = _time_in_context(time, before, after, vague)
                if time is not None and time.part and self._is_beside(dated, index, end):
                    time = time._replace(certainty=1.0)
            elif time.bare and "counted" in neighbours(self._lexemes, index, self._ending[end])[1]:
                continue
            if time is not None:
                _keep_longest(found, Found(start, end, time))
        return self._combined(found, dated) if len(found) > 1 else found

    def _is_beside(self, dated: set[int], index: int, end: int) -> bool:
        """Whether a date stands next to the words: "Friday night", "early on Friday"."""
        after = neighbours(self._lexemes, index, self._ending[end])[1]
        return self._lexemes[index].start - 1 in dated or end + ("on" in after) in dated

    def _combined(self, found: list[Found], dated: set[int]) -> list[Found]:
        """A part of the day settles the hour beside it, and is then no time of its own."""
        links = dated.union(
            *(range(start, end) for start, end, kinds, _ in self._lexemes if _LINKS & kinds.keys())
        )
        combined = [found[0]]
        for second in found[1:]:
            first = combined[-1]
            period, clock = (first, second) if first.value.part else (second, first)
            gap = set(range(first.end, second.start))
            if first.value.part and second.value.part and gap & dated and gap <= links:
                combined[-1] = second._replace(value=_narrowed(second.value, first.value))
                continue
            is_clock = not clock.value.part and clock.value.certainty >= WEAK
            if period.value.part and is_clock and gap <= links:
                time = within(clock.value, period.value.part, period.value.day)
                if time and len(gap - dated) <= _MAX_LINKS:
                    span = (clock.start, clock.end) if gap else (first.start, second.end)
                    combined[-1] = Found(*span, time)
                    continue
            combined.append(second)
        return combined

    def numbers(self, taken: set[int], length: int) -> list[Mention]:
        mentions = []
        for index, (start, end, classes, _) in enumerate(self._lexemes):
            if "numeral" in classes and not classes["numeral"].ordinal:
                value = classes["numeral"].digits or str(classes["numeral"].value)
                before, after = neighbours(self._lexemes, index, index)
                certainty = _number_certainty(classes, before, after, closes=end == length)
            elif "amount" in classes:
                value, certainty = str(classes["amount"]), 0.5
            elif "one" in classes and "counted" in neighbours(self._lexemes, index, index)[1]:
                value, certainty = "1", 0.3
            else:
                continue
            if certainty:
                certainty = min(certainty, WEAK) if start in taken else certainty
                mentions.append(Mention(start, end, "number", ((value, 1.0),), certainty))
        return mentions


def _narrowed(period: Time, other: Time) -> Time:
    """ "Late tomorrow evening" is the part of the evening that is late."""
    (start, end, _), (other_start, other_end, _) = period.readings[0], other.readings[0]
    start, end = max(start or 0, other_start or 0), min(end or 0, other_end or 0)
    return period._replace(readings=((start, end, 1.0),)) if start < end else period


def _date_in_context(day: Day, before: Classes, after: Classes) -> Day:
    if "ranked" in after or "weekday" in after or not _UNITS.isdisjoint(after.keys() - {"counted"}):
        return Day((), 0.0)
    if "label" in before or "pointer" in before:
        return Day((), 0.0)
    opens_time = day.certainty < SURE and "number" in after  # "On the 5 30".
    return Day(day.readings, 0.9) if "on" in before and not opens_time else day


def _time_in_context(time: Time, before: Classes, after: Classes, vague: bool) -> Time | None:
    if time.part:
        return time
    if "label" in before or (time.bare and not _UNITS.isdisjoint(after)):
        return None
    if vague and ("pointer" in before or "the" in before or "the" in after):
        return None
    if time.bare and before.keys() & {"at", "about", "moved"}:
        return time._replace(certainty=max(time.certainty, 0.9 if "at" in before else 0.7))
    if time.certainty <= WEAK and (vague or "for" in before):  # "For two" is rather a party.
        return time._replace(certainty=WEAK / 3)
    return time


def _number_certainty(classes: Classes, before: Classes, after: Classes, *, closes: bool) -> float:
    counts = not _UNITS.isdisjoint(after)
    if "vague" not in classes:
        return 1.0 if counts or "count_cue" in before else 0.6 if "at" in before else 0.9
    if "one" in classes:  # Also an article.
        return 0.6 if counts or closes or "count_cue" in before else 0.3
    if not counts and not {"pointer", "the", "ordinal"}.isdisjoint(before):
        return 0.0
    return 1.0 if counts or "count_cue" in before else 0.6


def _keep_longest(found: list[Found], new: Found) -> None:
    """Parses come by their start. The leftmost and longest wins; equals pool their readings."""
    if not found or new.start >= found[-1].end:
        found.append(new)
    elif new.start == found[-1].start and new.end > found[-1].end:
        found[-1] = new
    elif new[:2] == found[-1][:2]:
        best, other = sorted((found[-1].value, new.value), key=lambda value: -value.certainty)
        known = {reading[:-1] for reading in best.readings}
        if best.readings and known.isdisjoint(reading[:-1] for reading in other.readings):
            scale = 0.4 * other.certainty * _total(best) / (_total(other) or 1)
            extra = tuple((*reading[:-1], reading[-1] * scale) for reading in other.readings)
            best = best._replace(readings=best.readings + extra)
        found[-1] = Found(new.start, new.end, best)


def _total(value: Day | Time) -> float:
    return sum(reading[-1] for reading in value.readings)
