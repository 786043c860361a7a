"""A sentence planner in the manner of SPoT: it draws plans, and a trained ranker picks one."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.generate import ranking
from askback.generate.planning.planner import Planner
from askback.generate.planning.sampling import Plan, sample
from askback.generate.sentence import Sentence
from askback.generate.trees.grammar import load_grammar
from askback.generate.trees.shape import shape_of


def plans(domain: Domain, language: str, sentences: Sequence[Sentence], seed: int) -> list[Plan]:
    """Different ways to say the sentences, each with the features of its plan."""
    grammar = load_grammar(language)
    return sample(grammar, shape_of(grammar, sentences), seed)


def train(domain: Domain, language: str, seed: int) -> dict[str, NDArray[Any]]:
    return ranking.train(domain, language, seed)


def load(domain: Domain, language: str, arrays: Mapping[str, NDArray[Any]]) -> Planner:
    return Planner(load_grammar(language), ranking.load(domain, language, arrays))
