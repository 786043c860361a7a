"""The methods that `understanding` in the domain file can name. Each is imported only if chosen."""

from importlib import import_module
from typing import Any

from askback.understand.methods.interface import ActModel, ConceptModel

CONCEPT_MODELS = {
    "word-crf": "word_crf.WordCrf",
    "flat": "flat.TopDown",
    "flat-bottom-up": "flat.BottomUp",
    "grammar": "grammar.Grammar",
    "vector-state": "vector_state.VectorState",
    "hidden-vector-state": "hidden.HiddenVectorState",
}
ACT_MODELS = {
    "word-logistic": "intents.WordLogistic",
    "tree": "tree.DecisionTree",
    "lsa": "lsa.LatentSemantic",
    "bayes-net": "bayes_net.BayesNet",
}


def concept_model(name: str) -> type[ConceptModel] | None:
    """None for the default, which learns straight from the generated arrays."""
    model: type[ConceptModel] | None = _find(CONCEPT_MODELS.get(name))
    return model


def act_model(name: str) -> type[ActModel] | None:
    model: type[ActModel] | None = _find(ACT_MODELS.get(name))
    return model


def _find(path: str | None) -> Any:
    if path is None:
        return None
    module, _, name = path.partition(".")
    return getattr(import_module(f"askback.understand.methods.{module}"), name)
