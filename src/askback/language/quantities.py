"""Find the dates, times and numbers in what a caller said."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from typing import NamedTuple

from askback.language.background import CUES, Background, Cues, Found, follow_on, settle_together
from askback.language.chart import GRAMMAR
from askback.language.choosing import SURE, Sentence
from askback.language.dates import cardinal_day
from askback.language.language import Language
from askback.language.lexicon import Lexicon
from askback.language.numerals import Numeral
from askback.language.times import FROM_NOW, PRESENT, rough_clock, settle
from askback.language.tokens import Mention, Token, tokenize

_NEGLIGIBLE = 0.005  # Of the likeliest reading's weight.
_LONGEST_KEPT = 400  # Characters of a sentence whose stretches are remembered.
_NO_BACKGROUND = Background()


class _Stretch(NamedTuple):
    mentions: Sequence[Mention]
    times: Sequence[Found]  # Also those that are none without a background, such as "pm".
    cues: Cues
    shifts: Sequence[Found]  # Days from the date under discussion: "the day after".
    from_now: bool  # It may read otherwise a minute later.


class QuantityReader:
    def __init__(self, language: Language) -> None:
        self._lexicon = Lexicon(language)
        words = language.data("calendar")["words"]
        listed = f"{words['later']},{words['earlier']}".split(",")
        self._shifting = frozenset(tokenize(phrase)[-1].word for phrase in listed)
        self._read_kept = lru_cache(4096)(self._read)
        self._shift_kept = lru_cache(4096)(self._shift)

    def find(
        self, tokens: Sequence[Token], now: datetime, background: Background = _NO_BACKGROUND
    ) -> list[Mention]:
        """Mentions of kind "date", "time" and "number", in order. Only unlike kinds overlap."""
        clock = rough_clock(now)
        read = self._read_kept if _is_short(tokens) else self._read
        mentions: list[Mention] = []
        times: list[Found] = []
        cues: list[tuple[int, str]] = []
        for offset, words in self._lexicon.stretches(tokens):
            stretch = read(words, clock)
            if stretch.from_now:
                stretch = read(words, now)
            for start, end, kind, candidates, certainty, day in stretch.mentions:
                mentions.append(
                    Mention(start + offset, end + offset, kind, candidates, certainty, day)
                )
            for start, end, time in stretch.times:
                times.append(Found(start + offset, end + offset, time))
            for at, cue in stretch.cues:
                cues.append((at + offset, cue))
            for start, end, days in stretch.shifts:
                shifted = _ranked([(background.held_day(now) + timedelta(days), 1.0)])
                mentions.append(Mention(start + offset, end + offset, "date", shifted))
                mentions.sort()
        if times and not mentions and times[0].end - times[0].start == len(tokens):
            cues.append((0, "correcting"))  # "PM", and nothing else.
        if len(times) > 1 or (times and background.window):
            mentions = _retimed(mentions, times, cues, now, background)
        return _with_bare_day(mentions, now) if background.asked == "date" else mentions

    def shift(self, tokens: Sequence[Token], now: datetime) -> Found | None:
        """The "two hours" of "two hours earlier", as minutes from the time under discussion."""
        if self._shifting.isdisjoint([token.word for token in tokens]):
            return None
        read = self._shift_kept if _is_short(tokens) else self._shift
        for offset, words in self._lexicon.stretches(tokens):
            if found := read(words, rough_clock(now)):
                return Found(found.start + offset, found.end + offset, found.value)
        return None

    def _shift(self, tokens: Sequence[Token], now: datetime) -> Found | None:
        chart = GRAMMAR.parse(self._lexicon.scan(tokens), now)
        for start in sorted(chart):
            for symbol, end, minutes in chart[start]:
                for following, _, sign in chart.get(end, ()) if symbol == "any_length" else ():
                    if following == "direction":
                        return Found(start, end, minutes * sign)
        return None

    def _read(self, tokens: Sequence[Token], now: datetime) -> _Stretch:
        lexemes = self._lexicon.scan(tokens)
        sentence = Sentence(lexemes, GRAMMAR.parse(lexemes, now), now)
        dates = sentence.dates()
        times = sentence.times(dates)
        taken = {
            index
            for start, end, value in (*dates, *times)
            if value.certainty >= SURE and end - start > 1
            for index in range(start, end)
        }
        mentions = sentence.numbers(taken, len(tokens))
        mentions += [_time_mention(one, now) for one in times if one.value.certainty]
        for start, end, day in dates:
            if day.certainty >= SURE or start not in taken:
                values = day.readings or [(self._lexicon.as_said(tokens[start:end]), 1.0)]
                mentions.append(Mention(start, end, "date", _ranked(values), day.certainty))
        cues = [(one.start, cue) for one in lexemes for cue in CUES if cue in one.classes]
        shifts = [
            Found(start, end, classes["shift"])
            for start, end, classes, _ in lexemes
            if "shift" in classes and start not in taken
        ]
        from_now = any(not FROM_NOW.isdisjoint(lexeme.classes) for lexeme in lexemes)
        return _Stretch(sorted(mentions), times, cues, shifts, from_now)


def _time_mention(found: Found, now: datetime) -> Mention:
    start, end, time = found
    windows, day = settle(time, now)
    implied = None if day is None else day.isoformat()
    return Mention(start, end, "time", _ranked(windows), time.certainty, implied)


def _retimed(
    mentions: list[Mention], times: list[Found], cues: Cues, now: datetime, background: Background
) -> list[Mention]:
    """With each time read beside the others. A plain "now" gives way to any other time."""
    others = [mention for mention in mentions if mention.kind != "time"]
    if len(times) > 1:
        firm = [one for one in times if not one.value.day or one.value.certainty > PRESENT]
        times = settle_together([one for one in firm if one.value.certainty], cues)
    has_date = any(mention.kind == "date" for mention in others)
    for start, end, time in times:
        if (time := follow_on(time, background, cues, has_date)).certainty:
            others.append(_time_mention(Found(start, end, time), now))
    return sorted(others)


def _with_bare_day(mentions: list[Mention], now: datetime) -> list[Mention]:
    """Asked for a date, a caller may give only the number of the day."""
    likely = [one for one in mentions if one.certainty >= SURE]
    if len(likely) != 1 or likely[0].kind != "number" or likely[0].certainty == 1:
        return mentions
    start, end, _, ((number, _),), _, _ = likely[0]
    if not (readings := cardinal_day(now, Numeral(min(int(number), 32))).readings):
        return mentions
    others = [one for one in mentions if one.kind != "date"]
    return sorted([*others, Mention(start, end, "date", _ranked(readings), 0.9)])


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


def _is_short(tokens: Sequence[Token]) -> bool:
    return sum([len(token.raw) for token in tokens]) <= _LONGEST_KEPT
