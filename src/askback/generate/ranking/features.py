"""What a ranker sees in a wording: runs of words, and measures of its length and fluency."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import TypeAlias

Tokens: TypeAlias = Sequence[str]  # Words, marks and holes such as {origin}.
Window: TypeAlias = tuple[str, str, str]  # A token, after the two before it.

EDGE = "#"
PLAN = "plan:"  # Keeps the names of a plan's features apart from those measured here.
_TOKEN = re.compile(r"\{[^{}\s]+\}|\w+(?:['’]\w+)*|[^\w\s]")
_STOPS = frozenset(".?!")


def tokenise(text: str) -> list[str]:
    return _TOKEN.findall(text.lower())


def windows(tokens: Tokens) -> list[Window]:
    padded = [EDGE, EDGE, *tokens, EDGE]
    return list(zip(padded, padded[1:], padded[2:], strict=False))


def runs(window: Window) -> list[str]:
    """The runs that end at a token, as they stand and with every hole made alike."""
    shape = tuple("{}" if token[0] == "{" else token for token in window)
    found = (" ".join(words[start:]) for words in (window, shape) for start in (2, 1, 0))
    return list(dict.fromkeys(found))


def measures(tokens: Tokens, log_probability: float, plan: Mapping[str, float]) -> dict[str, float]:
    count = len(tokens)
    stops = [at for at, token in enumerate(tokens) if token in _STOPS]
    lengths = [end - start for start, end in pairwise([-1, *stops, count - 1]) if end > start]
    found = {
        "tokens": count,
        "letters": len("".join(tokens)),
        "sentences": len(lengths),
        "longest": max(lengths, default=0),
        "shortest": min(lengths, default=0),
        "repeats": count - len(set(tokens)),
        "ngram": log_probability,
        "ngram_per_token": log_probability / (count + 1),
    }
    for name, value in plan.items():
        found[PLAN + name] = value
    return found
