"""Turn written text into the words that a person would say, by the rules of aloud.toml."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from askback.errors import LanguageError
from askback.language.language import Language
from askback.language.number_words import NumberWords
from askback.language.saying import Sayer

_PART = re.compile(r"(?<!\?P)<([a-z_]+)>")
_FIELD = re.compile(r"\{(\d)(?::(\w+))?\}")
_AMOUNT = re.compile(r"\d(?:[\d.,]*\d)?")
_RUN = re.compile(r"\d+|\S")
_LONG_WORD = re.compile(r"\S{60}(?=\S)")
_GROUP = re.compile(r"\d{1,5}(?!\d)|\d{3}")


class Aloud:
    """A language without rules leaves its text to the synthesiser."""

    def __init__(self, language: Language) -> None:
        self._data = language.optional_data("aloud")
        self._rules: list[tuple[re.Pattern[str], str]] = []
        if "rules" in self._data:
            try:
                self._load(language)
            except (KeyError, ValueError, re.error) as error:
                cause = f"{error} is missing" if isinstance(error, KeyError) else error
                raise LanguageError(f"{language.folder / 'aloud.toml'}: {cause}") from None

    def words(self, text: str) -> str:
        # Patterns take time by the square of a word's length.
        text = " ".join(_LONG_WORD.sub(r"\g<0> ", text).split())
        for pattern, template in self._rules:
            text = pattern.sub(partial(self._fill, template), text)
        return " ".join(text.split())

    def _load(self, language: Language) -> None:
        names, data = language.data("names"), self._data
        self._say: dict[str, Any] = language.data("calendar")["say"]
        self._sayer, self._numbers = Sayer(language), NumberWords(language)
        self._signs = language.data("prompts")["words"]["signs"] | data["letters"]
        listed = names["abbreviations"].items()
        self._short = {short: fulls[0].title() for short, fulls in listed} | data["abbreviations"]
        numbers = self._numbers
        self._ways: dict[str | None, Callable[[str], str]] = {
            None: str,
            "number": numbers.number,
            "masculine": lambda text: numbers.agree(numbers.number(text), "masculine"),
            "feminine": lambda text: numbers.agree(numbers.number(text), "feminine"),
            "ordinal": numbers.ordinal,
            "ordinal_masculine": lambda text: numbers.agree(
                numbers.ordinal(text), "masculine_ordinal"
            ),
            "ordinal_feminine": lambda text: numbers.agree(
                numbers.ordinal(text), "feminine_ordinal"
            ),
            "digits": numbers.digits,
            "label": numbers.label,
            "phone": lambda text: ", ".join(map(numbers.digits, _GROUP.findall(text))),
            "spelled": partial(self._spelled, numbers.digits),
            "code": partial(self._spelled, numbers.label),
            "date": self._date,
            "price": self._price,
            "unit": self._unit,
            "full": lambda text: self._short.get(text.lower(), text),
            "title": str.title,
        }
        parts = {
            "month": "|".join(self._say["months"]),
            "weekday": "|".join(self._say["weekdays"]),
            "function": "|".join(names["words"]["function"].split()),
            "short": "|".join(short.title() for short in self._short if len(short) > 1),
            "currency": "|".join(map(re.escape, sorted(data["currencies"], key=len)[::-1])),
            "unit": "|".join(map(re.escape, sorted(data["units"], key=len)[::-1])),
        }

        def expand(pattern: str) -> str:
            return _PART.sub(lambda found: f"(?:{parts[found[1]]})", pattern)

        for name, pattern in data["parts"].items():
            parts[name] = expand(pattern)
        for written, template in data["rules"]:
            pattern = re.compile(expand(written))
            for group, way in _FIELD.findall(template):
                if int(group) > pattern.groups or (way or None) not in self._ways:
                    raise ValueError(f"{template!r} names a group or a way that is not there")
            self._rules.append((pattern, template))

    def _fill(self, template: str, found: re.Match[str]) -> str:
        def said(field: re.Match[str]) -> str:
            text = found[int(field[1])]
            return self._ways[field[2]](text) if text else ""

        return _FIELD.sub(said, template)

    def _spelled(self, say_digits: Callable[[str], str], text: str) -> str:
        runs = _RUN.findall(text.upper())
        return " ".join(say_digits(r) if r.isdecimal() else self._signs.get(r, r) for r in runs)

    def _date(self, text: str) -> str:
        try:
            return self._sayer.bare_date(date.fromisoformat(text))
        except ValueError:
            return text

    # These two keep their digits, for later rules to make agree with the noun.
    def _unit(self, text: str) -> str:
        (amount,) = _AMOUNT.findall(text)
        return f"{amount} {self._data['units'][text.removeprefix(amount).strip()][amount != '1']}"

    def _price(self, text: str) -> str:
        (amount,) = _AMOUNT.findall(text)
        one, many, *small = self._data["currencies"][text.replace(amount, "").strip()]
        whole, _, cents = amount.partition(self._say["decimal"])
        if len(cents) > 2 or (cents and not small):
            return f"{amount} {many}"
        units, count = f"{whole} {one if whole == '1' else many}", int(cents.ljust(2, "0"))
        if not count:
            return units
        change = f"{count} {small[count != 1]}"
        return change if whole == "0" else self._data["with_cents"].format(units, change)
