"""A reply without its values: all that its drafts depend on, and so the key of their cache."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple, TypeAlias

from askback.generate.sentence import Sentence
from askback.generate.trees.derivation import Setting
from askback.generate.trees.grammar import Grammar


class Outline(NamedTuple):
    key: str
    variant: str
    fixed: bool
    wording: tuple[str, ...]
    holes: tuple[str, ...]
    features: tuple[tuple[str, ...], ...]

    def blank(self) -> Sentence:
        holes = dict.fromkeys(self.holes, "")
        return Sentence(self.key, self.variant, holes, "", self.fixed, self.wording)


Shape: TypeAlias = tuple[Outline, ...]


def shape_of(grammar: Grammar, sentences: Sequence[Sentence]) -> Shape:
    return tuple(
        [
            Outline(s.key, s.variant, s.fixed, s.wording, (*s.holes,), grammar.features(s.holes))
            for s in sentences
        ]
    )


def setting_of(shape: Shape, position: int) -> Setting:
    outline = shape[position]
    facts = {*outline.holes, *chain(*outline.features)}
    for side, at, edge in (("after", position - 1, "opening"), ("before", position + 1, "closing")):
        if 0 <= at < len(shape):
            facts |= {f"{side}.{shape[at].key}", f"{side}.{shape[at].key}.{shape[at].variant}"}
        else:
            facts.add(edge)
    return Setting(position, frozenset(facts))
