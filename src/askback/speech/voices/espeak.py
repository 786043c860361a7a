"""The program espeak-ng as a synthesiser."""

import io
import re
import shutil
import subprocess
import wave

import numpy as np

from askback.errors import SpeechError
from askback.speech.interface import Clip

_NAME = re.compile(r"[A-Za-z][\w-]{0,38}(?:\+(?P<variant>[\w-]{1,38}))?", re.ASCII)
_PATIENCE = 30  # Seconds.


def espeak_program() -> str | None:
    return shutil.which("espeak-ng")


class Espeak:
    def __init__(self, program: str, voice: str) -> None:
        self._program, self._voice = program, voice
        name = _NAME.fullmatch(voice)
        if not name or self._run("-q", "-v", voice).returncode:
            raise SpeechError(f"espeak-ng has no voice {voice!r}; see `espeak-ng --voices`")
        # It would take an unknown variant for none.
        if (variant := name["variant"]) and not variant.isdecimal():
            if f"!v/{variant}".encode() not in self._run("--voices=variant").stdout.split():
                listed = "see the files that `espeak-ng --voices=variant` lists"
                raise SpeechError(f"espeak-ng has no variant {variant!r}; {listed}")

    def __call__(self, text: str) -> Clip:
        done = self._run("--stdin", "--stdout", "-b", "1", "-v", self._voice, text=text)
        try:
            with wave.open(io.BytesIO(done.stdout)) as sound:
                # Written to a pipe, its header overstates the length.
                frames, rate = sound.readframes(len(done.stdout)), sound.getframerate()
        except (EOFError, wave.Error):
            cause = done.stderr.decode(errors="replace").strip() or f"status {done.returncode}"
            raise SpeechError(f"espeak-ng made no sound: {cause:.200}") from None
        return Clip((np.frombuffer(frames, np.int16) / 32768).astype(np.float32), rate)

    def _run(self, *options: str, text: str = " ") -> subprocess.CompletedProcess[bytes]:
        command, given = [self._program, *options], f"{text}\n".encode(errors="replace")
        try:
            return subprocess.run(command, input=given, capture_output=True, timeout=_PATIENCE)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise SpeechError(f"cannot run espeak-ng: {error}") from None
