"""Rough pronunciations, from the rules in a language's names.toml."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

from askback.language.language import Language

_DOUBLED = re.compile(r"([^\d\n])\1+")


class Sounds:
    """A sound is a string with a character for each phoneme."""

    def __init__(self, language: Language) -> None:
        data = language.data("names")["sounds"]
        self._rules = [(re.compile(old, re.MULTILINE), new) for old, new in data["rules"]]
        vowels = self.vowels = data["vowels"]
        self._blur = {
            ord(sound): group[0] for group in (vowels, *data["confusable"]) for sound in group
        }
        self._consonants = self._blur | dict.fromkeys(map(ord, vowels))

    def of(self, word: str) -> str:
        """The sound of a folded word."""
        for pattern, replacement in self._rules:
            word = pattern.sub(replacement, word)
        return _DOUBLED.sub(r"\1", word)

    def of_each(self, words: Iterable[str]) -> dict[str, str]:
        """The same for many words, in one pass of each rule."""
        distinct = list(dict.fromkeys(words))
        return dict(zip(distinct, self.of("\n".join(distinct)).split("\n"), strict=False))

    def blurred(self, sound: str) -> str:
        """With all vowels alike, and each group of confusable consonants."""
        return sound.translate(self._blur)

    def skeleton(self, sound: str) -> str:
        """The blurred consonants alone."""
        return sound.translate(self._consonants)

    def distance(self, one: str, other: str) -> float:
        """Edits between two sounds. Swapping confusable phonemes counts as half."""
        blurred = Levenshtein.distance(self.blurred(one), self.blurred(other))
        return (Levenshtein.distance(one, other) + blurred) / 2
