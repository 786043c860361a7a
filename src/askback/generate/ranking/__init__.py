"""A boosted ranker of wordings, learned from ratings."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.generate.ranking.features import tokenise, with_holes
from askback.generate.ranking.ranker import Ranker

__all__ = ["Ranker", "load", "tokenise", "train", "with_holes"]


def train(domain: Domain, language: str, seed: int) -> dict[str, NDArray[Any]]:
    """The names of the arrays all start with `ranker_`. Boosting draws nothing from the seed."""
    from askback.generate.ranking.lessons import teach  # Only training needs SciPy.

    return teach(language, domain.generation.ratings.get(language, ())).arrays()


def load(domain: Domain, language: str, arrays: Mapping[str, NDArray[Any]]) -> Ranker:
    return Ranker.load(arrays)
