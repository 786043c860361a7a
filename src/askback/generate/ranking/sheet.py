"""The CSV file of wordings that people rate in a spreadsheet."""

import csv
import glob
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple, TextIO
from urllib.parse import quote, unquote

from askback.domain.table.delimited import read_delimited
from askback.domain.table.grid import Cell, locate
from askback.domain.text import reading, suggest
from askback.errors import DataError
from askback.generate.ranking.features import Comparison, Rated, Tokens, tokenise
from askback.language.language import language_codes

MAX_BYTES = 8 * 2**20
MAX_ROWS = 20_000
MAX_WORDINGS = 50  # Of one reply, by one rater: each is compared with all the others.
MAX_CHARACTERS = 2000
WORST, BEST = 1, 5
_NEEDED = ("reply", "wording", "rating")
_OPTIONAL = ("language", "rater", "shape", "features")
_PLAIN = ":>(),'"  # Marks that a feature's name keeps; any other is written as in a URL.
_QUOTES = "“”"


class Entry(NamedTuple):
    language: str
    reply: str  # The same for all the wordings of one meaning.
    wording: str  # As it is spoken.
    rating: float | None
    shape: str  # The wording with holes for its values.
    features: Mapping[str, float]  # Of its plan.


def write_sheet(file: TextIO, entries: Iterable[Entry]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(Entry._fields)
    for language, reply, wording, rating, shape, features in entries:
        listed = " ".join(
            f"{quote(name, _PLAIN)}={value:.6g}" for name, value in features.items() if value
        )
        rated = "" if rating is None else f"{rating:g}"
        writer.writerow([language, reply, _as_text(wording), rated, _as_text(shape), listed])


def _as_text(words: str) -> str:
    """In quotation marks, which no spreadsheet takes for a formula, a number or a date."""
    return words.join(_QUOTES)


def read_sheet(path: Path, language: str) -> list[Comparison]:
    """The rated wordings of each reply in this language. Rows with no rating are passed over."""
    with reading(path, DataError, MAX_BYTES):
        grid = read_delimited(path, None)
    if len(grid) > MAX_ROWS:
        raise DataError(f"{path} has {len(grid):,} rows; the limit is {MAX_ROWS:,}")
    header = list(grid.columns)
    given = [name for name in _OPTIONAL if name in map(str.casefold, header)]
    places = locate(grid.label, header, [*_NEEDED, *given])
    replies: dict[tuple[Cell, Cell], list[tuple[Rated, Rated | None]]] = {}
    for number in range(len(grid)):
        row = {name: grid.columns[header[at]][number] for name, at in places.items()}
        if row["rating"] is None:
            continue
        try:
            read, code = _read_row(row), _language(row.get("language") or language)
        except ValueError as error:
            raise DataError(f"{grid.where(number)}: {error}") from None
        if code == language:
            wordings = replies.setdefault((row["reply"], row.get("rater")), [])
            wordings.append(read)
            if len(wordings) > MAX_WORDINGS:
                limit = f"a reply has at most {MAX_WORDINGS} rated wordings"
                raise DataError(f"{grid.where(number)}: {limit}; add a column called rater")
    return [_alike(wordings) for wordings in replies.values()]


def _read_row(row: Mapping[str, Cell]) -> tuple[Rated, Rated | None]:
    """The wording as spoken, and as planned if the row has its shape."""
    for name in _NEEDED:
        if row[name] is None:
            raise ValueError(f"the row has a rating but no {name}")
    if any(len(str(cell)) > MAX_CHARACTERS for cell in row.values()):
        raise ValueError(f"a cell is longer than the limit of {MAX_CHARACTERS:,} characters")
    rating, shape = _rating(str(row["rating"])), _tokens(row.get("shape") or "")
    spoken = Rated(_tokens(row["wording"]), {}, rating)
    features = _features(str(row.get("features") or ""))
    is_planned = shape and _is_shape_of(shape, spoken.tokens)
    return spoken, Rated(shape, features, rating) if is_planned else None


def _alike(wordings: list[tuple[Rated, Rated | None]]) -> Comparison:
    """A wording that was typed or edited has no plan, so all are then compared as spoken."""
    planned = [plan for _, plan in wordings if plan]
    return planned if len(planned) == len(wordings) else [spoken for spoken, _ in wordings]


def _tokens(cell: Cell) -> list[str]:
    return tokenise(str(cell).strip(_QUOTES + '"'))


def _is_shape_of(shape: Tokens, spoken: Tokens) -> bool:
    """False if the wording has been edited. Full stops are left out, as a value may end in one."""
    pattern = "".join("*" if word[0] == "{" else glob.escape(word) for word in shape)
    return fnmatchcase("".join(spoken).replace(".", ""), pattern.replace(".", ""))


def _language(cell: Cell) -> str:
    if (code := str(cell).lower()) not in language_codes():
        raise ValueError(f"no language {cell!r:.40}; {suggest(code, language_codes())}")
    return code


def _rating(text: str) -> float:
    with suppress(ValueError):
        if WORST <= (rating := float(text.replace(",", "."))) <= BEST:
            return rating
    raise ValueError(f"a rating is a number from {WORST} to {BEST}, or empty, not {text!r:.40}")


def _features(text: str) -> dict[str, float]:
    features = {}
    for written in text.split():
        name, _, value = written.rpartition("=")
        if not (name and re.fullmatch(r"-?\d+(\.\d+)?(e[-+]\d\d)?", value)):
            remedy = "leave that column as `askback ratings` wrote it"
            raise ValueError(f"{written!r:.40} is not a feature such as clauses=2; {remedy}")
        features[unquote(name)] = float(value)
    return features
