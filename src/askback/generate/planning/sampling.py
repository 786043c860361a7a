"""Sentence plans drawn at random, and what a ranker is told of each."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from random import Random
from typing import NamedTuple

from askback.generate.sentence import Draft, Hole
from askback.generate.trees.grammar import Grammar
from askback.generate.trees.joining import Join, Realised, realise
from askback.generate.trees.shape import Shape

DRAWS = 16
# As in SPoT, the draw favours the joins that people use most.
_ODDS = {Join.MERGE: 6, Join.RELATIVE: 3, Join.REDUCE: 2, Join.CONJOIN: 2, Join.STOP: 2}


class Plan(NamedTuple):
    draft: Draft
    features: Mapping[str, float]


def sample(grammar: Grammar, shape: Shape, seed: int) -> list[Plan]:
    """Plans that differ in their words, in the order drawn."""
    random = Random(seed)
    found: dict[Draft, Realised] = {}
    for _ in range(DRAWS):
        realised = realise(grammar, shape, _shuffled, random)
        found.setdefault(realised.draft, realised)
    return [Plan(draft, _features(realised)) for draft, realised in found.items()]


def _shuffled(random: Random) -> list[Join]:
    return sorted(_ODDS, key=lambda join: random.expovariate(_ODDS[join]))


def _features(plan: Realised) -> dict[str, float]:
    """Counts of the joins, alone and with what they join, and of the trees; and some sizes."""
    names = [f"tree:{choice.name}" for choice in plan.choices]
    for before, step in pairwise(plan.steps):
        names += [
            f"join:{step.join}",
            f"join:{before.join}>{step.join}",
            f"join:{step.join}({before.predicate},{step.predicate})",
        ]
    return {
        **Counter(names),
        "plan:sentences": len(plan.sentences),
        "plan:pronouns": sum(step.is_pronoun for step in plan.steps),
        "plan:longest": max(map(len, plan.sentences), default=0),
        "plan:most_values": max(
            (sum(isinstance(word, Hole) for word in words) for words in plan.sentences), default=0
        ),
        "plan:log_chance": sum(choice.log_chance for choice in plan.choices),
    }
