"""Database URLs, and keeping their passwords out of files and messages."""

import os
import re
from itertools import pairwise
from urllib.parse import quote, unquote

from askback.errors import DataError

PASSWORD_VARIABLE = "ASKBACK_DB_PASSWORD"

_VARIABLE = re.compile(r"\$\{(\w+)\}")
# People paste passwords that hold @, / or ? unescaped, so this runs to the @ before the host.
_LOGIN = re.compile(r"://[^:/?]*:(?!\d+/[^@]*\?)([^?]*|[^=]*|.*)@")
_OPTION = re.compile(r"[?&;](?:\w*(?:password|passwd|pwd|token|secret)|odbc_connect)=([^&]*)", re.I)


def is_url(location: str) -> bool:
    return "://" in location or _VARIABLE.fullmatch(location) is not None


def sqlite_file(url: str) -> str | None:
    """The file of a SQLite URL. It is read as a file, since SQLAlchemy would create or write it."""
    match = re.match(r"sqlite(?:\+\w+)?:///(?:file:)?([^?]*)", url)
    return match[1] if match else None


def expand(location: str) -> str:
    """Fill in each `${NAME}` from the environment, and escape the passwords."""
    if _VARIABLE.fullmatch(location):
        location = _fill(location)
    parts = _split(location)
    for i, part in enumerate(parts):
        if i % 2:
            parts[i] = quote(_fill(part) if _VARIABLE.fullmatch(part) else unquote(part), safe="")
        else:
            parts[i] = _fill(part)
    return "".join(parts)


def without_passwords(location: str) -> tuple[str, list[str]]:
    """The URL with a variable in place of each password, and the names of those variables."""
    parts, names = _split(location), list[str]()
    for i in range(1, len(parts), 2):
        if not _VARIABLE.fullmatch(parts[i]):
            names.append(f"{PASSWORD_VARIABLE}_{len(names) + 1}" if names else PASSWORD_VARIABLE)
            parts[i] = f"${{{names[-1]}}}"
    return "".join(parts), names


def masked(url: str) -> str:
    return "***".join(_split(url)[::2])


def scrub(text: str, url: str) -> str:
    """Another program's message, without the URL's passwords."""
    for secret in _split(url)[1::2]:
        for form in (secret, unquote(secret)):
            text = re.sub(rf"(?<![^\W_]){re.escape(form)}(?![^\W_])", "***", text)
    return text


def _split(url: str) -> list[str]:
    """The passwords are at the odd positions."""
    login = _LOGIN.search(url)
    matches = [login, *_OPTION.finditer(url, login.end())] if login else _OPTION.finditer(url)
    cuts = [0, *(cut for match in matches if match[1] for cut in match.span(1)), len(url)]
    return [url[start:end] for start, end in pairwise(cuts)]


def _fill(text: str) -> str:
    try:
        return _VARIABLE.sub(lambda match: os.environ[match[1]], text)
    except KeyError as failure:
        name = failure.args[0]
        raise DataError(
            f"the database's URL needs the environment variable {name}; set it"
        ) from None
