"""Phones for any word: from the dictionary, else from espeak-ng, else from the language's rules."""

import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, product

from askback.language.language import Language
from askback.language.names import load_lexicon
from askback.language.tokens import fold
from askback.speech.sphinx.data import table
from askback.speech.sphinx.model import Model

_MOST_WAYS = 8  # For one name.
_LONGEST = 60  # Phones. Nobody says a longer name whole.
_ESPEAK_VOICES = {"en": "en-us"}
_ESPEAK_SECONDS = 60
_UNSPOKEN = re.compile(r"\([a-z-]+\)|[ˈˌː\s]")  # A change of language, stress, length.
_WORD = re.compile(r"\d+(?:st|nd|rd|th)\b|\d+|[^\W\d_]+(?:['’][^\W\d_]+)*|&", re.IGNORECASE)
_ACRONYM = 4  # Capitals, at most, that may be spelt out.


class Pronouncer:
    def __init__(self, model: Model, language: Language) -> None:
        self._listed, self._code = model.pronunciations, language.code
        self._lexicon = load_lexicon(language)
        self._phones = {phone.lower(): phone for phone in sorted(model.phones)}
        self._guessed: dict[str, list[str]] = {}

    def of_each(self, texts: Iterable[str]) -> dict[str, list[str]]:
        """The ways to say each word or name. There are none if its letters have no sounds."""
        readings = {text: [self._readings(word) for word in words_of(text)] for text in texts}
        words = {word for parts in readings.values() for ways in parts for w in ways for word in w}
        self._guess(sorted(word for word in words if not self._known(word)))
        return {
            text: _joined([[p for way in ways for p in self._phrase(way)] for ways in parts])
            for text, parts in readings.items()
        }

    def _readings(self, word: str) -> list[list[str]]:
        """ "St" is "street" or "saint", and "SFO" may be three letters."""
        folded = fold(word)
        full = [way.split() for way in self._lexicon.variants(folded)]
        if folded[:1].isdigit():
            spoken = [way for way in full if not way[0][0].isdigit()]
            return spoken or [[self._lexicon.variants(digit)[0] for digit in _digits(folded)]]
        longer = [way for way in full if len(way[0]) > len(folded) and way[0].isalpha()]
        longer = longer if word != folded or word == "&" else []  # Only names are abbreviated.
        spelt = [list(folded)] if word.isupper() and 1 < len(word) <= _ACRONYM else []
        return [*longer, [word.lower()], *spelt]

    def _known(self, word: str) -> list[str]:
        return self._listed.get(fold(word)) or self._guessed.get(word, [])

    def _phrase(self, words: Sequence[str]) -> list[str]:
        return _joined([self._known(word) for word in words])

    def _guess(self, words: Sequence[str]) -> None:
        for word, ipa in zip(words, _espeak(words, self._code), strict=True):
            phones = self._spell(_UNSPOKEN.sub("", ipa), table(self._code, "ipa"))
            sound = "" if phones else self._lexicon.sounds.of(fold(word))
            phones = phones or self._spell(sound, table(self._code, "sounds"))
            self._guessed[word] = [phones] if phones else []

    def _spell(self, sound: str, choices: Mapping[str, str]) -> str:
        """A sound that the table lacks is taken for the phone of its own name."""
        pattern = "|".join((*sorted(choices, key=len, reverse=True), "."))
        phones: list[str] = []
        for piece in re.findall(pattern, sound):
            ways = (way.lower().split() for way in (*choices.get(piece, piece).split("|"), piece))
            usable = (way for way in ways if all(phone in self._phones for phone in way))
            phones += [self._phones[phone] for phone in next(usable, ())]
        return " ".join(phones)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text)


def _digits(word: str) -> list[str]:
    return [str(int(character)) for character in word if character.isdecimal()]


def _joined(parts: Sequence[Sequence[str]]) -> list[str]:
    """Each way through the parts, skipping those with no sound."""
    ways = islice(product(*(dict.fromkeys(part) for part in parts if part)), _MOST_WAYS)
    return [" ".join(" ".join(way).split()[:_LONGEST]) for way in ways if way]


def _espeak(words: Sequence[str], language: str) -> list[str]:
    """Each word in the International Phonetic Alphabet; all empty if espeak-ng cannot say."""
    lines: list[str] = []
    if words and (program := shutil.which("espeak-ng")):
        command = [program, "-q", "--ipa", "-b", "1", "-v", _ESPEAK_VOICES.get(language, language)]
        text = "".join(f"{word[:_LONGEST]}\n" for word in words)
        try:
            lines = subprocess.run(
                command, input=text, capture_output=True, encoding="utf-8", timeout=_ESPEAK_SECONDS
            ).stdout.splitlines()
        except (OSError, UnicodeError, subprocess.TimeoutExpired):
            lines = []
    return lines if len(lines) == len(words) else [""] * len(words)
