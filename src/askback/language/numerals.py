"""Read one cardinal or ordinal number, in words or digits."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from askback.language.tokens import Token, fold

_MAX_DIGITS = 30  # Longer runs are no quantity, and are slow to convert.


class Numeral(NamedTuple):
    value: int
    digits: str = ""  # As written, with any leading zero. Empty for words.
    ordinal: bool = False


class Numerals:
    def __init__(self, data: dict[str, Any]) -> None:
        self.words = {
            fold(word.strip()): Numeral(int(value), ordinal=table == "ordinals")
            for table in ("ordinals", "cardinals")
            for value, listed in data[table].items()
            for word in listed.split(",")
        }
        self.suffixes = frozenset(data["ordinal_suffixes"])
        self._multipliers = frozenset(map(fold, data["multipliers"]))
        self._joiner = fold(data["joiner"])
        self._joins_after = frozenset(data["joins_after"])
        self.vocabulary = {*self.words, *map(fold, self.suffixes), self._joiner}

    def read(self, tokens: Sequence[Token], start: int) -> tuple[int, Numeral | None]:
        """Where the numeral at `start` ends, and its value; None for such as "5:30"."""
        word, end = tokens[start].word, start + 1
        if word in self.words:
            return self._spelled(tokens, start)
        if not word.isdecimal() or len(word) > _MAX_DIGITS:
            return end, None
        ordinal = end < len(tokens) and tokens[end].raw.lower() in self.suffixes
        value = int(word)
        return end + ordinal, Numeral(value, str(value).zfill(len(word)), ordinal)

    def _spelled(self, tokens: Sequence[Token], start: int) -> tuple[int, Numeral]:
        """Words add up while each fits in the room that the last one left."""
        numeral = self.words[tokens[start].word]
        total, end = numeral.value, start + 1
        while end < len(tokens) and not numeral.ordinal and not tokens[end].pause:
            last = numeral.value
            at = end + (tokens[end].word == self._joiner and last in self._joins_after)
            if at == len(tokens) or (following := self.words.get(tokens[at].word)) is None:
                break
            value = following.value
            room = 1000 if last == 1000 else 100 if last >= 100 else 10 * (last % 10 == 0)
            if tokens[at].word in self._multipliers and at == end and 0 < total % 1000 < value:
                if value == 1000 and total > 1000:
                    break
                total += total % 1000 * (value - 1)
            elif last >= 20 and 0 < value < room:
                total += value
            else:
                break
            numeral, end = following, at + 1
        return end, Numeral(total, "", numeral.ordinal)
