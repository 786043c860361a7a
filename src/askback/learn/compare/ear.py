"""A simulated caller's sentence, spoken down a telephone line to a real recogniser."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from askback.acts import Hypothesis
from askback.agent.expecting import expect
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.speech.audio import read_audio, resample, wav_bytes
from askback.speech.interface import RATE, Clip, Recogniser, Voice
from askback.speech.telephone import down_the_line


class TelephoneEar:
    """An `ear` for `run_in_words`. Each call has one of the voices, which are given by name.

    `snr` is in decibels; None is a line without noise. `clips` is a folder in which to keep what
    is said, before the line, so that no sentence is synthesised twice.
    """

    def __init__(
        self,
        domain: Domain,
        recogniser: Recogniser,
        voices: Mapping[str, Voice],
        snr: float | None,
        clips: Path | None = None,
    ) -> None:
        self._domain, self._recogniser, self._voices = domain, recogniser, voices
        self._snr, self._clips = snr, clips

    def __call__(
        self, sentence: str, state: State, random: np.random.Generator, /
    ) -> Sequence[Hypothesis]:
        # A call has one generator, whose seed stays the same from turn to turn.
        (caller,) = random.bit_generator.seed_seq.generate_state(1)
        name = list(self._voices)[caller % len(self._voices)]
        heard = down_the_line(self._said(name, sentence), self._snr, random)
        return self._recogniser.recognise(heard, expect(self._domain, state))

    def _said(self, name: str, sentence: str) -> Clip:
        if self._clips is None:
            return self._synthesised(name, sentence)
        path = self._clips / f"{hashlib.sha256(f'{name} {sentence}'.encode()).hexdigest()}.wav"
        if not path.is_file():
            self._clips.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wav_bytes(self._synthesised(name, sentence)))
        return Clip(read_audio(path), RATE)

    def _synthesised(self, name: str, sentence: str) -> Clip:
        parts = [resample(clip) for clip in self._voices[name].speak(sentence)]
        return Clip(np.concatenate(parts or [np.zeros(RATE, np.float32)]), RATE)
