"""The `generation` part of the domain file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from askback.domain.domain import Domain
from askback.domain.schema import GenerationSpec
from askback.domain.text import suggest
from askback.domain.understanding import contents, listed_files
from askback.domain.wording import METHODS, Generation
from askback.domain.yamlfile import Document

_KEY = "generation"


def build_generation(document: Document, spec: GenerationSpec, domain: Domain) -> Generation:
    if spec.method not in METHODS:
        message = f"no method is called {spec.method!r}; {suggest(spec.method, METHODS)}"
        raise document.error(message, _KEY, "method")

    def files(key: str, listed: Mapping[str, Sequence[str]]) -> dict[str, tuple[Path, ...]]:
        found: dict[str, tuple[Path, ...]] = {}
        for path, language in listed_files(document, (_KEY, key), listed, domain, Path.is_file):
            found[language] = (*found.get(language, ()), path)
        return found

    replies, ratings = files("replies", spec.replies), files("ratings", spec.ratings)
    return Generation(spec.method, spec.gamma, replies, ratings)


def generation_digest(generation: Generation) -> str:
    """Changes with the choices and the files' contents, but not when the folder moves."""
    files = [
        {language: [contents(path) for path in paths] for language, paths in listed.items()}
        for listed in (generation.replies, generation.ratings)
    ]
    return repr((generation.method, generation.gamma, files))
