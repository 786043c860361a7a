"""An example as a file gives it, before the domain gives it a meaning."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from askback.acts import Hypothesis, Kind
from askback.domain.labelled import UNDATED
from askback.domain.text import reading
from askback.domain.understanding import MAX_BYTES
from askback.errors import DataError, InputError

MAX_CHARACTERS = 2000  # In a sentence, as in a live turn.
MAX_ANNOTATED = 20_000  # In a sentence with its marks, or in its acts or query.
_UNPAIRED = re.compile("[\ud800-\udfff]")


class Label(NamedTuple):
    """What a mark says of its words."""

    name: str  # A slot, or an entity that stands for one.
    value: str | None = None  # None: what the words say.
    role: str | None = None
    kind: Kind = Kind.INFORM


class Mark(NamedTuple):
    start: int
    end: int
    label: Label


class Written(NamedTuple):
    where: str
    text: str
    marks: tuple[Mark, ...] = ()
    acts: str = ""
    intent: str | None = None  # Empty where a format that has intents gives none.
    after: str | None = None
    sql: str | None = None
    hypotheses: tuple[Hypothesis, ...] = ()
    goal: Mapping[str, str] | None = None
    call: str | None = None
    language: str | None = None
    now: datetime = UNDATED


class Listed(NamedTuple):
    """A name that the file says callers use: for a value, or for some value of an entity."""

    where: str
    name: str
    value: str | None = None


@contextmanager
def located(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as failure:
        raise DataError(f"{where}: {failure}") from None


def read_text(path: Path) -> str:
    with reading(path, DataError, MAX_BYTES):
        text = path.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise DataError(f"{path} is not UTF-8 text; save it again with the encoding UTF-8")
    return text


def numbered_lines(path: Path) -> Iterator[tuple[str, str]]:
    """Each line's `file:line`, and its text without the space around it."""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        yield f"{path}:{number}", line.lstrip("\ufeff").strip()  # Joined files keep their BOMs.


def short_text(text: str, limit: int = MAX_CHARACTERS) -> str:
    if len(text) > limit:
        raise InputError(f"{len(text):,} characters, and the limit is {limit:,}; split it up")
    if _UNPAIRED.search(text):
        raise InputError("half of a \\u escape pair; complete or remove it")
    return text


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as failure:
        raise InputError(f"not JSON ({failure.msg}) in {text!r:.80}") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or a number is too long") from None


def unmark(
    annotated: str, pattern: re.Pattern[str], labels: Callable[[str], list[Label]]
) -> tuple[str, tuple[Mark, ...]]:
    """The plain sentence, and its marks. `pattern` gives a mark's words, then their annotation."""
    text, marks, end = "", [], 0
    for match in pattern.finditer(short_text(annotated, MAX_ANNOTATED)):
        if not match[1].strip():
            raise InputError(f"{match[0]} marks no words; put them between the square brackets")
        text += annotated[end : match.start()] + match[1]
        bounds = len(text) - len(match[1].lstrip()), len(text.rstrip())
        marks += [Mark(*bounds, label) for label in labels(match[2])]
        end = match.end()
    text += annotated[end:]
    if re.search(r"\]\s*[({]|\[[^\]]*$", text):
        raise InputError("a mark is incomplete; write it as [words](slot), with no space between")
    return text, tuple(marks)


def read_clock(text: str | None) -> datetime:
    try:
        now = datetime.fromisoformat(text) if text else UNDATED
    except ValueError:
        now = datetime.min
    if not 1900 <= now.year <= 9000:
        raise InputError(f"now is {text!r:.80}; write a time such as 2027-03-10T09:00")
    return now
