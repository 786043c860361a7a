"""Choose an agent's recogniser and voices, from its domain file or by name."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from threading import Lock
from typing import Generic, TypeVar

from askback.acts import Hypothesis
from askback.agent.core import TrainedAgent
from askback.agent.expecting import Expectation
from askback.domain.domain import Domain
from askback.domain.model import RECOGNISERS
from askback.domain.plugins import find_class, is_reference
from askback.domain.text import suggest
from askback.errors import SpeechError
from askback.speech.extra import require_extra
from askback.speech.interface import Clip, Recogniser, Samples, Voice
from askback.speech.own import OwnRecogniser

_Key = TypeVar("_Key")
_Part = TypeVar("_Part")


class _Opened(Generic[_Key, _Part]):
    """Opens each part once, whichever thread asks first."""

    def __init__(self, open_part: Callable[[_Key], _Part]) -> None:
        self._open, self._lock = open_part, Lock()
        self._parts: dict[_Key, _Part] = {}

    def __getitem__(self, key: _Key) -> _Part:
        if key not in self._parts:
            with self._lock:
                if key not in self._parts:
                    self._parts[key] = self._open(key)
        return self._parts[key]


class Recognisers:
    """A recogniser that hands each turn to the model of its language."""

    def __init__(
        self, open_model: Callable[[str | None], Recogniser], models: Mapping[str, str]
    ) -> None:
        self._opened, self._models = _Opened(open_model), models

    def of(self, language: str) -> Recogniser:
        return self._opened[self._models.get(language)]

    def recognise(self, samples: Samples, expected: Expectation) -> Sequence[Hypothesis]:
        return self.of(expected.language).recognise(samples, expected)


class Voices:
    """An agent's voice for each language, opened when it first speaks.

    `name` replaces the domain file's choice, and is a path from the current folder.
    """

    def __init__(
        self, agent: TrainedAgent | Domain, name: str | Voice | None = None, threads: int = 0
    ) -> None:
        require_extra()
        self._domain, self._name, self._threads = _domain_of(agent), name, threads
        self._opened = _Opened(self._open)

    def of(self, language: str) -> Voice:
        return self._opened[language]

    def speak(self, text: str, language: str) -> Iterator[Clip]:
        return self.of(language).speak(text)

    def _open(self, language: str) -> Voice:
        if self._name is not None and not isinstance(self._name, str):
            return self._name
        from askback.speech.voices import open_voice

        name = self._name or self._domain.speech.voices.get(language)
        beside = Path() if self._name else self._domain.folder
        return open_voice(language, name, beside, self._threads)


def open_recogniser(
    agent: TrainedAgent | Domain,
    name: str | Recogniser | None = None,
    model: str | None = None,
    threads: int = 0,
) -> Recognisers:
    """The domain file's choice, or `name` and `model` in its place. Any thread may use it.

    Paths in the file start at the agent's folder, and those given here at the current one. Where
    languages have different models, each is loaded when it is first needed.
    """
    if isinstance(name, Recognisers):
        return name
    domain = _domain_of(agent)
    chosen = domain.speech
    # The file's models are those of the file's recogniser.
    as_in_file = name in (None, chosen.recogniser)
    models = chosen.models if as_in_file else {}
    if model:
        models = dict.fromkeys(domain.languages, model)
    beside = Path() if model else domain.folder
    home = domain.folder if as_in_file else Path()
    recognisers = Recognisers(
        _opener(domain, name or chosen.recogniser, home, beside, threads), models
    )
    if len({models.get(language) for language in domain.languages}) == 1:
        recognisers.of(domain.languages[0])
    return recognisers


def _opener(
    domain: Domain, name: str | Recogniser, home: Path, beside: Path, threads: int
) -> Callable[[str | None], Recogniser]:
    if name == "whisper":
        require_extra("faster_whisper", "safetensors")
        from askback.speech.whisper.recogniser import WhisperRecogniser

        return lambda model: WhisperRecogniser(model, beside, threads)
    if name == "sphinx":
        require_extra("pocketsphinx", "faster_whisper")  # The latter detects speech.
        from askback.speech.sphinx import SphinxRecogniser

        return lambda model: SphinxRecogniser(domain, model and _from(beside, model))
    if isinstance(name, str) and not is_reference(name):
        choices = (*RECOGNISERS, "module:Class")
        raise SpeechError(f"no recogniser is called {name!r}; {suggest(name, choices)}")
    require_extra()
    theirs = find_class(name, "recognise", home) if isinstance(name, str) else name
    return lambda model: OwnRecogniser(theirs, model and _from(beside, model))


def _from(folder: Path, model: str) -> str:
    """A whole path if the model is a file or folder there; otherwise it is only a name."""
    path = folder / Path(model).expanduser()
    return str(path.absolute()) if path.exists() else model


def _domain_of(agent: TrainedAgent | Domain) -> Domain:
    return agent if isinstance(agent, Domain) else agent.domain
