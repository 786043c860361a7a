"""This machine's microphone and speaker, through PortAudio."""

import time
from contextlib import ExitStack
from queue import Empty, SimpleQueue
from typing import Any, Self

import numpy as np
import soxr

from askback.errors import SpeechError
from askback.speech.activity import FRAME
from askback.speech.audio import resample
from askback.speech.interface import RATE, Clip, Samples
from askback.speech.live.device import Frame, Playlist

_OR_FILES = "or give the turns as files, with --audio FILE..."
_PATIENCE = 5  # Seconds without a frame, after which the microphone is taken to be gone.


class SoundDevice:
    """Each side runs at its device's own rate. Making one finds the devices; `with` opens them."""

    def __init__(self, microphone: str | None = None, speaker: str | None = None) -> None:
        try:
            import sounddevice
        except OSError:
            remedy = "apt install libportaudio2, dnf install portaudio or brew install portaudio"
            raise SpeechError(f"live speech needs PortAudio ({remedy}); {_OR_FILES}") from None
        self._library = sounddevice
        self._input, self._output = self._find(microphone, "input"), self._find(speaker, "output")
        self._resampler = soxr.ResampleStream(self._input["samplerate"], RATE, 1, quality="LQ")
        # The second follows the first by the microphone's clock, to say what each frame may echo.
        self._playlist, self._shadow = Playlist(), Playlist()
        self._partial: Samples = np.zeros(0, np.float32)
        self._frames: SimpleQueue[Frame] = SimpleQueue()

    def __enter__(self) -> Self:
        try:
            with ExitStack() as stack:
                stack.enter_context(self._library.OutputStream(**self._output, callback=self._feed))
                stack.enter_context(self._library.InputStream(**self._input, callback=self._take))
                self._streams = stack.pop_all()
        except self._library.PortAudioError as error:
            raise SpeechError(f"cannot open the sound device ({error}); {_OR_FILES}") from None
        return self

    def __exit__(self, *failure: object) -> None:
        if any(failure):
            self.hush()
        self._streams.close()

    def read(self) -> Frame:
        try:
            return self._frames.get(timeout=_PATIENCE)
        except Empty:
            raise SpeechError("the microphone has stopped; is it still plugged in?") from None

    def play(self, clip: Clip) -> int:
        end = self._shadow.add(resample(clip))
        self._playlist.add(resample(clip, self._output["samplerate"]).clip(-1, 1))
        return end

    def hush(self) -> None:
        self._playlist.clear()
        self._shadow.clear()

    def _feed(self, block: Samples, count: int, *status: object) -> None:
        block[:, 0] = self._playlist.take(count)

    def _take(self, block: Samples, *status: object) -> None:
        samples = np.concatenate([self._partial, self._resampler.resample_chunk(block[:, 0])])
        whole, self._partial = np.split(samples, [len(samples) // FRAME * FRAME])
        for heard in whole.reshape(-1, FRAME):
            played = self._shadow.take()
            self._frames.put(Frame(heard, played, self._shadow.position, time.perf_counter()))

    def _find(self, name: str | None, kind: str) -> dict[str, Any]:
        """The settings of its stream."""
        try:
            found = self._library.query_devices(
                int(name) if name and name.isdecimal() else name, kind
            )
        except (ValueError, OverflowError, self._library.PortAudioError):
            part = "microphone" if kind == "input" else "speaker"
            usable = (d for d in self._library.query_devices() if d[f"max_{kind}_channels"])
            if listed := ", ".join(f"{d['index']} ({d['name']})" for d in usable):
                problem = (
                    f"{name!r} names no single {part}" if name else f"no {part} is the default"
                )
                raise SpeechError(f"{problem}; give --{kind} one of {listed}") from None
            raise SpeechError(f"no sound device: connect a {part}, {_OR_FILES}") from None
        rate = round(found["default_samplerate"])
        block = rate * FRAME // RATE
        return {"device": found["index"], "samplerate": rate, "channels": 1, "blocksize": block}
