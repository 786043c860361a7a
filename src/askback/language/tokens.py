"""Split what a caller said into comparable words."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_MARKS = re.compile("[\u0300-\u036f'’`´ʼ]")
_TOKEN = re.compile(r"\d+(?:[:./-]\d+)*|[^\W\d_]+(?:['’`´ʼ][^\W\d_]+)*|&")
_PAUSE = re.compile(r"[,;:.!?¿¡—…]")
_CLOCK = re.compile(r"\d\d?([:.]\d\d)?([ap]\.?m|h)?\W*", re.IGNORECASE)
_CLOCK_MARKS = frozenset({"am", "pm", "m", "h"})
DASH = "-"
_LONGEST_KEPT = 40  # Characters of a chunk whose tokens are remembered.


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
    tokens: list[Token] = []
    pause = False
    chunks = text.replace("–", "-").split()
    for place, chunk in enumerate(chunks):
        if chunk == DASH and tokens and _spans(tokens[-1], chunks[place + 1 : place + 2]):
            tokens.append(Token(DASH, DASH, False))
            pause = False
            continue
        if chunk[0] == DASH and (place or text[0].isspace()):
            pause = True
        cut = _cut_kept if len(chunk) <= _LONGEST_KEPT else _cut
        found, pause = cut(chunk, pause)
        tokens += found
    return tokens


def _spans(before: Token, after: list[str]) -> bool:
    """Whether a spaced dash stands between clock times, as in "4 pm - 6 pm"."""
    is_clock = before.word[0].isdigit() or before.word in _CLOCK_MARKS
    return is_clock and any(_CLOCK.fullmatch(chunk) for chunk in after)


def _cut(chunk: str, pause: bool) -> tuple[tuple[Token, ...], bool]:
    """The tokens between two spaces, and whether a pause is left for the next."""
    chunk = unicodedata.normalize("NFC", chunk)
    tokens, end = [], 0
    for match in _TOKEN.finditer(chunk):
        pause = pause or _PAUSE.search(chunk, end, match.start()) is not None
        tokens.append(Token(fold(match[0]), match[0], pause))
        end, pause = match.end(), False
    return tuple(tokens), pause or _PAUSE.search(chunk, end) is not None


_cut_kept = lru_cache(8192)(_cut)
