"""Work out from a table what names its rows, and what callers may search by and ask about."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from askback.acts import TASK
from askback.domain.catalog import value_key
from askback.domain.model import Role, SlotType
from askback.domain.schema import MAX_FIELDS
from askback.domain.table.cells import read_date, read_number, read_time
from askback.domain.table.grid import Cell, Grid
from askback.domain.words import split_name
from askback.errors import DataError
from askback.language.columns import clues
from askback.language.tokens import fold

MAX_SEARCHED = 10
_SAMPLE = 2000  # Distinct values that stand for a column's look.
_TICKS = {"0", "1", "x"}
_SECRET = re.compile(
    r"[^\s@]{1,64}@[^\s@]+\.\w+"  # An e-mail address.
    r"|^\$\w+\$|^[0-9a-f]{32,}$"  # A password's hash.
    r"|^[a-z]{2}\d\d(?: ?\w{4}){3,7}(?: ?\w{1,3})?$(?<=\d)"  # A bank account.
    r"|^(?:\d{4}[ -]?){3}\d{3,4}$|^\d{3}-\d\d-\d{4}$|^\d{8}[a-z]$"  # A card, or an identity number.
)
_EXTENSION = re.compile(r"ext(?:ension)?\.?")
_COORDINATES = re.compile(r"-?\d+\.\d{4,}, ?-?\d+\.\d{4,}")
_WORDY = re.compile(r"[^\W\d_]{2}[^\d]*$|.*\b[^\W\d_]{3,}\b")


@dataclass
class Survey:
    key: str
    is_people: bool
    search: dict[str, tuple[SlotType, Role | None]] = field(default_factory=dict)
    tell: list[str] = field(default_factory=list)
    carry: list[str] = field(default_factory=list)
    private: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)


class _Column:
    def __init__(self, name: str, cells: Sequence[Cell]) -> None:
        self.name = name
        self.clues = _clues_in(name)
        counts = Counter(cells)
        self.filled = len(cells) - counts.pop(None, 0)
        self.values = list(dict.fromkeys(value_key(str(cell)) for cell in counts))
        self.spread = len(self.values) / max(self.filled, 1)
        self._sample = self.values[:: len(self.values) // _SAMPLE + 1]
        self.length = self.mean(lambda value: len(value.split()))
        self.yes_no = (_TICKS | clues()["yes_no"]).issuperset(self.values)
        self.wordy = not self.yes_no and self.mean(_is_wordy) > 0.7

    def mean(self, measure: Callable[[str], float]) -> float:
        return sum(map(measure, self._sample)) / max(len(self._sample), 1)

    def has(self, *clues: str) -> bool:
        return not self.clues.isdisjoint(clues)

    def all_read_as(self, read: Callable[[str], object]) -> bool:
        return all(read(value) is not None for value in self.values)


def survey(grid: Grid, title: str) -> Survey:
    if not len(grid):
        raise DataError(f"{grid.label} has no rows; add some, so that its columns can be judged")
    columns = [_Column(name, cells) for name, cells in grid.columns.items()]
    if any(_is_data(column.name) for column in columns[1:]) and not any(c.clues for c in columns):
        raise DataError(f"{grid.label} has no header; add a first line that names the columns")
    is_intimate = any(_named_just(column, "people_column") for column in columns)
    people = is_intimate or "people_table" in _clues_in(title)
    # A list of switchboard extensions is there so that callers can ask for someone by name.
    is_directory = not is_intimate and any(_EXTENSION.fullmatch(fold(c.name)) for c in columns)
    private = [
        column.name
        for column in columns
        if _is_private(column, people) and not (is_directory and _named_just(column, "name"))
    ]
    columns = [column for column in columns if column.name not in private]
    key = _key([column for column in columns if column.filled and column.name != TASK], len(grid))
    if key is None:
        remedy = "add a column of names that callers may hear"
        raise DataError(f"{grid.label} has no column, but private ones, to name a row by; {remedy}")
    found = Survey(key.name, people and key.has("name"), private=private)
    for column in columns:
        if column is key or (not column.filled and column.name.startswith("column ")):
            continue
        if column.has("identifier"):
            found.carry.append(column.name)
        elif _is_useless(column, len(grid)) or len(found.search) + len(found.tell) >= MAX_FIELDS:
            found.unused.append(column.name)
        elif len(found.search) < MAX_SEARCHED and (slot := _slot(column, len(grid))):
            found.search[column.name] = slot
        else:
            found.tell.append(column.name)
    _settle_roles(found)
    # The agent asks in this order: where, then what, then when.
    order = list(SlotType)
    found.search = dict(sorted(found.search.items(), key=lambda item: order.index(item[1][0])))
    return found


def _is_wordy(value: str) -> bool:
    """A word or name, not a code or an amount such as `51 minutes`."""
    return bool(_WORDY.match(value[:200])) and not re.match(r"\W?\d[\d.,]* ?\w*$", value)


def _is_data(name: str) -> bool:
    return bool(re.fullmatch(r"[\d\W]{5,}|\W?\d+[.,]\d+", name))


def _named_just(column: _Column, clue: str) -> bool:
    return fold("".join(split_name(column.name))) in clues()[clue]


def _is_private(column: _Column, people: bool) -> bool:
    if column.has("identifier") and split_name(column.name)[-1:] == ["id"]:
        return _named_just(column, "private")  # Another's id gives nothing away.
    return (
        column.has("private")
        or (people and column.has("personal", "contact"))
        or column.mean(lambda value: bool(_SECRET.search(value[:300]))) > 0.2
    )


def _is_useless(column: _Column, rows: int) -> bool:
    constant = len(column.values) == 1 and column.filled == rows > 20 and not column.yes_no
    located = column.mean(lambda value: bool(_COORDINATES.fullmatch(value))) > 0.5
    # A column with no header and no words is a row number, or a stray note.
    stray = bool(re.fullmatch(r"column \d+|\W+", column.name)) and not column.wordy
    return not column.filled or constant or located or stray or column.has("technical")


def _key(columns: list[_Column], rows: int) -> _Column | None:
    """The column that says best which row is meant. It need not be unique."""

    def merit(column: _Column) -> tuple[bool, int, float]:
        other = column.has("contact", "identifier", "technical", "day", *Role)
        speakable = column.wordy and column.length <= 8 and not other
        titled = column.has("name", "thing") and not other and not column.yes_no
        ranks = (
            titled and column.has("name") and len(split_name(column.name)) == 1,
            titled and not column.has("category"),
            speakable and not column.has("prose", "category", "measure") and column.spread > 0.5,
            speakable and len(column.values) > 1,
            column.has("identifier"),
            True,
        )
        return column.filled > rows / 2, -ranks.index(True), len(column.values)

    return max(columns, key=merit, default=None)


def _slot(column: _Column, rows: int) -> tuple[SlotType, Role | None] | None:
    # "Yes" and "no" answer the agent's questions, so they cannot be values to search by.
    if column.name == TASK or column.yes_no or column.has("contact", "prose"):
        return None
    usual = column.has("category")
    if not usual and (len(column.values) < 2 or column.filled < rows / 3):
        return None
    if not column.wordy and column.has("measure") and not usual:
        return None
    if column.all_read_as(read_date):
        return SlotType.DATE, None
    if column.all_read_as(read_time):
        return SlotType.TIME, _role(column, Role.DEPART, Role.ARRIVE)
    if column.all_read_as(lambda value: re.fullmatch(r"0|[1-9]\d?|(19|20)\d\d", value)):
        few = len(column.values) <= 12 and column.spread <= 0.5
        return (SlotType.NUMBER, None) if usual or few else None
    if column.length > 4 or not (column.wordy or usual) or column.all_read_as(read_number):
        return None
    if role := _role(column, Role.ORIGIN, Role.DESTINATION):
        return SlotType.PLACE, role
    shared = column.spread <= 0.7 or (rows <= 12 and column.length <= 2)
    return (SlotType.CHOICE, None) if usual or shared else None


def _role(column: _Column, *roles: Role) -> Role | None:
    return next((role for role in roles if column.has(role)), None)


def _settle_roles(found: Survey) -> None:
    """A role belongs to one column, and an origin with no destination is a wine's, say."""
    roles = Counter(role for _, role in found.search.values())
    journey = roles[Role.ORIGIN] == roles[Role.DESTINATION] == 1
    for name, (kind, role) in found.search.items():
        if kind is SlotType.PLACE and not journey:
            found.search[name] = SlotType.CHOICE, None
        elif roles[role] > 1:
            found.search[name] = kind, None


def _clues_in(name: str) -> set[str]:
    words = [fold(word).rstrip("0123456789") for word in split_name(name)]
    forms = {*words, *map("".join, pairwise(words))}
    return {clue for clue, known in clues().items() if forms & known}
