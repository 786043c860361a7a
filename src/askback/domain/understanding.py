"""The `understanding` part of the domain file: which methods to use, and what they learn from."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from askback.acts import TASK, Acts, Kind, act, parse_acts
from askback.domain.domain import Domain
from askback.domain.examples import checked_act
from askback.domain.labelled import SKIP, Understanding
from askback.domain.schema import UnderstandingSpec
from askback.domain.text import reading, suggest
from askback.domain.yamlfile import Document
from askback.errors import DataError, InputError

MAX_BYTES = 200 * 2**20
IOB_PARTS = ("seq.in", "seq.out", "label")
ADAPTABLE = ("flat", "vector-state", "hidden-vector-state")
_KEY = "understanding"


def build_understanding(
    document: Document, spec: UnderstandingSpec, domain: Domain
) -> Understanding:
    if any(spec.adapt.values()) and spec.concepts not in ADAPTABLE:
        remedy = f"set `concepts` to one of {', '.join(ADAPTABLE)}, or remove `adapt`"
        raise document.error(f"{spec.concepts} cannot be adapted; {remedy}", _KEY, "adapt")
    data = dict(listed_files(document, (_KEY, "data"), spec.data, domain))
    adapt = dict(listed_files(document, (_KEY, "adapt"), spec.adapt, domain))
    intents = {}
    for name, meaning in spec.intents.items():
        try:
            intents[name] = _intent(meaning, domain)
        except InputError as failure:
            raise document.error(str(failure), _KEY, "intents", name) from None
    for name, slot in spec.entities.items():
        if slot not in (choices := (*domain.slots, SKIP)):
            message = f"no slot is called {slot!r}; {suggest(slot, choices)}"
            raise document.error(message, _KEY, "entities", name)
    entities = {name: None if slot == SKIP else slot for name, slot in spec.entities.items()}
    return Understanding(
        spec.concepts, spec.acts, tuple(data), tuple(adapt), data | adapt, intents, entities
    )


def digest(understanding: Understanding) -> str:
    """Changes with the choices and the files' contents, but not when the folder moves."""
    u = understanding
    files = [
        [(u.languages[path], path.suffix, contents(path)) for path in paths]
        for paths in (u.data, u.adapt)
    ]
    return repr((u.concepts, u.acts, u.intents, u.entities, files))


def contents(path: Path) -> list[str]:
    hashes = []
    for part in [path / name for name in IOB_PARTS] if path.is_dir() else [path]:
        if part.exists():
            with reading(part, DataError, MAX_BYTES), part.open("rb") as file:
                hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return hashes


def listed_files(
    document: Document,
    keys: tuple[str, ...],
    listed: Mapping[str, Sequence[str]],
    domain: Domain,
    is_usable: Callable[[Path], bool] = lambda path: path.is_file() or path.is_dir(),
) -> Iterator[tuple[Path, str]]:
    for code, names in listed.items():
        language = code or domain.languages[0]
        for position, name in enumerate(names if language in domain.languages else ()):
            path = domain.folder.absolute() / name
            if not is_usable(path):
                location = (code, position) if code else (position,)
                message = f"there is no file {name!r}; paths start at the agent's folder"
                raise document.error(message, *keys, *location)
            yield path, language


def _intent(meaning: str, domain: Domain) -> Acts | None:
    if meaning in domain.tasks:
        return (act(Kind.INFORM, TASK, meaning),)
    if meaning == SKIP:
        return None
    if "(" not in meaning:
        remedy = f"write a task ({', '.join(domain.tasks)}), acts such as affirm(), or {SKIP}"
        raise InputError(f"no task is called {meaning!r}; {remedy}")
    return tuple(checked_act(one, domain) for one in parse_acts(meaning))
