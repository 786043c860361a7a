"""The methods of wording replies that a domain file may choose."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol, cast

from numpy.typing import NDArray

from askback.domain.domain import Domain
from askback.domain.wording import TEMPLATES
from askback.generate.message import Generator
from askback.generate.sentence import Drafter
from askback.generate.templates import Templates

Arrays = Mapping[str, NDArray[Any]]

_PACKAGES = {"lattice": "lattice", "trees": "trees", "planner": "planning"}


class _Method(Protocol):
    def train(self, domain: Domain, language: str, seed: int) -> Arrays: ...

    def load(self, domain: Domain, language: str, arrays: Arrays) -> Drafter: ...


def train_generator(domain: Domain, language: str, seed: int) -> Arrays:
    """Raises DomainError if a prompt is wrong, whatever the method."""
    Templates(domain, language)
    is_trained = domain.generation.method != TEMPLATES
    return _method(domain).train(domain, language, seed) if is_trained else {}


def load_drafter(domain: Domain, language: str, arrays: Arrays) -> Drafter:
    return _method(domain).load(domain, language, arrays)


def load_generator(domain: Domain, language: str, arrays: Arrays, seed: int) -> Generator:
    if domain.generation.method == TEMPLATES:
        return Templates(domain, language)
    from askback.generate.varied import Varied

    return Varied(domain, language, load_drafter(domain, language, arrays), seed)


def _method(domain: Domain) -> _Method:
    """Imported late, so that an agent pays only for the one that it uses."""
    return cast(_Method, import_module(f"askback.generate.{_PACKAGES[domain.generation.method]}"))
