"""Names spelled aloud: "L E E D S", "l for lima, double e, d, s"."""

from collections.abc import Iterator
from itertools import compress
from typing import NamedTuple

from askback.language.names import Lexicon, Words
from askback.understand.names.forms import Rank
from askback.understand.names.index import MAX_CANDIDATES, FormIndex
from askback.understand.names.matcher import Match, Matcher

_MIN_LETTERS = 3
_PLAINLY_SPELLED = 5  # So many letters in a row are no accident, asked for or not.
_MAX_STRAYS = 2  # Words at either end that only sound like letters: "oh", "de", "a".


class _Letter(NamedTuple):
    start: int
    end: int
    text: str  # Two characters for "double e".


class Speller:
    def __init__(self, index: FormIndex, matcher: Matcher, lexicon: Lexicon) -> None:
        self._index = index
        self._matcher = matcher
        self._lexicon = lexicon
        self._openers = {phrase[0] for phrase in lexicon.letters} | set(lexicon.letter_repeats)
        self._seconds = self._openers.union(*lexicon.letters, *lexicon.letter_examples)

    def find(self, words: Words, expected: bool) -> Iterator[tuple[int, int, Match]]:
        """Spans that spell a name or nearly do; or, when one is expected, begin to."""
        if self._seconds.isdisjoint(compress(words[1:], map(self._openers.__contains__, words))):
            return  # No letter goes on, or is followed by another.
        for run in self._runs(words):
            readings = [
                (part[0].start, part[-1].end, "".join(letter.text for letter in part))
                for part in self._trimmed(run, words)
            ]
            readers = [self._whole, self._begun] if expected else [self._whole]
            if expected or len(run) >= _PLAINLY_SPELLED:
                readers.append(self._nearly)
            for read in readers:
                matches = (
                    (start, end, match)
                    for start, end, letters in readings
                    if len(letters) >= _MIN_LETTERS and (match := read(letters))
                )
                if found := next(matches, None):
                    yield found
                    break

    def _whole(self, letters: str) -> Match | None:
        form = self._index.form(letters)
        if form is None or form.rank >= Rank.CLIPPED:
            return None
        return Match(form.shares, 1.0, form, exact=True)

    def _begun(self, letters: str) -> Match | None:
        limit = 4 * MAX_CANDIDATES
        forms = self._index.starting_with(letters, limit)
        if not forms or len(forms) == limit:
            return None
        # "Madr" begins the town and its stations; the shortest form stands for the longer ones.
        shortest = "".join(forms[0].words)
        if not all("".join(form.words).startswith(shortest) for form in forms) and any(
            form.shares != forms[0].shares for form in forms
        ):
            return None
        candidates = tuple((value, 0.9 * share) for value, share in forms[0].shares)
        return Match(candidates, 0.85, forms[0], exact=False)

    def _nearly(self, letters: str) -> Match | None:
        return self._matcher.fuzzy((letters,), True, True)

    def _trimmed(self, run: list[_Letter], words: Words) -> Iterator[list[_Letter]]:
        """The run, then what is left of it without function words at its ends."""
        for head in range(self._strays(run[:_MAX_STRAYS], words) + 1):
            for tail in range(self._strays(run[: -_MAX_STRAYS - 1 : -1], words) + 1):
                if part := run[head : len(run) - tail]:
                    yield part

    def _strays(self, letters: list[_Letter], words: Words) -> int:
        is_stray = [words[letter.start] in self._lexicon.function for letter in letters]
        return [*is_stray, False].index(False)

    def _runs(self, words: Words) -> Iterator[list[_Letter]]:
        run: list[_Letter] = []
        at = 0
        while at <= len(words):
            if at < len(words) and words[at] in self._openers and (got := self._letter(words, at)):
                run.append(got)
                at = got.end
                continue
            if len(run) > 1:
                yield run
            run = []
            at += 1

    def _letter(self, words: Words, start: int) -> _Letter | None:
        letters = self._lexicon.letters
        repeats = self._lexicon.letter_repeats.get(words[start], 0)
        for at, times in ((start, 1), (start + 1, repeats)):
            for phrase in (words[at : at + 2], words[at : at + 1]):
                if times and (letter := letters.get(phrase)):
                    end = self._after_example(words, at + len(phrase), letter)
                    return _Letter(start, end, letter * times)
        return None

    def _after_example(self, words: Words, at: int, letter: str) -> int:
        """Skips "for lima" after "l"."""
        for link in (words[at : at + 2], words[at : at + 1]):
            if link in self._lexicon.letter_examples and at + len(link) < len(words):
                example = words[at + len(link)]
                # In Spanish "e de e" is three letters, and "ele de Lugo" is one.
                is_letter = (example,) in self._lexicon.letters and link in self._lexicon.letters
                if example[0] == letter and not is_letter:
                    return at + len(link) + 1
        return at
