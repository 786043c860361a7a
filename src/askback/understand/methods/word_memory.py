"""What is known of words before any weight is learned: spelling, kind, and past roles.

A word's role is the slot that it was part of, and a phrase's the slot that it filled; 0 is none.
While a model learns, each sentence is left out of the counts that describe it. The model then
trusts the memory only as far as it helps with sentences that are new.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain
from struct import Struct
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np

from askback.language.language import Language, language_codes, load_language
from askback.language.tokens import fold
from askback.numerics.kernel import Ints
from askback.understand.methods.interface import Arrays, Utterance
from askback.understand.methods.word_features import (
    N_GRAMS,
    N_NOTES,
    N_TRAITS,
    fill_table,
    recall_all,
)

_TRAITS = Struct(f"{N_TRAITS}I")
_RUNS = re.compile(r"(\D)\1+")
_LETTERS, _DIGITS = re.compile(r"[^\W\d]"), re.compile(r"\d")


class Encoded(NamedTuple):
    """Sentences as kernels read them. Sentence `i` is the words from `starts[i]` up to the next."""

    traits: Ints  # (n_words, N_TRAITS)
    starts: Ints
    states: Ints


class _Traits(dict[str, bytes]):
    """Holds the words of training. Others are worked out each time, so it never grows."""

    def __init__(self, kinds: dict[str, int], words: Iterable[str]) -> None:
        self._kinds = kinds
        super().__init__((word, self.__missing__(word)) for word in words)

    def __missing__(self, word: str) -> bytes:
        plain = word.lower() if word.isascii() else fold(word)
        if plain.isalpha():
            shape = b"a"
        else:
            shape = _bytes(_RUNS.sub(r"\1", _DIGITS.sub("0", _LETTERS.sub("a", plain))))
        text = _bytes(plain)
        kind = self._kinds.get(plain) or self._kinds.get(plain.removesuffix("s"), 0)
        pieces = (text, text[:3], text[:5], text[-2:], text[-3:])
        ended = text + b" "
        grams = [crc32(ended[at : at + 4]) if at + 4 <= len(ended) else 0 for at in range(N_GRAMS)]
        return _TRAITS.pack(*map(crc32, pieces), crc32(shape, kind), *grams)


@dataclass(frozen=True)
class WordMemory:
    words: list[str]
    kinds: dict[str, int]  # What the language says a word is: common, a month, a number.
    slots: list[str]  # Role `i` is slot `i - 1`.
    table: Ints  # The roles of words and phrases, by their hashes.

    @classmethod
    def train(cls, utterances: Sequence[Utterance]) -> Self:
        counts = Counter(chain.from_iterable(one.words for one in utterances))
        slots = sorted({v.concept[-1] for one in utterances for v in one.values or ()})
        words, kinds = sorted(counts), _kinds(counts)
        empty = cls(words, kinds, slots, np.zeros((0, 0), np.int32))
        traits, starts, _ = empty.encode([one.words for one in utterances], [""] * len(utterances))
        aligned = np.array([one.values is not None for one in utterances])
        return cls(
            words, kinds, slots, fill_table(traits, starts, aligned, empty.roles(utterances))
        )

    @classmethod
    def load(cls, arrays: Arrays) -> Self:
        kinds = dict(zip(arrays["kind_words"].tolist(), arrays["kinds"].tolist(), strict=True))
        return cls(arrays["words"].tolist(), kinds, arrays["slots"].tolist(), arrays["table"])

    def arrays(self) -> Arrays:
        return {
            "words": np.array([word for word in self.words if len(word) < 30], str),
            "kind_words": np.array(list(self.kinds), str),
            "kinds": np.array(list(self.kinds.values()), np.int64),
            "slots": np.array(self.slots, str),
            "table": self.table,
        }

    @cached_property
    def _traits(self) -> _Traits:
        return _Traits(self.kinds, self.words)

    def encode(self, sentences: Sequence[Sequence[str]], states: Sequence[str]) -> Encoded:
        packed = bytearray().join(map(self._traits.__getitem__, chain.from_iterable(sentences)))
        return Encoded(
            np.frombuffer(packed, np.int32).reshape(-1, N_TRAITS),
            np.array([0, *accumulate(map(len, sentences))], np.int32),
            np.array([hashed(state) for state in states], np.int32),
        )

    def notes(self, traits: Ints, starts: Ints, counted: Sequence[Utterance] = ()) -> Ints:
        """Traits with roles added. While training, `counted` is the utterances themselves."""
        aligned = np.zeros(len(starts) - 1, bool)
        aligned[: len(counted)] = [one.values is not None for one in counted]
        notes = np.empty((len(traits), N_NOTES), np.int32)
        recall_all(self.table, traits, starts, aligned, self.roles(counted), notes)
        return notes

    def roles(self, utterances: Sequence[Utterance]) -> Ints:
        """For each word: its role, and the length of the value that begins there."""
        numbers = {slot: number for number, slot in enumerate(self.slots, 1)}
        roles: list[int] = []
        lengths: list[int] = []
        for one in utterances:
            role, length = [0] * len(one.words), [0] * len(one.words)
            for start, end, concept in one.values or ():
                role[start:end] = [numbers[concept[-1]]] * (end - start)
                length[start] = end - start
            roles += role
            lengths += length
        return np.array([roles, lengths], np.int32).T.copy()


def hashed(text: str) -> int:
    return crc32(_bytes(text)) >> 1


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _kinds(counts: Counter[str]) -> dict[str, int]:
    """The word classes of the language that knows most of these words."""
    known = (dict(_classes(load_language(code))) for code in language_codes())
    folded = [(fold(word), count) for word, count in counts.items()]
    return max(known, key=lambda kinds: sum(count for word, count in folded if word in kinds))


def _classes(language: Language) -> Iterator[tuple[str, int]]:
    """Of two classes for one word, the later counts."""
    calendar = language.data("calendar")
    groups: dict[str, Any] = {
        "common": (language.folder / "words.txt").read_text(encoding="utf-8").split(),
        "part": [words for part in calendar["parts"] for words in part["words"].values()],
        **calendar["values"],
        **{name: calendar["numerals"][name] for name in ("ordinals", "cardinals")},
    }
    for name, group in groups.items():
        for phrases in group.values() if isinstance(group, dict) else group:
            for phrase in fold(phrases).split(","):
                if len(words := phrase.split()) == 1:
                    yield words[0], hashed(name)
