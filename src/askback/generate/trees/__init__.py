"""Replies from a lexicalised tree grammar, with a stochastic choice of trees and adjuncts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from askback.domain.domain import Domain
from askback.generate.sentence import Draft, Sentence, Turn
from askback.generate.trees.grammar import Grammar, load_grammar
from askback.generate.trees.joining import Join, realise
from askback.generate.trees.shape import Shape, shape_of

_DRAWS = 32  # Derivations of one shape, which the seeds share.
_OFFERED = 6


class Trees:
    """Merges clauses that have one subject, and plans no further."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._draw = lru_cache(maxsize=4096)(self._derive)

    def draft(self, sentences: Sequence[Sentence], turn: Turn) -> Iterator[Draft]:
        shape = shape_of(self._grammar, sentences)
        for offset in range(_OFFERED):
            yield self._draw(shape, (turn.seed + turn.attempt + offset) % _DRAWS)

    def _derive(self, shape: Shape, seed: int) -> Draft:
        return realise(self._grammar, shape, lambda _: (Join.MERGE,), Random(seed)).draft


def train(domain: Domain, language: str, seed: int) -> dict[str, Any]:
    """The grammar's weights are in its file, so there is nothing to learn."""
    return {}


def load(domain: Domain, language: str, arrays: Mapping[str, Any]) -> Trees:
    return Trees(load_grammar(language))
