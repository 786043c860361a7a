"""A server's recogniser and voices: opened on first use, and kept across reloads."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from fastapi import HTTPException

from askback.acts import Hypothesis
from askback.agent.core import TrainedAgent
from askback.agent.state import State
from askback.domain.model import Speech
from askback.errors import AskbackError
from askback.serve.desk import UNAVAILABLE, Desk
from askback.serve.lane import Lane
from askback.speech.extra import require_extra
from askback.speech.interface import RATE, Clip, Samples
from askback.speech.opening import Voices
from askback.speech.spoken import SpokenAgent

_THREADS = min(max((os.cpu_count() or 1) - 1, 1), 4)  # One core is left for other callers.
_log = logging.getLogger(__name__)


class Speaking:
    """Reading has a lane of its own, so that a bad file is refused without a wait."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._reading = Lane(desk, "their audio to be read")
        self._hearing = Lane(desk, "the recogniser")
        self._saying = Lane(desk, "the voice")
        self._spoken: SpokenAgent | None = None
        self._voices: tuple[Speech, Voices] | None = None

    async def hear(
        self, state: State, file: bytes, language: str | None, snr: float | None
    ) -> list[Hypothesis]:
        with self._failing_with(501):
            require_extra()
        samples = await self._reading.run(_read, file, snr)
        return await self._hearing.run(self._recognise, state, samples, language)

    async def wav(self, state: State) -> bytes:
        return await self._saying.run(self._synthesise, state)

    def _recognise(self, state: State, samples: Samples, language: str | None) -> list[Hypothesis]:
        with self._failing_with(501):
            spoken = self._spoken_as(self._desk.agent)
            spoken.recognisers.of(language or state.language)
        with self._failing_with(500):
            return spoken.hear(state, samples, language=language)

    def _spoken_as(self, agent: TrainedAgent) -> SpokenAgent:
        old, speech = self._spoken, agent.domain.speech
        if old and old.agent is agent:
            return old
        # PocketSphinx's dictionary is made from the data, so it cannot be kept.
        same = old and old.agent.domain.speech == speech and speech.recogniser != "sphinx"
        kept = old.recognisers if old and same else None
        self._spoken = SpokenAgent(agent, recogniser=kept, threads=_THREADS)
        return self._spoken

    def _synthesise(self, state: State) -> bytes:
        """Not through SpokenAgent, so that reading typed turns aloud loads no recogniser."""
        domain = self._desk.agent.domain
        with self._failing_with(501):
            if self._voices is None or self._voices[0] != domain.speech:
                self._voices = domain.speech, Voices(domain, threads=_THREADS)
            voice = self._voices[1].of(state.language)
        from askback.speech.audio import joined, wav_bytes

        with self._failing_with(500):
            return wav_bytes(joined(voice.speak(state.text)))

    @contextmanager
    def _failing_with(self, status: int) -> Iterator[None]:
        """These errors are the server's, and may name its files."""
        try:
            yield
        except UNAVAILABLE:
            raise
        except AskbackError as error:
            _log.error("Answering %d: %s", status, error)
            hidden = "speech is not working on this server; its log says why"
            raise HTTPException(
                status, hidden if self._desk.settings.public else str(error)
            ) from None


def _read(file: bytes, snr: float | None) -> Samples:
    from askback.speech.audio import MAX_SECONDS, read_audio
    from askback.speech.telephone import down_the_line

    samples = read_audio(file, "the body")
    if snr is None or samples.size < 2:  # Fewer leave nothing at the line's rate.
        return samples
    return down_the_line(Clip(samples, RATE), snr, np.random.default_rng())[: MAX_SECONDS * RATE]
