"""Strings of digits, joined from the Free Spoken Digit Dataset's recordings."""

from collections.abc import Collection, Iterable
from pathlib import Path
from zipfile import ZipFile

import numpy as np

from askback.speech.audio import read_audio
from askback.speech.interface import RATE, Samples

SPEAKERS = ("george", "jackson", "nicolas", "theo")
TAKES = {"report": range(5), "tune": range(5, 25)}
_GAP, _BREATH = (0.08, 0.2), (0.35, 0.55)  # Seconds between digits, and between groups.


class Speaker:
    """One call's voice. A digit's takes are dealt in turn, so none returns until all are used."""

    def __init__(self, data: Path, name: str, takes: Collection[int], seed: int) -> None:
        self._archive, self._name = data / "fsdd" / "recordings.zip", name
        self._random = np.random.default_rng(seed)
        self._decks = {d: self._random.permutation(list(takes)).tolist() for d in "0123456789"}

    def say(self, groups: Iterable[str]) -> Samples:
        parts = [self._quiet(_BREATH)]
        with ZipFile(self._archive) as archive:
            files = {Path(name).name: name for name in archive.namelist()}
            for group in groups:
                for digit in group:
                    deck = self._decks[digit]
                    deck.append(take := deck.pop(0))
                    file = archive.read(files[f"{digit}_{self._name}_{take}.wav"])
                    parts += [read_audio(file), self._quiet(_GAP)]
                parts[-1] = self._quiet(_BREATH)
        return np.concatenate(parts)

    def _quiet(self, seconds: tuple[float, float]) -> Samples:
        return np.zeros(int(self._random.uniform(*seconds) * RATE), np.float32)
