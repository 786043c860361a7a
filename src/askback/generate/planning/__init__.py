"""A sentence planner in the manner of SPoT: it draws plans, and a trained ranker picks one."""

from collections.abc import Sequence

from askback.domain.domain import Domain
from askback.generate.planning.sampling import Plan, sample
from askback.generate.sentence import Sentence
from askback.generate.trees.grammar import load_grammar
from askback.generate.trees.shape import shape_of


def plans(domain: Domain, language: str, sentences: Sequence[Sentence], seed: int) -> list[Plan]:
    """Different ways to say the sentences, each with the features of its plan."""
    grammar = load_grammar(language)
    return sample(grammar, shape_of(grammar, sentences), seed)
