"""Read and write audio files."""

import io
from pathlib import Path

import numpy as np
import soundfile
import soxr

from askback.errors import SpeechError
from askback.speech.interface import RATE, Clip, Samples

MAX_SECONDS = 60
MAX_CHANNELS = 8
MIN_RATE, MAX_RATE = 4_000, 384_000


def read_audio(source: Path | bytes, name: str | None = None) -> Samples:
    """One turn's audio, mixed to one channel at RATE. `name` is what errors call it."""
    name = name or (str(source) if isinstance(source, Path) else "the audio")
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            clip = _decode(soundfile.SoundFile(file), name)
    except OSError as error:
        raise SpeechError(f"cannot read {name}: {error.strerror}") from None
    except soundfile.SoundFileError:
        raise SpeechError(f"{name} is empty or not audio; use WAV, FLAC, Ogg or MP3") from None
    return resample(clip)


def resample(clip: Clip, rate: int = RATE) -> Samples:
    return clip.samples if clip.rate == rate else soxr.resample(clip.samples, clip.rate, rate)


def wav_bytes(clip: Clip) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, clip.samples.clip(-1, 1), clip.rate, "PCM_16", format="WAV")
    return file.getvalue()


def _decode(sound: soundfile.SoundFile, name: str) -> Clip:
    with sound:
        rate = sound.samplerate
        if sound.channels > MAX_CHANNELS or not MIN_RATE <= rate <= MAX_RATE:
            limits = f"{MAX_CHANNELS} channels, at {MIN_RATE:,} to {MAX_RATE:,} Hz"
            raise SpeechError(f"{name} has {sound.channels} at {rate:,} Hz; the limit is {limits}")
        # A header may claim any length, so the limit is on what is read.
        frames = sound.read(min(sound.frames, MAX_SECONDS * rate + 1), "float32", always_2d=True)
    if not len(frames):
        raise SpeechError(f"{name} is empty: it holds no samples")
    if len(frames) > MAX_SECONDS * rate:
        raise SpeechError(f"{name} is longer than {MAX_SECONDS} s, the limit for one turn")
    return Clip(np.nan_to_num(frames, posinf=0, neginf=0).mean(axis=1), rate)
