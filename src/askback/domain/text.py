"""Read the user's text files, and suggest what a misspelt name may have meant."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

from askback.errors import AskbackError
from askback.language.tokens import fold

_MOST_LISTED = 25


@contextmanager
def reading(path: Path, error: type[AskbackError], limit: int) -> Iterator[None]:
    """Refuse a file of more than `limit` bytes, and explain a failure to read it as UTF-8."""
    try:
        if path.stat().st_size > limit:
            raise error(f"{path} is larger than the limit of {limit // 2**20} MB")
        yield
    except UnicodeDecodeError:
        raise error(f"{path} is not UTF-8 text; save it again with the encoding UTF-8") from None
    except OSError as cause:
        raise error(f"cannot read {path}: {cause.strerror}") from None


def suggest(name: str, known: Iterable[str]) -> str:
    """The end of an error message: the likeliest spelling, or else the choices."""
    choices = {fold(choice): choice for choice in known}
    if close := get_close_matches(fold(name), choices, n=1):
        return f"did you mean {choices[close[0]]!r}?"
    listed = ", ".join(list(choices.values())[:_MOST_LISTED])
    more = ", …" if len(choices) > _MOST_LISTED else ""
    return f"choose from {listed}{more}" if listed else "there are none"
