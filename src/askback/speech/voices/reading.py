"""Read a reply aloud, a clause at a time, with any synthesiser."""

import re
import textwrap
import threading
from collections import OrderedDict
from collections.abc import Callable, Collection, Iterator
from typing import TypeAlias

from askback.language.aloud import Aloud
from askback.language.language import Language
from askback.speech.interface import Clip

Synthesiser: TypeAlias = Callable[[str], Clip]  # Of plain words. Any thread may call it.

_KEPT_BYTES = 32 << 20  # About six minutes.
_LONGEST = 300  # Characters at a time: a synthesiser's memory grows with their square.
_LONG_CLAUSE, _FEWEST_WORDS = 48, 3  # The characters worth a cut, and the words before it.
# Brackets would pass phonemes or tags to a synthesiser, and control characters commands.
_MARKUP = re.compile(r"[\[\]<>\x00-\x1f\x7f-\x9f\ud800-\udfff]")
_SENTENCE_END = re.compile(r"(?<=[.?!;:])\s+")
_CLAUSE_END = re.compile(r"(?<=,)\s+")


class Reader:
    def __init__(
        self,
        synthesiser: Synthesiser,
        language: Language,
        breaks: Collection[str] = (),
        kept: int = _KEPT_BYTES,
    ) -> None:
        self._synthesiser, self._breaks, self._room = synthesiser, breaks, kept
        self._aloud = Aloud(language)
        self._recent: OrderedDict[str, Clip] = OrderedDict()
        self._lock = threading.Lock()

    def speak(self, text: str) -> Iterator[Clip]:
        for piece in pieces(self._aloud.words(_MARKUP.sub(" ", text)), self._breaks):
            if len((clip := self._clip(piece)).samples):
                yield clip

    def _clip(self, piece: str) -> Clip:
        with self._lock:
            if piece in self._recent:
                self._recent.move_to_end(piece)
                return self._recent[piece]
        clip = self._synthesiser(piece)
        clip.samples.flags.writeable = False  # Every caller gets the same array.
        with self._lock:
            if piece not in self._recent:
                self._recent[piece] = clip
                self._room -= clip.samples.nbytes
            while self._room < 0:
                self._room += self._recent.popitem(last=False)[1].samples.nbytes
        return clip


def pieces(text: str, breaks: Collection[str] = ()) -> list[str]:
    """Its sentences. The first clause is apart, since the listener waits while it is made."""
    first, *rest = _SENTENCE_END.split(text.strip())
    clause, *others = _CLAUSE_END.split(first, maxsplit=1)
    parts = (*_cut(clause, breaks), *others, *rest)
    lines = (line for part in parts for line in textwrap.wrap(part, _LONGEST))
    return [line for line in lines if any(map(str.isalnum, line))]


def _cut(clause: str, breaks: Collection[str]) -> list[str]:
    """Before a word that leads to a name. A comma keeps the voice from falling there."""
    words = clause.split()
    for at in range(_FEWEST_WORDS, len(words) - 1) if len(clause) > _LONG_CLAUSE else ():
        if words[at] in breaks and words[at - 1].islower() and words[at + 1][0].isupper():
            return [" ".join(words[:at]) + ",", " ".join(words[at:])]
    return [clause]
