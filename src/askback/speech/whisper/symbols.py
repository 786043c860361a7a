"""The tokens in which Whisper writes a digit or a letter."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from string import ascii_uppercase, digits

import numpy as np

from askback.language.language import load_language
from askback.speech.interface import Samples
from askback.speech.whisper.model import Whisper

_TEMPERATURE = 1.0
_FLOOR = 0.002  # Spread over all the symbols: Whisper is now and then sure and wrong.


class Symbols:
    def __init__(self, whisper: Whisper, language: str) -> None:
        spoken = load_language(language)
        names, alike = (
            spoken.data("names")["numbers"]["cardinals"],
            spoken.data("listening").get("sounds_like", {}),
        )
        vocabulary = whisper.tokenizer.get_vocab(with_added_tokens=False)

        def tokens(words: Iterable[str], marks: Iterable[str]) -> list[int]:
            forms = {m + form for w in words for form in (w, w.capitalize()) for m in marks}
            return sorted(vocabulary[form] for form in forms if form in vocabulary)

        self.digit_words = {w: d for d in digits for w in (d, names[d], *alike.get(d, ()))}
        # Ġ is the space before a word.
        self._plain = {d: tokens([d], ("Ġ", "")) + tokens([names[d]], "Ġ") for d in digits}
        self._plain |= {letter: tokens([letter], ("Ġ", "")) for letter in ascii_uppercase}
        self._alone = {d: self._plain[d] + tokens(alike.get(d, ()), "Ġ") for d in digits}
        self.of_token = {token: symbol for symbol, ids in self._plain.items() for token in ids}
        # With these barred, each digit has a step of its own.
        self.numbers = [n for token, n in vocabulary.items() if re.search("[0-9]{2}", token)]

    def rivals(self, chances: Samples, among: str) -> dict[str, float]:
        """The chance of each symbol at a step that wrote one."""
        return _shares(chances, {symbol: self._plain[symbol] for symbol in among})

    def digit(self, chances: Samples) -> tuple[dict[str, float], float]:
        """The chance of each digit if a word by itself is one, and the chance that it is."""
        return _shares(chances, self._alone), sum(chances[n].sum() for n in self._alone.values())


def _shares(chances: Samples, tokens: Mapping[str, list[int]]) -> dict[str, float]:
    weights = np.array([float(chances[ids].sum()) + 1e-12 for ids in tokens.values()])
    weights **= 1 / _TEMPERATURE
    shares = (1 - _FLOOR) * weights / weights.sum() + _FLOOR / len(weights)
    return dict(zip(tokens, shares.tolist(), strict=True))


symbols_of = lru_cache(8)(Symbols)
