"""What a ranker sees in a wording: runs of words, and measures of its length and fluency."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from askback.generate.sentence import Draft

Tokens: TypeAlias = Sequence[str]  # Words, marks and holes such as {origin}.
Window: TypeAlias = tuple[str, str, str]  # A token, after the two before it.

EDGE = "#"
_TOKEN = re.compile(r"\{[^{}\s]+\}|\w+(?:['’]\w+)*|[^\w\s]")
_STOPS = frozenset(".?!")


class Rated(NamedTuple):
    tokens: Tokens
    features: Mapping[str, float]  # Of its plan.
    rating: float


Comparison: TypeAlias = Sequence[Rated]  # Wordings of one meaning, rated on one scale.


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def with_holes(draft: Draft) -> str:
    return " ".join([piece if isinstance(piece, str) else f"{{{piece.name}}}" for piece in draft])


def windows(tokens: Tokens) -> list[Window]:
    padded = [EDGE, EDGE, *tokens, EDGE]
    return list(zip(padded, padded[1:], padded[2:], strict=False))


def runs(window: Window) -> list[str]:
    """The runs that end at a token, as they stand and with every hole made alike."""
    shape = tuple("{}" if token[0] == "{" else token for token in window)
    found = (" ".join(words[start:]) for words in (window, shape) for start in (2, 1, 0))
    return list(dict.fromkeys(found))


def measures(tokens: Tokens, log_probability: float, plan: Mapping[str, float]) -> dict[str, float]:
    """Each name holds a colon, which keeps it apart from any run of words."""
    count = len(tokens)
    stops = [at for at, token in enumerate(tokens) if token in _STOPS]
    lengths = [end - start for start, end in pairwise([-1, *stops, count - 1]) if end > start]
    found = {
        "count:tokens": count,
        "count:letters": len("".join(tokens)),
        "count:sentences": len(lengths),
        "count:longest": max(lengths, default=0),
        "count:shortest": min(lengths, default=0),
        "count:repeats": count - len(set(tokens)),
        "ngram:whole": log_probability,
        "ngram:per_token": log_probability / (count + 1),
    }
    for name, value in plan.items():
        found["plan:" + name] = value
    return found
