"""Which of a long list of names some words of a transcript may have been, by their sound."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from askback.domain.catalog import Catalog, Entry
from askback.language.language import load_language
from askback.language.names import load_lexicon
from askback.language.tokens import fold

_MAX_WORDS = 6  # In a span.
_PART = re.compile(r"\s*/\s*|(?<=\w{4})-(?=\w{4})|\s+-\s+")  # "Madrid-Atocha" is also "Atocha".
_WORD = re.compile(r"[^\W_]+")
_CLEAR_GAIN, _CLEAR_LIKENESS = 2.0, 0.7  # Of a span that is surely meant as some name.
_NOWHERE = -12.0  # The gain of a name in a sentence that has no place for it.
_MAX_COMPARED = 3000  # Of a longer list, the names that are nearest by a quicker measure.

Words = tuple[str, ...]


class Span(NamedTuple):
    sentence: int
    start: int
    end: int
    sound: str
    middle: float  # How far through its sentence's sound it is, from 0 to 1,
    reach: float  # and half of its share of that.
    is_plain: bool  # Everyday words only.

    def is_apart(self, other: "Span") -> bool:
        return abs(self.middle - other.middle) > max(self.reach, other.reach)


class Guess(NamedTuple):
    name: str
    span: Span
    gain: float  # Phonemes that agree, less those that do not, over all the sentences.
    likeness: NDArray[np.float32]  # From 0 to 1: of its best span in each sentence,
    spans: list[Span | None]  # and those spans.


class NameSounds:
    def __init__(self, catalogs: Sequence[Catalog], code: str) -> None:
        self._lexicon = load_lexicon(load_language(code))
        self._sounds = self._lexicon.sounds
        entries = [entry for catalog in catalogs for entry in catalog.entries]
        named = [name for entry in entries for name in _said_as(entry, code)]
        parts = (part for name in named for part in _PART.split(name)[1:] if len(part) > 4)
        words = {name: self._pieces(name) for name in (*named, *parts)}
        sound_of = self._sounds.of_each(word for each in words.values() for word in each)
        by_sound = {"".join(map(sound_of.__getitem__, w)): n for n, w in reversed(words.items())}
        by_sound.pop("", None)
        self._names, self._sharp = list(by_sound.values()), list(by_sound)
        self._consonants = re.compile(f"[^{self._sounds.vowels}]+")
        self._vowels = list(map(self._vowels_of, by_sound))
        self.sound = lru_cache(4096)(self._sound)

    def __len__(self) -> int:
        return len(self._names)

    def spans(self, number: int, words: Words, taken: set[int]) -> Iterator[Span]:
        """Those of sentence `number` that hold no word at a place in `taken`."""
        sounds, plain = zip(*map(self.sound, words), strict=True) if words else ((), ())
        ends = list(accumulate(map(len, sounds), initial=0))
        for start in range(len(words)):
            for end in range(start + 1, min(start + _MAX_WORDS, len(words)) + 1):
                if end - 1 in taken:
                    break
                if size := ends[end] - ends[start]:
                    middle, reach = (ends[start] + size / 2) / ends[-1], size / 2 / ends[-1]
                    sound = "".join(sounds[start:end])
                    yield Span(number, start, end, sound, middle, reach, all(plain[start:end]))

    def shortlist(self, spans: Sequence[Span], sentences: int, count: int) -> list[Guess]:
        """The names for one stretch of the speech: that where a name fits best."""
        if not spans or not self._names:
            return []
        names, gains, likeness = self._compare([span.sound for span in spans])
        best = spans[int(gains.max(axis=1).argmax())]
        apart = np.array([span.is_apart(best) for span in spans])
        # Unless a second name was clearly said, the best span may be in the wrong place.
        if ((gains >= _CLEAR_GAIN) & (likeness >= _CLEAR_LIKENESS))[apart].any():
            gains[apart] = _NOWHERE
        owners = np.array([span.sentence for span in spans])
        places = np.zeros((sentences, len(names)), np.intp)
        found = np.full(places.shape, _NOWHERE)
        for number in np.unique(owners):
            (own,) = np.nonzero(owners == number)
            places[number], found[number] = own[gains[own].argmax(axis=0)], gains[own].max(axis=0)
        overall = (found.max(axis=0) + found.mean(axis=0)) / 2
        guesses = []
        for n in np.argsort(-overall, kind="stable")[:count]:
            there = found[:, n] > _NOWHERE
            each = [spans[at] if ok else None for at, ok in zip(places[:, n], there, strict=True)]
            top, alike = spans[places[found[:, n].argmax(), n]], likeness[places[:, n], n] * there
            guesses.append(Guess(self._names[names[n]], top, overall[n], alike, each))
        return guesses

    def _compare(
        self, sounds: list[str]
    ) -> tuple[NDArray[np.intp], NDArray[np.floating], NDArray[np.floating]]:
        """The names that are worth a look; then, by sound and name, the gain and the likeness."""
        distinct, places = np.unique(sounds, return_inverse=True)
        sharp = distinct.tolist()
        names = np.arange(len(self._names))
        if len(names) > _MAX_COMPARED:
            scorer = Levenshtein.normalized_distance
            rough = process.cdist(sharp, self._sharp, scorer=scorer, dtype=np.float32)
            names = np.argpartition(rough.min(axis=0), _MAX_COMPARED)[:_MAX_COMPARED]
        edits = np.zeros((len(distinct), len(names)), np.float32)
        vowels = list(map(self._vowels_of, sharp))
        for share, said, listed in ((0.6, sharp, self._sharp), (0.4, vowels, self._vowels)):
            chosen = [listed[n] for n in names.tolist()]
            edits += share * process.cdist(said, chosen, scorer=Levenshtein.distance)
        own = np.array([len(self._sharp[n]) for n in names.tolist()], np.float32)
        heard = np.strings.str_len(distinct).astype(np.float32)[:, None]
        gains = 0.32 * own + 0.28 * heard - edits
        return names, gains[places], (1 - edits / np.maximum(own, heard))[places]

    def _vowels_of(self, sound: str) -> str:
        """Noise hides consonants first, and leaves the vowels and the rhythm."""
        return self._consonants.sub("-", sound)

    def _pieces(self, text: str) -> list[str]:
        """Its words, with figures as they are said: "22nd" is "twenty second"."""
        pieces: list[str] = []
        for word in _WORD.findall(fold(text)):
            ways = self._lexicon.variants(word) if word[0].isdigit() else ()
            pieces += ways[0].split() if ways else [word]
        return pieces

    def _sound(self, word: str) -> tuple[str, bool]:
        pieces = self._pieces(word)
        return "".join(map(self._sounds.of, pieces)), all(map(self._lexicon.is_common, pieces))


def _said_as(entry: Entry, code: str) -> tuple[str, ...]:
    """The spoken name and the aliases; not the data's own spelling, where that is neither."""
    return entry.say(code), *(name for name in entry.names(code) if name != entry.value)


@lru_cache(16)
def name_sounds(catalogs: frozenset[Catalog], code: str) -> NameSounds:
    return NameSounds(sorted(catalogs, key=lambda catalog: catalog.name), code)
