"""Keep a caller's private values out of what is logged about a failure."""

import re
import traceback
from collections.abc import Collection

from askback.domain.shape import symbols_of
from askback.language.tokens import fold

MASK = "***"
_WORD = re.compile(r"[^\W\d_]+")
_STEM = 3  # Letters enough to tell a word that an error has cut short.


def scrub(text: str, private: Collection[str]) -> str:
    """A program may quote a number or a date in any form, so every digit goes."""
    if not private:
        return text
    # A database goes on to quote its statement and whole rows, which may be other people's.
    text = text.strip().partition("\n")[0]
    for value in private:
        if len(symbols := symbols_of(value)) > 1:
            spaced = r"[\W_]{0,3}".join(map(re.escape, symbols))
            text = re.sub(spaced, MASK, text, flags=re.IGNORECASE)
    words = {word for value in private for word in _WORD.findall(fold(value.replace("'", " ")))}

    def masked(match: re.Match[str]) -> str:
        word = fold(match[0])
        is_part = len(word) >= _STEM and any(known.startswith(word) for known in words)
        return MASK if is_part or word in words else match[0]

    return re.sub(r"\d+", "#", _WORD.sub(masked, text))


def describe_failure(failure: BaseException, private: Collection[str]) -> str:
    """The exception and the places that it came through, without their source or variables."""
    frames = traceback.extract_tb(failure.__traceback__)
    own = [f for f in frames[1:] if "site-packages" not in f.filename] or frames
    places = ", ".join(f"{frame.filename}:{frame.lineno}" for frame in own[-3:])
    return f"{type(failure).__name__}: {scrub(str(failure), private)} (at {places})"
