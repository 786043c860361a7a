"""Split what a caller said into comparable words."""

import re
import unicodedata
from typing import NamedTuple

_MARKS = re.compile("[\u0300-\u036f'’`´ʼ]")
_TOKEN = re.compile(r"\d+(?:[:./-]\d+)*|[^\W\d_]+(?:['’`´ʼ][^\W\d_]+)*|&")
_PAUSE = re.compile(r"[,;:.!?¿¡—…]|\s-")


class Token(NamedTuple):
    word: str  # Folded: "King’s" is "kings", "León" is "leon".
    raw: str  # As written.
    pause: bool  # Punctuation comes before it. Recognisers often write none.


class Mention(NamedTuple):
    """Tokens `start` up to `end` may name a value. Mentions may overlap; the decoder chooses."""

    start: int
    end: int
    kind: str  # "date", "time", "number", or the name of a catalog.
    candidates: tuple[tuple[str, float], ...]  # Values, likeliest first; weights sum to at most 1.
    certainty: float = 1.0  # That the words, out of context, are such a value at all.
    day: str | None = None  # The date that a time implies, as "tonight" and "in two hours" do.


def fold(text: str) -> str:
    """Without case, accents or apostrophes."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text.replace("´", "'").casefold()))


def tokenize(text: str) -> list[Token]:
    """Letters and digits part ("5pm" is two tokens); "17:30" and "3/4" stay whole."""
    text = unicodedata.normalize("NFC", text)
    tokens, end = [], 0
    for match in _TOKEN.finditer(text):
        pause = _PAUSE.search(text, end, match.start()) is not None
        tokens.append(Token(fold(match[0]), match[0], pause))
        end = match.end()
    return tokens
