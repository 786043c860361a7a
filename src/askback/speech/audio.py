"""Read and write audio files."""

import io
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

import numpy as np
import soundfile
import soxr

from askback.errors import SpeechError
from askback.speech.interface import RATE, Clip, Samples

MAX_SECONDS = 60
MAX_CHANNELS = 8
MIN_RATE, MAX_RATE = 4_000, 384_000
_MAX_PIPED = MAX_SECONDS * MAX_RATE * MAX_CHANNELS  # Bytes.


def as_samples(audio: object, rate: int = RATE) -> Samples:
    """A path, a file's bytes, a Clip, or an array at `rate`: floats, or 16 or 32-bit integers."""
    if isinstance(audio, str | PathLike):
        return read_audio(Path(audio))
    if isinstance(audio, bytes | bytearray | memoryview):
        return read_audio(bytes(audio))
    if isinstance(audio, tuple) and len(audio) == 2:
        audio, rate = audio
    if not isinstance(audio, np.ndarray) or audio.ndim not in (1, 2):
        raise SpeechError("audio is a path, a file's bytes, or a NumPy array of samples")
    if audio.dtype.kind != "f" and audio.dtype not in (np.int16, np.int32):
        raise SpeechError(f"samples are floats from -1 to 1, int16 or int32, not {audio.dtype}")
    frames = audio[:, None] if audio.ndim == 1 else audio
    _check_format(frames.shape[1], rate, "the audio")
    full = 1 if audio.dtype.kind == "f" else -np.iinfo(audio.dtype).min
    kept = frames[: int(MAX_SECONDS * rate) + 1].astype(np.float32) / np.float32(full)
    return resample(_mixed(kept, rate, "the audio"))


def read_audio(source: Path | bytes, name: str | None = None) -> Samples:
    """One turn's audio, mixed to one channel at RATE. `name` is what errors call it."""
    name = name or (str(source) if isinstance(source, Path) else "the audio")
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            whole = file if file.seekable() else io.BytesIO(file.read(_MAX_PIPED))
            clip = _decode(soundfile.SoundFile(whole), name)
    except OSError as error:
        raise SpeechError(f"cannot read {name}: {error.strerror}") from None
    except soundfile.SoundFileError:
        raise SpeechError(f"{name} is empty or not audio; use WAV, FLAC, Ogg or MP3") from None
    return resample(clip)


def resample(clip: Clip, rate: int = RATE) -> Samples:
    return clip.samples if clip.rate == rate else soxr.resample(clip.samples, clip.rate, rate)


def joined(clips: Iterable[Clip]) -> Clip:
    """One after another, at the rate of the first."""
    parts = list(clips) or [Clip(np.zeros(0, np.float32), RATE)]
    return Clip(np.concatenate([resample(part, parts[0].rate) for part in parts]), parts[0].rate)


def wav_bytes(clip: Clip) -> bytes:
    file = io.BytesIO()
    soundfile.write(file, clip.samples.clip(-1, 1), clip.rate, "PCM_16", format="WAV")
    return file.getvalue()


def _decode(sound: soundfile.SoundFile, name: str) -> Clip:
    with sound:
        rate = sound.samplerate
        _check_format(sound.channels, rate, name)
        # A header may claim any length, so the limit is on what is read.
        frames = sound.read(min(sound.frames, MAX_SECONDS * rate + 1), "float32", always_2d=True)
    if not len(frames):
        raise SpeechError(f"{name} is empty: it holds no samples")
    return _mixed(frames, rate, name)


def _check_format(channels: int, rate: int, name: str) -> None:
    if not 1 <= channels <= MAX_CHANNELS:
        raise SpeechError(f"{name} has {channels:,} channels; the limit is {MAX_CHANNELS}")
    if not MIN_RATE <= rate <= MAX_RATE:
        raise SpeechError(f"{name} is at {rate:,} Hz; use {MIN_RATE:,} to {MAX_RATE:,} Hz")


def _mixed(frames: Samples, rate: int, name: str) -> Clip:
    if len(frames) > MAX_SECONDS * rate:
        raise SpeechError(f"{name} is longer than {MAX_SECONDS} s, the limit for one turn")
    return Clip(np.nan_to_num(frames, posinf=0, neginf=0).mean(axis=1), rate)
