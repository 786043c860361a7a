"""Find the dates, times and numbers in what a caller said."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from askback.language.chart import GRAMMAR, Chart
from askback.language.dates import Day, cardinal_day
from askback.language.faces import WEAK
from askback.language.language import Language
from askback.language.lexicon import Classes, Lexeme, Lexicon, neighbours
from askback.language.times import FROM_NOW, PRESENT, Time, rough_clock, settle, within
from askback.language.tokens import Mention, Token

_SURE = 0.5  # A date this certain keeps its words from being read as a time.
_UNITS = frozenset({"counted", "minute_unit", "hour_unit", "day_unit"})
_LINKS = frozenset({"at", "about", "on", "of", "the", "day_cue", "filler", "for"})
_NEGLIGIBLE = 0.005  # Of the likeliest reading's weight.
_MAX_LINKS = 4  # Between a part of the day and its hour.
_LONGEST_KEPT = 400  # Characters of a sentence whose stretches are remembered.


class _Found(NamedTuple):
    start: int
    end: int
    value: Any


class _Stretch(NamedTuple):
    mentions: Sequence[Mention]
    n_times: int
    says_now: bool  # A plain "now", which gives way to any other time in the sentence.
    from_now: bool  # It may read otherwise a minute later.


class QuantityReader:
    def __init__(self, language: Language) -> None:
        self._lexicon = Lexicon(language)
        self._read_kept = lru_cache(4096)(self._read)

    def find(self, tokens: Sequence[Token], now: datetime) -> list[Mention]:
        """Mentions of kind "date", "time" and "number", in order. Only unlike kinds overlap."""
        clock, stretches, n_times = rough_clock(now), [], 0
        is_short = sum([len(token.raw) for token in tokens]) <= _LONGEST_KEPT
        read = self._read_kept if is_short else self._read
        for offset, words in self._lexicon.stretches(tokens):
            stretch = read(words, clock, True)
            if stretch.from_now:
                stretch = read(words, now, True)
            if stretch.mentions or stretch.n_times:
                stretches.append((offset, words, stretch))
                n_times += stretch.n_times
        mentions = []
        for offset, words, stretch in stretches:
            kept = read(words, now, False) if stretch.says_now and n_times > 1 else stretch
            for start, end, kind, candidates, certainty, day in kept.mentions:
                mentions.append(
                    Mention(start + offset, end + offset, kind, candidates, certainty, day)
                )
        return mentions

    def _read(self, tokens: Sequence[Token], now: datetime, keep_now: bool) -> _Stretch:
        lexemes = self._lexicon.scan(tokens)
        sentence = _Sentence(lexemes, GRAMMAR.parse(lexemes, now), now)
        dates = sentence.dates()
        found = sentence.times(dates)
        firm = [one for one in found if not one.value.day or one.value.certainty > PRESENT]
        times = [one for one in (found if keep_now else firm) if one.value.certainty]
        taken = {
            index
            for start, end, value in (*dates, *times)
            if value.certainty >= _SURE and end - start > 1
            for index in range(start, end)
        }
        mentions = sentence.numbers(taken, len(tokens))
        for start, end, time in times:
            windows, day = settle(time, now)
            implied = None if day is None else day.isoformat()
            mentions.append(Mention(start, end, "time", _ranked(windows), time.certainty, implied))
        for start, end, day in dates:
            if day.certainty >= _SURE or start not in taken:
                values = day.readings or [(self._lexicon.as_said(tokens[start:end]), 1.0)]
                mentions.append(Mention(start, end, "date", _ranked(values), day.certainty))
        from_now = any(not FROM_NOW.isdisjoint(lexeme.classes) for lexeme in lexemes)
        return _Stretch(sorted(mentions), len(found), len(firm) < len(found), from_now)


class _Sentence:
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

    def dates(self) -> list[_Found]:
        found: list[_Found] = []
        for index, end, day in self._parses["date"]:
            if day.bare:
                day = _date_in_context(day, *neighbours(self._lexemes, index, self._ending[end]))
            if day.certainty:
                _keep_longest(found, _Found(self._lexemes[index].start, end, day))
        return found

    def times(self, dates: list[_Found]) -> list[_Found]:
        dated = {
            index
            for start, end, day in dates
            if day.certainty >= _SURE
            for index in range(start, end)
        }
        found: list[_Found] = []
        for index, end, time in self._parses["time"]:
            start = self._lexemes[index].start
            if start in dated or end - 1 in dated:
                continue
            if time.certainty < 1:
                before, after = neighbours(self._lexemes, index, self._ending[end])
                vague = end == start + 1 and "vague" in self._lexemes[index].classes
                time = _time_in_context(time, before, after, vague)
                if time is not None and time.part and start - 1 in dated:
                    time = time._replace(certainty=1.0)
            elif time.bare and "counted" in neighbours(self._lexemes, index, self._ending[end])[1]:
                continue
            if time is not None:
                _keep_longest(found, _Found(start, end, time))
        return self._combined(found, dated) if len(found) > 1 else found

    def _combined(self, found: list[_Found], dated: set[int]) -> list[_Found]:
        """A part of the day settles the hour beside it, and is then no time of its own."""
        links = dated.union(
            *(range(start, end) for start, end, kinds, _ in self._lexemes if _LINKS & kinds.keys())
        )
        combined = [found[0]]
        for second in found[1:]:
            first = combined[-1]
            period, clock = (first, second) if first.value.part else (second, first)
            gap = set(range(first.end, second.start))
            is_clock = not clock.value.part and clock.value.certainty >= WEAK
            if period.value.part and is_clock and gap <= links:
                time = within(clock.value, period.value.part, period.value.day)
                if time and len(gap - dated) <= _MAX_LINKS:
                    span = (clock.start, clock.end) if gap else (first.start, second.end)
                    combined[-1] = _Found(*span, time)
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


def _date_in_context(day: Day, before: Classes, after: Classes) -> Day:
    if "ranked" in after or "weekday" in after or not _UNITS.isdisjoint(after.keys() - {"counted"}):
        return Day((), 0.0)
    if "label" in before or "pointer" in before:
        return Day((), 0.0)
    opens_time = day.certainty < _SURE and "number" in after  # "On the 5 30".
    return Day(day.readings, 0.9) if "on" in before and not opens_time else day


def _time_in_context(time: Time, before: Classes, after: Classes, vague: bool) -> Time | None:
    if time.part:
        return time
    if "label" in before or (time.bare and not _UNITS.isdisjoint(after)):
        return None
    if vague and ("pointer" in before or "the" in before or "the" in after):
        return None
    if time.bare and ("at" in before or "about" in before):
        return time._replace(certainty=max(time.certainty, 0.9 if "at" in before else 0.7))
    if time.certainty <= WEAK and (vague or "for" in before):  # "For two" is rather a party.
        return time._replace(certainty=WEAK / 3)
    return time


def _number_certainty(classes: Classes, before: Classes, after: Classes, *, closes: bool) -> float:
    counts = not _UNITS.isdisjoint(after)
    if "vague" not in classes:
        return 1.0 if counts or "count_cue" in before else 0.6 if "at" in before else 0.9
    if "one" in classes:  # Also an article.
        return 0.6 if counts or closes or "count_cue" in before else 0.05
    if not counts and not {"pointer", "the", "ordinal"}.isdisjoint(before):
        return 0.0
    return 1.0 if counts or "count_cue" in before else 0.6


def _keep_longest(found: list[_Found], new: _Found) -> None:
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
        found[-1] = _Found(new.start, new.end, best)


def _total(value: Day | Time) -> float:
    return sum(reading[-1] for reading in value.readings)


def _ranked(readings: Iterable[tuple[object, float]]) -> tuple[tuple[str, float], ...]:
    weights: dict[str, float] = {}
    for value, weight in readings:
        text = str(value)
        weights[text] = weights.get(text, 0.0) + weight
    if len(weights) > 1:
        least = _NEGLIGIBLE * max(weights.values())
        weights = {text: weight for text, weight in weights.items() if weight > least}
    if len(weights) == 1:
        return ((next(iter(weights)), 1.0),)
    total = sum(weights.values()) * (1 + 1e-12)  # So that rounding never passes 1.
    return tuple(
        [(text, weights[text] / total) for text in sorted(weights, key=lambda text: -weights[text])]
    )
