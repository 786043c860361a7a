"""The level of audio: that of words, with voices, a telephone line and the real recogniser."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from askback.domain.dialogues import Dialogue
from askback.domain.domain import Domain
from askback.errors import InputError
from askback.learn.compare.levels import Stopwatch, decibels
from askback.learn.compare.words import InWords
from askback.simulate.conditions import Conditions, Reference
from askback.simulate.worded import Ear, misheard
from askback.speech.extra import require_extra
from askback.speech.interface import Recogniser, Voice

_OF_THE_LINE = ("overconfident", "unscored")


def check_audio(callers: Sequence[str]) -> None:
    require_extra()
    for name in callers:
        if name in _OF_THE_LINE:
            raise InputError(f"{name!r} is a simulated recogniser; --level audio uses the real one")


class InAudio(InWords):
    batch = 5

    def _ear(self, conditions: Conditions) -> Ear:
        from askback.learn.compare.ear import TelephoneEar

        assert isinstance(conditions, Reference)
        opened = _opened(self._domain, self._language)
        return TelephoneEar(self._domain, *opened, decibels(conditions.noise))

    def _stopwatch(self) -> Stopwatch:
        return Stopwatch(time.process_time)  # A recogniser works on a thread of its own.

    def _count(self, dialogues: Sequence[Dialogue]) -> Counter[str]:
        counts = super()._count(dialogues)
        counts["misheard"] = sum(map(misheard, dialogues))
        return counts


@lru_cache(1)
def _opened(domain: Domain, language: str) -> tuple[Recogniser, Mapping[str, Voice]]:
    """With one thread each, since a run has a process for each core."""
    from askback.speech.opening import open_recogniser
    from askback.speech.voices import caller_voices

    voices = caller_voices(language, threads=1)
    return open_recogniser(domain, threads=1).of(language), voices
