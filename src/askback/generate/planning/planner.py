"""The plans of a reply, in the order that the ranker likes them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from askback.generate.planning.sampling import sample
from askback.generate.ranking import Ranker, with_holes
from askback.generate.sentence import Draft, Sentence, Turn
from askback.generate.trees.grammar import Grammar
from askback.generate.trees.shape import Shape, shape_of

_TIE = 0.4  # In log odds: a rater would prefer the better of two such plans three times in five.


class _Ranking(NamedTuple):
    drafts: tuple[Draft, ...]
    tied: int  # How many are about as good as the best.


class Planner:
    """The seed chooses among plans that tie, so that a call does not sound recorded."""

    def __init__(self, grammar: Grammar, ranker: Ranker) -> None:
        self._grammar, self._ranker = grammar, ranker
        self._ranked = lru_cache(maxsize=1024)(self._rank)

    def draft(self, sentences: Sequence[Sentence], turn: Turn) -> Sequence[Draft]:
        drafts, tied = self._ranked(shape_of(self._grammar, sentences))
        start = turn.seed % tied
        return drafts[start:tied] + drafts[:start] + drafts[tied:]

    def _rank(self, shape: Shape) -> _Ranking:
        scores = {
            draft: self._ranker.score(with_holes(draft), features)
            for draft, features in sample(self._grammar, shape, 0)
        }
        good = max(scores.values()) - _TIE
        return _Ranking(
            tuple(sorted(scores, key=lambda draft: -scores[draft])),
            sum(score >= good for score in scores.values()),
        )
