"""The notation of wordings: `{hole}`, `(one|another)`, `[optional]` and `<rule>`."""

import math
import re
from collections.abc import Iterator, Mapping

from askback.generate.lattice.meaning import Token, Wording

MAX_PATHS = 500

_LETTER = r"[^\s()\[\]|{}.,;:?!¿¡…]"
_SYMBOL = re.compile(rf"\{{\s*\w+\s*\}}|<\w+>|{_LETTER}+(?:\.\w{_LETTER}*)*|\S")
_JOINED = re.compile(rf"{_LETTER}\{{|\}}{_LETTER}|\w[(\[]\w|\w[)\]]\w")
_CLOSERS = {"(": ")", "[": "]"}
_MAX_DEPTH = 10


def expand(pattern: str, rules: Mapping[str, str] | None = None) -> dict[Wording, float]:
    """Every path, with its log probability when each fork is even. Raises ValueError."""
    if joined := _JOINED.search(pattern):
        raise ValueError(f"a space is missing in {joined[0]!r}: holes and choices are whole words")
    return _choice(iter(_SYMBOL.findall(pattern)), "", rules or {}, 0)


def write(wording: Wording) -> str:
    """The pattern whose only path this is."""
    return " ".join([token.word or f"{{{token.concept}}}" for token in wording])


def _choice(
    symbols: Iterator[str], closer: str, rules: Mapping[str, str], depth: int
) -> dict[Wording, float]:
    if depth > _MAX_DEPTH:
        raise ValueError(f"brackets are nested more than {_MAX_DEPTH} deep")
    branches: list[dict[Wording, float]] = [{(): 0.0}]
    while (symbol := next(symbols, "")) != closer:
        if symbol == "|":
            branches.append({(): 0.0})
            continue
        part = _part(symbol, closer, symbols, rules, depth)
        if sum(map(len, branches[:-1])) + len(branches[-1]) * len(part) > MAX_PATHS:
            raise ValueError(f"it stands for more than {MAX_PATHS} wordings")
        branches[-1] = {a + b: x + y for a, x in branches[-1].items() for b, y in part.items()}
    if closer == "]":
        branches.append({(): 0.0})
    fork = math.log(len(branches))
    return {path: score - fork for branch in branches for path, score in branch.items()}


def _part(
    symbol: str, closer: str, symbols: Iterator[str], rules: Mapping[str, str], depth: int
) -> dict[Wording, float]:
    if not symbol:
        raise ValueError(f"a {closer!r} is missing")
    if symbol in _CLOSERS:
        return _choice(symbols, _CLOSERS[symbol], rules, depth + 1)
    if symbol in ")]{}":
        raise ValueError(f"a {symbol!r} is out of place")
    if symbol[0] == "<" and symbol[-1] == ">":
        if symbol[1:-1] not in rules:
            raise ValueError(f"there is no rule {symbol}; a value is written in braces")
        return _choice(iter(_SYMBOL.findall(rules[symbol[1:-1]])), "", rules, depth + 1)
    return {(Token("", symbol[1:-1].strip()) if symbol[0] == "{" else Token(symbol),): 0.0}
