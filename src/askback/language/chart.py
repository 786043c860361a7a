"""A small bottom-up parser for grammars over classes of words."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, TypeVar

from askback.language.lexicon import Lexeme

Action = Callable[..., Any]
Edge = tuple[str, int, Any]  # A symbol, the token at which it ends, and its value.
Chart = Mapping[int, list[Edge]]  # By the token at which the edges start.

_A = TypeVar("_A", bound=Action)


@dataclass(slots=True)
class _Node:
    """A state in the trie of all patterns."""

    loose: dict[str, "_Node"] = field(default_factory=dict)
    tight: dict[str, "_Node"] = field(default_factory=dict)
    actions: list[tuple[str, Action]] = field(default_factory=list)


_NO_STEPS: dict[str, _Node] = {}


class Grammar:
    """Rules must not recurse: that bounds the edges at each token, so parsing is linear."""

    def __init__(self) -> None:
        self._root = _Node()
        self.symbols: set[str] = set()

    def rule(self, symbol: str, *patterns: str) -> Callable[[_A], _A]:
        """Declare that each pattern makes a `symbol`, whose value the decorated function gives.

        In a pattern, `a|b` is a choice, `a?` may be missing, and `+a` has no punctuation before
        it. The function gets the clock and the values of the parts that have one, and may
        return None to refuse.
        """

        def declare(action: _A) -> _A:
            for pattern in patterns:
                self.symbols.update(re.findall(r"\w+", pattern))
                _insert(self._root, pattern.split(), (symbol, action))
            return action

        return declare

    def parse(self, lexemes: Sequence[Lexeme], now: datetime) -> Chart:
        """Every edge. Working from the right, all that can follow a word is known already."""
        chart: dict[int, list[Edge]] = {}
        paused = set()
        first = self._root.loose
        for start, stop, classes, pause in reversed(lexemes):
            if pause:
                paused.add(start)
            if self.symbols.isdisjoint(classes):
                continue
            edges = chart[start] = [
                (symbol, stop, value) for symbol, value in classes.items() if symbol in self.symbols
            ]
            for symbol, stop, value in edges:  # The list grows as rules complete.
                if symbol not in first:
                    continue
                partial: list[tuple[_Node, int, tuple[Any, ...]]]
                partial = [(first[symbol], stop, () if value is None else (value,))]
                for node, end, values in partial:
                    for made, action in node.actions:
                        if (result := action(now, *values)) is not None:
                            edges.append((made, end, result))
                    if end not in chart:
                        continue
                    loose, tight = node.loose, _NO_STEPS if end in paused else node.tight
                    for name, far, part in chart[end] if loose or tight else ():
                        if name in loose or name in tight:
                            more = values if part is None else (*values, part)
                            if name in loose:
                                partial.append((loose[name], far, more))
                            if name in tight:
                                partial.append((tight[name], far, more))
        return chart


def _insert(node: _Node, parts: list[str], action: tuple[str, Action]) -> None:
    if not parts:
        node.actions.append(action)
        return
    part, *rest = parts
    if part.endswith("?"):
        _insert(node, rest, action)
    steps = node.tight if part.startswith("+") else node.loose
    for name in part.strip("+?").split("|"):
        _insert(steps.setdefault(name, _Node()), rest, action)


GRAMMAR = Grammar()  # The rules are in `dates`, `faces` and `times`.
rule = GRAMMAR.rule
