"""An agent that takes audio and gives audio."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from os import PathLike
from typing import Any, TypeAlias

from numpy.typing import NDArray

from askback.acts import Hypothesis
from askback.agent.core import TrainedAgent
from askback.agent.expecting import expect
from askback.agent.reply import Reply
from askback.agent.state import State
from askback.speech.interface import RATE, Clip, Recogniser, Voice
from askback.speech.opening import Voices, open_recogniser

Audio: TypeAlias = str | PathLike[str] | bytes | Clip | NDArray[Any]


class SpokenAgent:
    """Holds no conversation, so one serves any number of them, from any thread.

    `recogniser`, `model` and `voice` replace those that the domain file names.
    """

    def __init__(
        self,
        agent: TrainedAgent,
        *,
        recogniser: str | Recogniser | None = None,
        model: str | None = None,
        voice: str | Voice | Voices | None = None,
        threads: int = 0,
    ) -> None:
        self.agent = agent
        self.recognisers = open_recogniser(agent, recogniser, model, threads)
        self.voices = voice if isinstance(voice, Voices) else Voices(agent, voice, threads)

    def hear(
        self, state: State, audio: Audio, *, rate: int = RATE, language: str | None = None
    ) -> list[Hypothesis]:
        """What the caller may have said, given the state. `rate` is that of a bare array."""
        from askback.speech.audio import as_samples

        samples = as_samples(audio, rate)
        if state.dictating and language and not state.ended:
            self.agent.start(language)  # Refuses a language that the agent does not speak.
            state = replace(state, language=language, text="")
        elif state.ended or language not in (None, state.language):
            # What was last said, in another call or language, is no guide.
            state, _ = self.agent.start(language or state.language)
        expected = expect(self.agent.domain, state)
        return list(self.recognisers.recognise(samples, expected)) if samples.size else []

    def respond(
        self,
        state: State,
        audio: Audio,
        *,
        rate: int = RATE,
        now: datetime | str | None = None,
        language: str | None = None,
    ) -> tuple[State, Reply, list[Hypothesis]]:
        """As `Agent.respond`, with what was heard. An effect is left to the program."""
        heard = self.hear(state, audio, rate=rate, language=language)
        return *self.agent.respond(state, heard, now=now, language=language), heard

    def speak(self, text: str, language: str | None = None) -> Iterator[Clip]:
        """In pieces, so that the first can play while the rest are made."""
        return self.voices.speak(text, language or self.agent.domain.languages[0])

    def wav(self, text: str, language: str | None = None) -> bytes:
        from askback.speech.audio import joined, wav_bytes

        return wav_bytes(joined(self.speak(text, language)))
