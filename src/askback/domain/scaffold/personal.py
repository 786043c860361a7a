"""Which columns look personal, by their names or their cells."""

import re
from collections.abc import Sequence
from datetime import date

from askback.domain.scaffold.column import Column, clues_in
from askback.domain.table.cells import read_date
from askback.domain.words import split_name
from askback.language.columns import clues
from askback.language.tokens import fold

_SECRET = re.compile(
    r"[^\s@]{1,64}@[^\s@]+\.\w+"  # An e-mail address.
    r"|^\$\w+\$|^[0-9a-f]{32,}$"  # A password's hash.
    r"|^[a-z]{2}\d\d(?: ?\w{4}){3,7}(?: ?\w{1,3})?$(?<=\d)"  # A bank account.
    r"|^(?:\d{4}[ -]?){3}\d{3,4}$"  # A card.
    # An identity number of the United States, Spain or Britain.
    r"|^\d{3}-\d\d-\d{4}$|^[\dxyz]\d{7}-?[a-z]$|^[a-z]{2}(?: ?\d\d){3} ?[a-d]$"
    r"|^(?:\d{1,3}\.){3}\d{1,3}$(?<!\.\d{3})"  # An IP address, but not millions with dots.
)
_TELEPHONE = re.compile(r"\+?(?:[ ().-]{0,2}\d){7,15}")
_POSTCODE = re.compile(r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}")
_EXTENSION = re.compile(r"ext(?:ension)?\.?")
_WORD = re.compile(r"[^\W\d_]+")
_ADULT = 16  # Years. Dates that are mostly older than this are taken for births.
_SOME = 0.3  # Of a column's values. No list has every given name.


def personal_columns(columns: Sequence[Column], title: str) -> tuple[list[str], bool]:
    """Their names, and whether the rows are people. A restaurant's telephone number is public,
    and a customer's is not."""
    titled = clues_in(title)
    intimate = any(column.named_just("people_column") for column in columns)
    named = [
        column
        for column in columns
        if _holds_people(column) and not ("public_person" in titled and column.has("name"))
    ]
    people = (
        intimate
        or "people_table" in titled
        or any(map(_names_the_subject, columns))
        or any(not column.has("in_charge") for column in named)
    )
    # A list of switchboard extensions is there so that callers can ask for someone by name.
    is_directory = not intimate and any(_EXTENSION.fullmatch(fold(c.name)) for c in columns)
    private = [
        column.name
        for column in columns
        if (column in named or _is_private(column, people))
        and not (is_directory and column.named_just("name"))
    ]
    return private, people


def _is_private(column: Column, people: bool) -> bool:
    if column.has("identifier") and split_name(column.name)[-1:] == ["id"]:
        return column.named_just("private")  # Another's id gives nothing away.
    if column.has("private") or column.mean(lambda value: bool(_SECRET.search(value[:300]))) > 0.2:
        return True
    if not people or column.has("public_person"):
        return False
    return column.has("personal", "contact") or (
        not column.has("identifier", "measure") and column.mean(_tells_of_someone) > 0.5
    )


def _names_the_subject(column: Column) -> bool:
    """`customer` or `nombre_paciente`, but not `guest_rating`."""
    words = {fold(word) for word in split_name(column.name)} - clues()["name"] - {"de", "del"}
    return len(words) == 1 and words <= clues()["subject"] and column.wordy


def _holds_people(column: Column) -> bool:
    if column.has("public_person", "contact", "thing", "category", "origin", "destination"):
        return False
    return column.mean(_is_full_name) > _SOME


def _is_full_name(value: str) -> bool:
    """As in `Ana Ruiz`, `Ruiz, Ana` or `Mrs Ruiz`."""
    family, _, given = value[:100].rpartition(",")
    words = _WORD.findall(f"{given} {family}")
    if not 2 <= len(words) <= 5 or any(map(str.isdigit, value[:100])):
        return False
    return words[0] in clues()["given_name"] and clues()["place"].isdisjoint(words[1:])


def _tells_of_someone(value: str) -> bool:
    """A telephone number, an address, a given name or a date of birth."""
    if day := read_date(value):
        return int(str(day)[:4]) < date.today().year - _ADULT
    words = _WORD.findall(value[:100])
    addressed = any(map(str.isdigit, value[:100])) and not clues()["street"].isdisjoint(words)
    coded = _TELEPHONE.fullmatch(value) or _POSTCODE.fullmatch(value)
    return addressed or bool(coded) or value in clues()["given_name"]
