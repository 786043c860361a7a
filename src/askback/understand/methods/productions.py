"""The rules of the concept grammar, which follow from the concepts alone.

Each concept that holds others, and the sentence itself, is a node that generates a chain of
children. A child is another node or a value, and depends on its elder sibling; a first child
depends on its parent's. The words that lead to a value belong to its subtree, and the words after
the last value are a tail of that value's node. So a set of values has exactly one tree.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from askback.understand.methods.evidence import Numbers
from askback.understand.methods.interface import Concept, Filled


class Role(IntEnum):
    NODE = 0
    VALUE = 1
    END = 2  # Of a node; as a phrase, its tail.
    LEAD = 3
    NOTHING = 4


class Child(NamedTuple):
    role: Role
    path: Concept


class Phrase(NamedTuple):
    """A preterminal: a run of words."""

    role: Role
    path: Concept
    after: Child


class Choice(NamedTuple):
    node: Concept
    after: Child
    child: Child


class Rules(NamedTuple):
    """Rules for the chart. The preterminals are the first symbols, and the root is the next."""

    rules: Numbers
    n_symbols: int
    phrases: Numbers  # What each preterminal is in the whole grammar,
    origins: Numbers  # and each rule.


START = Child(Role.NOTHING, ())
_NOTHING = Phrase(Role.NOTHING, (), START)


class Productions:
    def __init__(self, concepts: Sequence[Concept], mixed: bool) -> None:
        """Unless `mixed`, a sentence has only one outermost node, as on a corpus of intents."""
        children: dict[Concept, set[Child]] = defaultdict(set)
        for concept in concepts:
            for depth in range(len(concept)):
                children[concept[:depth]].add(_towards(concept, depth))
        found: dict[Any, tuple[Any, Any, Any]] = {}  # By choice, or by the value that it expands.
        places: list[tuple[Concept, Child]] = [((), START)]
        for node, after in places:
            closed = not mixed and not node and after.role == Role.NODE
            for child in [] if closed else sorted(children[node]):
                following = [(node, child)]
                if child.role == Role.VALUE:
                    lead, value = Phrase(Role.LEAD, child.path, after), _value(child.path)
                    found[Choice(node, after, child)] = ((node, after), lead, child)
                    found[child] = (child, value, (node, child))
                elif child != after:
                    following.append((child.path, after))
                    found[Choice(node, after, child)] = ((node, after), following[1], following[0])
                places += [place for place in following if place not in places]
            if not node or after in children[node]:
                tail = _NOTHING if after.role == Role.NODE else Phrase(Role.END, node, after)
                found[Choice(node, after, Child(Role.END, node))] = ((node, after), tail, _NOTHING)
        # The chart wants values before the nodes that hold them, and inner nodes before outer.
        order = sorted(found, key=lambda key: -len(key.node) if isinstance(key, Choice) else -99)
        used = dict.fromkeys(symbol for rule in found.values() for symbol in rule)
        self.phrases = [symbol for symbol in used if isinstance(symbol, Phrase)]
        self.choices = {key: at for at, key in enumerate(order) if isinstance(key, Choice)}
        self._symbols = {key: at for at, key in enumerate(dict.fromkeys([*self.phrases, *used]))}
        rules = [[self._symbols[symbol] for symbol in found[key]] for key in order]
        self.whole = Rules(
            np.array(rules, np.int32),
            len(self._symbols),
            np.arange(len(self.phrases)),
            np.arange(len(rules)),
        )
        self._expansions = defaultdict(list)
        for at, (parent, left, right) in enumerate(rules):
            self._expansions[parent].append((at, left, right))
        self._reach = [set[Concept]() for _ in self._symbols]
        for concept in concepts:
            self._reach[self._symbols[_value(concept)]].add(concept)
        size = -1
        while size < (size := sum(map(len, self._reach))):
            for parent, left, right in rules:
                self._reach[parent] |= self._reach[left] | self._reach[right]

    def tree(
        self, values: Sequence[Filled], n_words: int
    ) -> tuple[list[int], list[tuple[int, int, int]]]:
        """The choices, and the preterminals with their spans, of the tree that has these values."""
        choices, spans = [], []
        node: Concept = ()
        after, at = START, 0
        for start, end, concept in values:
            while node != concept[:-1][: len(node)]:
                choices.append((node, after, (Role.END, node)))
                node, after = node[:-1], Child(Role.NODE, node)
            while node != concept[:-1]:
                choices.append((node, after, _towards(concept, len(node))))
                node = concept[: len(node) + 1]
            choices.append((node, after, (Role.VALUE, concept)))
            spans += [((Role.LEAD, concept, after), at, start), (_value(concept), start, end)]
            after, at = Child(Role.VALUE, concept), end
        spans.append(((Role.END, node, after), at, n_words))
        for depth in range(len(node), -1, -1):
            choices.append((node[:depth], after, (Role.END, node[:depth])))
            after = Child(Role.NODE, node[:depth])
        numbers: dict[Any, int] = self.choices
        return [numbers[c] for c in choices], [(self._symbols[p], i, j) for p, i, j in spans]

    def yielding(self, concepts: tuple[Concept, ...]) -> Rules:
        """The grammar of just those trees that have these sorted concepts, in any order.

        Each of its symbols is one of the whole grammar's, with the concepts that it must yield.
        """
        root = len(self.phrases)
        symbols = [(root, concepts)]
        seen, found = set(symbols), []
        for parent in symbols:
            for origin, left, right in self._expansions[parent[0]]:
                for mine, rest in self._divisions(left, parent[1]):
                    if self._reach[right].issuperset(rest):
                        pair = ((left, mine), (right, rest))
                        found.append((origin, (parent, *pair)))
                        symbols += [symbol for symbol in dict.fromkeys(pair) if symbol not in seen]
                        seen.update(pair)
        phrases = [symbol for symbol in symbols if symbol[0] < root]
        numbers = {key: at for at, key in enumerate(dict.fromkeys(phrases + symbols))}
        found.sort()
        return Rules(
            np.array([[numbers[s] for s in rule] for _, rule in found], np.int32).reshape(-1, 3),
            len(numbers),
            np.array([symbol for symbol, _ in phrases], np.intp),
            np.array([origin for origin, _ in found], np.intp),
        )

    def _divisions(
        self, symbol: int, concepts: tuple[Concept, ...]
    ) -> Iterator[tuple[tuple[Concept, ...], tuple[Concept, ...]]]:
        """The ways to share concepts between a symbol and what follows it."""
        reach = self._reach[symbol]
        if not reach:
            yield (), concepts
            return
        able = [concept for concept in concepts if concept in reach]
        for size in range(1, 2 if symbol < len(self.phrases) else len(able) + 1):
            for mine in dict.fromkeys(combinations(able, size)):
                rest = list(concepts)
                for concept in mine:
                    rest.remove(concept)
                yield mine, tuple(rest)


def _towards(concept: Concept, depth: int) -> Child:
    return Child(Role.VALUE if depth + 1 == len(concept) else Role.NODE, concept[: depth + 1])


def _value(concept: Concept) -> Phrase:
    return Phrase(Role.VALUE, concept, START)
