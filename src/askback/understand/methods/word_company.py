"""Which concepts come together in a sentence. A chain of tags cannot see that far."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from askback.numerics.kernel import Doubles, Ints, kernel
from askback.understand.methods.interface import Concept, Utterance

Longs = NDArray[np.int64]

_SMOOTHING = 0.3  # The count of what was never seen.
_WEIGHT = 0.4  # The tags have already weighed much of this evidence.


class Company(NamedTuple):
    marks: Longs  # A random number for each concept. Their sum names a bag of concepts.
    bags: Longs  # Those seen in training, sorted.
    bonuses: Doubles  # For each bag, over one that was never seen.
    repeats: Doubles  # For each concept, the score of naming it again.

    @classmethod
    def train(cls, utterances: Sequence[Utterance], concepts: list[Concept]) -> Self:
        marks = np.random.default_rng(0).integers(1 << 38, size=len(concepts))
        mark_of = dict(zip(concepts, marks.tolist(), strict=True))
        named = [[value.concept for value in one.values or ()] for one in utterances]
        sums = np.array([sum(map(mark_of.__getitem__, own)) for own in named], np.int64)
        bags, counts = np.unique(sums, return_counts=True)
        uses = Counter(concept for own in named for concept in own)
        firsts = Counter(concept for own in named for concept in set(own))
        again = [(uses[c] - firsts[c] + _SMOOTHING) / (uses[c] + _SMOOTHING) for c in concepts]
        return cls(marks, bags, _WEIGHT * np.log1p(counts / _SMOOTHING), _WEIGHT * np.log(again))


@kernel
def score_company(
    marks: Longs, bags: Longs, bonuses: Doubles, repeats: Doubles, concepts: Ints
) -> float:
    """Of the concepts of one reading, in log space."""
    bag, score = 0, 0.0
    named = np.zeros(len(marks), np.bool_)
    for concept in concepts:
        bag += marks[concept]
        score += repeats[concept] if named[concept] else 0.0
        named[concept] = True
    place = np.searchsorted(bags, bag)
    if place < len(bags) and bags[place] == bag:
        score += bonuses[place]
    return score
