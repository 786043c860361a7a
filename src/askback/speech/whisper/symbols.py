"""The tokens in which Whisper writes a digit or a letter."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from string import ascii_uppercase, digits

import numpy as np
from scipy.special import log_softmax, softmax

from askback.language.language import load_language
from askback.speech.interface import Samples
from askback.speech.whisper.model import Whisper

Rivals = Sequence[Mapping[str, float]]  # For each position, the chance of each symbol.

_APART, _TOGETHER, _ONLY_APART, _CLEAR = 0.6, 0.8, 1.25, 0.6  # Weights of log chances.
_SMALL_DIGITS = 1.0  # Text has more of 0, 1 and 2 than of other digits; a dictated number has not.
_FLOOR = 0.0005  # Whisper is now and then sure and wrong.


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
    return dict(zip(tokens, (weights / weights.sum()).tolist(), strict=True))


def pooled(apart: Rivals, together: Rivals) -> list[dict[str, float]]:
    """Calibrated chances of digits heard one by one and, if as many, in one pass."""
    scores = np.log([list(one.values()) for one in apart])
    if len(together) == len(apart):
        scores = _APART * scores + _TOGETHER * np.log([list(one.values()) for one in together])
    else:
        scores *= _ONLY_APART
    scores[:, :3] -= _SMALL_DIGITS
    # Errors come in company: a caller whose other digits are clear is seldom misheard.
    clear = np.exp(10 * log_softmax(scores, axis=1).max(axis=1).mean()) * min(len(apart) / 10, 1)
    shares = (1 - _FLOOR) * softmax(scores * (1 + _CLEAR * clear), axis=1) + _FLOOR / len(digits)
    return [dict(zip(digits, row, strict=True)) for row in shares.tolist()]


symbols_of = lru_cache(8)(Symbols)
