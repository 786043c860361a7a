"""A stochastic derivation: trees drawn by weight, and joined by substitution and adjunction."""

import math
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from askback.generate.sentence import Hole
from askback.generate.trees.derived import Node
from askback.generate.trees.grammar import Grammar
from askback.generate.trees.notation import Branch, Elementary, Kind

_FOOT = "*"


class Setting(NamedTuple):
    """The sentence that a clause belongs to."""

    position: int
    facts: frozenset[str]  # Its holes, their features, and what comes before and after it.


class Choice(NamedTuple):
    name: str  # The family, and the tree's anchor and place in it.
    log_chance: float


class Derivation:
    def __init__(self, grammar: Grammar, random: Random) -> None:
        self._grammar, self._random = grammar, random
        self.choices: list[Choice] = []

    def initial(self, family: str, setting: Setting, **sites: Node) -> Node | None:
        """None if no initial tree of the family suits the sentence."""
        return self._draw(family, setting, sites, None)

    def adjoin(self, family: str, host: Node, setting: Setting, **sites: Node) -> Node | None:
        """The host at the foot of an auxiliary tree, which takes its label."""
        return self._draw(family, setting, {**sites, _FOOT: host}, None)

    def _draw(
        self, family: str, setting: Setting, sites: Mapping[str, Node], controller: str | None
    ) -> Node | None:
        trees, host = self._grammar.families.get(family, ()), sites.get(_FOOT)
        usable = [
            (number, tree)
            for number, tree in enumerate(trees)
            if tree.is_auxiliary == (host is not None)
            and tree.needs <= setting.facts
            and tree.shuns.isdisjoint(setting.facts)
        ]
        made = len(self.choices)
        while usable:
            at, chance = self._pick(usable)
            number, tree = usable.pop(at)
            self.choices.append(Choice(f"{family}.{tree.anchor}.{number}", math.log(chance)))
            if (node := self._grow(tree.root, setting, sites, controller)) is not None:
                return node if host is None else Node(host.label, node.children)
            del self.choices[made:]
        return None

    def _pick(self, usable: Sequence[tuple[int, Elementary]]) -> tuple[int, float]:
        if len(usable) == 1:
            return 0, 1.0
        weights = [tree.weight for _, tree in usable]
        (at,) = self._random.choices(range(len(weights)), weights)
        return at, weights[at] / sum(weights)

    def _grow(
        self, branch: Branch, setting: Setting, sites: Mapping[str, Node], controller: str | None
    ) -> Node | None:
        controller = branch.controller or controller
        children: list[Node | Hole | str] = []
        for child in branch.children:
            grown: Node | Hole | str | None
            if isinstance(child, Branch):
                grown = self._grow(child, setting, sites, controller)
            elif child.kind is Kind.WORD:
                grown = child.name
            elif child.kind is Kind.LEMMA:
                grown = self._grammar.inflect(child.name, controller, setting.facts)
            elif child.kind is Kind.HOLE:
                if child.name not in setting.facts:
                    continue
                grown = Hole(setting.position, child.name)
            else:
                grown = sites.get(child.name) or self._draw(child.name, setting, {}, controller)
            if grown is None:
                return None
            if grown:  # A form may be silent, as a Spanish subject is.
                children.append(grown)
        node = Node(branch.label, tuple(children))
        for family in branch.adjuncts:
            if self._random.random() < self._grammar.chances.get(family, 1.0):
                node = self._draw(family, setting, {_FOOT: node}, controller) or node
        return node
