"""Write a number out, with the numerals of calendar.toml and the [numbers] of aloud.toml."""

import re
from typing import Any

from askback.language.language import Language

_MOST_DIGITS = 12  # A longer number is read digit by digit.


class NumberWords:
    def __init__(self, language: Language) -> None:
        self._data: dict[str, Any] = language.data("aloud")["numbers"]
        listed, names = language.data("calendar")["numerals"], language.data("names")["numbers"]
        self._cardinals = _by_value(listed["cardinals"])
        self._ordinals = _by_value(names["ordinals"] | self._data.get("ordinals", {}))
        self._tens: str = names["tens"]
        scales = ((int(size), forms) for size, forms in self._data["scales"].items())
        self._scales = sorted(scales, reverse=True)

    def number(self, written: str) -> str:
        """Of digits, with any marks between the thousands."""
        digits = "".join(filter(str.isdecimal, written))
        return self.digits(digits) if len(digits) > _MOST_DIGITS else self._cardinal(int(digits))

    def digits(self, written: str) -> str:
        return " ".join(self._cardinals[int(sign)] for sign in written if sign.isdecimal())

    def ordinal(self, written: str) -> str:
        if len(written) <= _MOST_DIGITS and int(written) in self._ordinals:
            return self._ordinals[int(written)]
        words = self.number(written)
        if not self._data["ordinal_is_last_word"]:
            return words
        start, space, last = words.rpartition(" ")
        value = next((n for n, word in self._cardinals.items() if word == last), -1)
        return start + space + self._ordinals.get(value, self.agree(last, "ordinal"))

    def label(self, written: str) -> str:
        """As the number of a bus or a room is said."""
        if written.startswith("0") or len(written) > 4:
            return self.digits(written)
        high, low = divmod(int(written), 100)
        if "pairs" not in self._data or not high or (high % 10 == 0 and low < 10):
            return self.number(written)
        form: str = self._data["pairs"][(low > 0) + (low > 9)]
        return form.format(self._cardinal(high), self._cardinal(low))

    def agree(self, words: str, form: str) -> str:
        for pattern, new in self._data["endings"].get(form, ()):
            words = re.sub(pattern, new, words)
        return words

    def _cardinal(self, n: int) -> str:
        if whole := self._data.get("alone", {}).get(str(n)):
            return str(whole)
        for size, (one, many) in self._scales:
            if n >= size:
                count, rest = divmod(n, size)
                counted = many.format(self.agree(self._cardinal(count), "masculine"))
                head = one if count == 1 else self._cardinals.get(n - rest, counted)
                link = self._data["before_tens"] if rest < 100 else " "
                return f"{head}{link}{self._cardinal(rest)}" if rest else head
        words = self._cardinals
        return words.get(n) or self._tens.format(words[n - n % 10], words[n % 10])


def _by_value(table: dict[str, str]) -> dict[int, str]:
    return {int(value): words.partition(",")[0] for value, words in table.items()}
