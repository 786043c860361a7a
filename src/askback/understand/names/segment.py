"""The forms of some entries, as arrays that can be kept on disk. Weights play no part."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from askback.language.names import Words
from askback.language.sounds import Sounds
from askback.understand.names.forms import FormMaker, Rank

Arrays = Mapping[str, NDArray[Any]]

_SHORT_SOUND = 6  # Up to here, consonants alone say too little.
_LONG_SOUND = 40
_MAX_BUCKET = 40  # A probe that more forms share tells too little to be worth reading.
_RANKS = tuple(Rank)


class Use(NamedTuple):
    """One entry's claim on a key."""

    rank: Rank
    entry: int
    text: int


class Segment:
    """Keys are a form's letters without spaces, so joined and split words meet."""

    def __init__(self, arrays: Arrays) -> None:
        self.keys, self.spoken = _lines(arrays["keys"]), _lines(arrays["spoken"])
        self.first_words = set(_lines(arrays["first_words"]))
        self.first_pairs = set(_lines(arrays["first_pairs"]))
        self._texts = _lines(arrays["texts"])
        self._starts, self._ranks = arrays["starts"].data, arrays["ranks"].data
        self._entries = arrays["entries"].data
        self._codes, self._owners = arrays["codes"].data, arrays["owners"].data
        # Most probes of a caller's words match nothing, and this says so without a search.
        taken = np.zeros(8 * len(self._codes) + 1, np.bool_)
        taken[arrays["codes"] % len(taken)] = True
        self._taken = taken.data

    def uses(self, key: str) -> Iterator[Use]:
        """Best rank first."""
        at = bisect_left(self.keys, key)
        if at < len(self.keys) and self.keys[at] == key:
            for use in range(self._starts[at], self._starts[at + 1]):
                yield Use(_RANKS[self._ranks[use]], self._entries[use], use)

    def words(self, use: Use) -> Words:
        return tuple(self._texts[use.text].split(" "))

    def keys_from(self, letters: str) -> Iterator[str]:
        at = bisect_left(self.keys, letters)
        while at < len(self.keys) and self.keys[at].startswith(letters):
            yield self.keys[at]
            at += 1

    def sharing(self, wanted: Sequence[int]) -> set[int]:
        """The numbers of the keys that have one of these probes."""
        codes, taken, size = self._codes, self._taken, len(self._taken)
        found: set[int] = set()
        for code in wanted:
            if taken[code % size]:
                start = bisect_left(codes, code)
                limit = start + _MAX_BUCKET
                end = bisect_left(codes, code + 1, start, min(limit, len(codes)))
                if end < limit:
                    found.update(self._owners[start:end])
        return found


def probes(sound: str, sounds: Sounds) -> list[int]:
    """Sounds that are one edit apart share a probe, as do long ones with other vowels."""
    whole = sound.encode(errors="replace")
    if len(sound) > _LONG_SOUND:
        return [crc32(whole)]
    skeleton = sounds.skeleton(sound).encode(errors="replace")
    found = [b"=" + whole, skeleton]
    if len(sound) <= _SHORT_SOUND:
        found += [whole[:at] + whole[at + 1 :] for at in range(len(whole) + 1)]
    if len(sound) >= _SHORT_SOUND:
        found += [skeleton[:at] + skeleton[at + 1 :] for at in range(len(skeleton))]
    return list(map(crc32, found))


def build_arrays(entries: Sequence[Sequence[str]], maker: FormMaker, sounds: Sounds) -> Arrays:
    """`entries` holds each entry's names."""
    uses = sorted(
        ("".join(words), int(rank), number, " ".join(words))
        for number, names in enumerate(entries)
        for name in names
        for words, rank in maker.forms(name).items()
    )
    starts = [at for at, use in enumerate(uses) if not at or use[0] != uses[at - 1][0]]
    best = [uses[at] for at in starts]
    # An abbreviation is said exactly or not at all, so it has no sound.
    heard = [text.split(" ") if rank < Rank.CLIPPED else [] for _, rank, _, text in best]
    sound_of = sounds.of_each(chain.from_iterable(heard))
    spoken = ["".join([sound_of[word] for word in words]) for words in heard]
    codes, counts = array("I"), []
    for sound in spoken:
        found = probes(sound, sounds) if sound else []
        codes.extend(found)
        counts.append(len(found))
    order = np.argsort(codes, kind="stable")
    return {
        "keys": _text([use[0] for use in best]),
        "spoken": _text(spoken),
        "first_words": _text(sorted({words[0] for words in heard if len(words) > 1})),
        "first_pairs": _text(sorted({" ".join(words[:2]) for words in heard if len(words) > 2})),
        "starts": np.array([*starts, len(uses)], np.int32),
        "ranks": np.array([use[1] for use in uses], np.int8),
        "entries": np.array([use[2] for use in uses], np.int32),
        "texts": _text([use[3] for use in uses]),
        "codes": np.array(codes, np.uint32)[order],
        "owners": np.repeat(np.arange(len(counts), dtype=np.int32), counts)[order],
    }


def _text(lines: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join([*lines, ""]).encode(), np.uint8)


def _lines(text: NDArray[np.uint8]) -> list[str]:
    return text.tobytes().decode().split("\n")[:-1]
