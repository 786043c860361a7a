"""Load an agent's folder: its domain file, its data and its functions."""

import hashlib
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from askback.cache import cache_root
from askback.domain.asides import HANDOVER, build_approved
from askback.domain.catalog import ANY_LANGUAGE
from askback.domain.domain import Domain
from askback.domain.examples import build_examples
from askback.domain.function import Runner, import_function
from askback.domain.generation import build_generation, generation_digest
from askback.domain.model import POLICIES, RECOGNISERS, Reward, Speech
from askback.domain.plugins import is_reference
from askback.domain.schema import FILE_NAME, FORMAT, AgentSpec
from askback.domain.slots import check_values, given_names, listed_values
from askback.domain.tasks import TaskBuilder
from askback.domain.text import suggest
from askback.domain.understanding import build_understanding, contents, digest
from askback.domain.yamlfile import Document, Location, read_yaml
from askback.errors import DomainError
from askback.language.language import language_codes

EMBEDDED = Path(__file__).parents[1] / "embedded"
OUTPUT_NAME = ".askback"
_HANDOVER_DEADLINE = 2.0  # Seconds. A caller in need may be waiting for the reply.


def load_domain(folder: Path | None, progress: Callable[[str], None] | None = None) -> Domain:
    """The agent in a folder or, with None, the embedded one."""
    if folder is None:
        folder, output = EMBEDDED, cache_root() / "embedded"
    else:
        output = folder / OUTPUT_NAME
    document, spec = _read(folder)
    # Absolute, so that the data is still found if the program changes directory.
    builder = TaskBuilder(document, spec, folder.absolute(), output.absolute(), progress)
    tasks = builder.build()
    domain = Domain(
        name=spec.name or folder.resolve().name,
        languages=tuple(dict.fromkeys(spec.language)),
        slots=builder.slots,
        tasks=tasks,
        folder=folder,
        output=output,
        listed=listed_values(document, spec.slots, builder.slots),
        prompts={code: _prompts(spec, code) for code in spec.language},
        answers=build_approved(document, "answers", spec.answers, spec.language),
        urgent=build_approved(document, "urgent", spec.urgent, spec.language),
        hand_over=_hand_over(document, spec, builder),
        timezone=builder.timezone,
        policy=spec.policy,
        dialogues=tuple(_dialogue_files(document, spec, folder)),
        reward=Reward(**spec.reward.model_dump()) if spec.reward else Reward(),
        speech=_speech(document, spec),
        names=given_names(spec.slots, builder.slots),
        where=document.where,
    )
    warnings = (*builder.warnings, *check_values(document, spec.slots, domain))
    slots = {
        name: replace(slot, default=slot.default and domain.canonical(name, slot.default))
        for name, slot in domain.slots.items()
    }
    examples = tuple(build_examples(document, spec.examples, domain))
    domain = replace(domain, slots=slots, examples=examples, warnings=warnings)
    domain = replace(
        domain,
        understanding=build_understanding(document, spec.understanding, domain),
        generation=build_generation(document, spec.generation, domain),
    )
    return replace(domain, fingerprint=_fingerprint(domain))


def _read(folder: Path) -> tuple[Document, AgentSpec]:
    if folder.is_file():
        raise DomainError(f"{folder} is a file; name the folder that holds {FILE_NAME}")
    if not os.path.lexists(folder / FILE_NAME):
        remedy = f"make one with `askback init {folder} --from SOURCE`"
        raise DomainError(f"no agent in {folder}, which has no {FILE_NAME}; {remedy}")
    document = read_yaml(folder / FILE_NAME)
    # First, since a newer format will have keys that this one does not know.
    written = document.data.get("format") if isinstance(document.data, dict) else None
    if written not in (None, str(FORMAT)):
        message = f"this askback reads format {FORMAT}, not {written}; upgrade askback"
        raise document.error(message, "format")
    spec = document.validate(AgentSpec)
    codes = language_codes()
    used: list[tuple[Location, str]] = [
        (("language", i), code) for i, code in enumerate(spec.language)
    ]
    used += [((*at, code), code) for at, texts in _by_language(spec) for code in texts if code]
    for location, code in used:
        if code not in codes:
            raise document.error(f"no language {code!r}; {suggest(code, codes)}", *location)
    if spec.policy not in POLICIES:
        message = f"no policy is called {spec.policy!r}; {suggest(spec.policy, POLICIES)}"
        raise document.error(message, "policy")
    # Text in a language that the agent does not speak at present is kept in the file, unused.
    spoken = (ANY_LANGUAGE, *spec.language)
    spec.examples = {code: texts for code, texts in spec.examples.items() if code in spoken}
    return document, spec


def _by_language(spec: AgentSpec) -> Iterator[tuple[Location, Mapping[str, object]]]:
    """Every part of the file that may be given for each language."""
    yield ("examples",), spec.examples
    yield ("understanding", "data"), spec.understanding.data
    yield ("understanding", "adapt"), spec.understanding.adapt
    yield ("generation", "replies"), spec.generation.replies
    yield ("generation", "ratings"), spec.generation.ratings
    yield ("speech", "model"), spec.speech.model
    yield ("speech", "voice"), spec.speech.voice
    yield from ((("prompts", key), texts) for key, texts in spec.prompts.items())
    for key, asides in (("answers", spec.answers), ("urgent", spec.urgent)):
        for name, aside in asides.items():
            yield (key, name, "when"), aside.when
            yield (key, name, "say"), aside.say
    for name, task in spec.tasks.items():
        yield ("tasks", name, "words"), task.words
        yield ("tasks", name, "noun"), task.noun
        yield from ((("tasks", name, "tell", key), words) for key, words in task.tell.items())
    for name, slot in spec.slots.items():
        yield ("slots", name, "words"), slot.words
        yield from ((("slots", name, "spoken", key), said) for key, said in slot.spoken.items())
        yield from ((("slots", name, "aliases", key), said) for key, said in slot.aliases.items())


def _hand_over(document: Document, spec: AgentSpec, builder: TaskBuilder) -> Runner | None:
    if spec.handover is None:
        return None
    if HANDOVER in spec.tasks:
        message = f"an agent with `handover` cannot have a task called {HANDOVER!r}; rename it"
        raise document.error(message, "tasks", HANDOVER)
    try:
        function = import_function(builder.folder, spec.handover, builder.modules)
    except DomainError as error:
        raise document.error(str(error), "handover") from None
    return Runner(function, _HANDOVER_DEADLINE, ())


def _dialogue_files(document: Document, spec: AgentSpec, folder: Path) -> Iterator[Path]:
    for position, name in enumerate(spec.dialogues):
        if not (path := folder.absolute() / name).is_file():
            message = f"there is no file {name!r}; paths start at the agent's folder"
            raise document.error(message, "dialogues", position)
        yield path


def _prompts(spec: AgentSpec, language: str) -> dict[str, str]:
    return {key: text for key, texts in spec.prompts.items() if (text := _local(texts, language))}


def _speech(document: Document, spec: AgentSpec) -> Speech:
    name = spec.speech.recogniser
    if name not in RECOGNISERS and not is_reference(name):
        message = f"no recogniser is called {name!r}; {suggest(name, RECOGNISERS)}"
        raise document.error(message, "speech", "recogniser")
    models, voices = (
        {code: text for code in spec.language if (text := _local(texts, code))}
        for texts in (spec.speech.model, spec.speech.voice)
    )
    return Speech(name, models, voices)


def _local(texts: Mapping[str, str], language: str) -> str | None:
    return texts.get(language) or texts.get(ANY_LANGUAGE)


def _fingerprint(domain: Domain) -> str:
    tasks = [replace(task, source=None, run=None) for task in domain.tasks.values()]
    parts = (domain.languages, domain.slots, tasks, domain.examples, domain.reward)
    files = (digest(domain.understanding), [contents(path) for path in domain.dialogues])
    return hashlib.sha256(
        repr((parts, files, generation_digest(domain.generation))).encode()
    ).hexdigest()[:16]
