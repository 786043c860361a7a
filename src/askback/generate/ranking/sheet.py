"""The CSV file of wordings that people rate in a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, TextIO
from urllib.parse import quote, unquote

from askback.domain.table.delimited import read_delimited
from askback.domain.table.grid import Cell, locate
from askback.domain.text import reading
from askback.errors import DataError
from askback.generate.ranking.features import Comparison, Rated, tokenise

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
            read = _read_row(row)
        except ValueError as error:
            raise DataError(f"{grid.where(number)}: {error}") from None
        if str(row.get("language") or language).lower() == language:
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
    rating, shape = _rating(str(row["rating"])), row.get("shape")
    spoken = Rated(_tokens(row["wording"]), {}, rating)
    features = _features(str(row.get("features") or ""))
    return spoken, Rated(_tokens(shape), features, rating) if shape else None


def _alike(wordings: list[tuple[Rated, Rated | None]]) -> Comparison:
    """A wording typed in by hand has no plan, so it is compared with the others as spoken."""
    planned = [plan for _, plan in wordings if plan]
    return planned if len(planned) == len(wordings) else [spoken for spoken, _ in wordings]


def _tokens(cell: Cell) -> list[str]:
    return tokenise(str(cell).strip(_QUOTES + '"'))


def _rating(text: str) -> float:
    if re.fullmatch(r"\d+([.,]\d+)?", text):
        rating = float(text.replace(",", "."))
        if WORST <= rating <= BEST:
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
