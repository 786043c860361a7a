"""What callers call a slot, field or task when the domain file does not say."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from askback.domain.catalog import ANY_LANGUAGE
from askback.domain.model import Words
from askback.language.tokens import fold

_HUMP = re.compile(r"(?<=[a-zà-ÿ])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


def split_name(name: str) -> list[str]:
    """The words of `price_range`, `priceRange` or `Price range`."""
    return re.findall(r"[^\W_]+", _HUMP.sub(" ", name).lower())


def given_words(given: Mapping[str, Sequence[str]], languages: Sequence[str]) -> Words:
    """The file's words, for those languages that it has any for."""
    words = {code: (*given.get(code, ()), *given.get(ANY_LANGUAGE, ())) for code in languages}
    return {code: names for code, names in words.items() if names}


def words_for(name: str, given: Mapping[str, Sequence[str]], languages: Sequence[str]) -> Words:
    """The file's words or, failing those, words made from the name."""
    plain = " ".join(split_name(name)) or name
    squashed = fold(plain).replace(" ", "")
    known = next((entry for entry in _lexicon()["known"] if squashed in entry["names"]), None) or {}
    defaults = {code: tuple(known.get(code, [plain])) for code in languages}
    return {**defaults, **given_words(given, languages)}


def noun_for(table: str, language: str) -> tuple[str, ...]:
    """What to call one row and several, going by the name of a table."""
    words = {fold(word) for word in split_name(table)}
    for entry in _lexicon()["noun"]:
        names = {fold(name) for names in entry.values() for name in names}
        if words & names and language in entry:
            return tuple(entry[language])
    general = _lexicon()["noun"][0]
    return tuple(general.get(language, general["en"]))


@cache
def _lexicon() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
