"""JSON files: a list of objects, such a list under a key, or an object on each line."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from askback.domain.table.grid import MAX_BYTES, Grid, Keep, gather, locate, name_columns
from askback.domain.text import reading, suggest
from askback.errors import DataError

MAX_DEPTH = 10
_SPACE = re.compile(r"\s*")


def read_records(
    path: Path, within: str | None, wanted: Sequence[str] | None, keep: Keep | None = None
) -> Grid:
    with reading(path, DataError, MAX_BYTES):
        written = path.stat().st_mtime
        text = path.read_text(encoding="utf-8-sig")
    try:
        values = list(_values(text))
    except json.JSONDecodeError as failure:
        remedy = "look there for a missing or extra comma, quote or bracket"
        raise DataError(f"{path}:{failure.lineno}: not JSON ({failure.msg}); {remedy}") from None
    except (RecursionError, ValueError):
        raise DataError(f"{path} is nested too deep, or holds an enormous number") from None
    records = _unwrap(path, values[0], within) if len(values) == 1 else values
    for position, record in enumerate(records):
        if not isinstance(record, dict):
            example = '{"name": "…"}'
            raise DataError(f"{path}: row {position + 1} should be an object, such as {example}")
        if dict in map(type, record.values()):
            records[position] = dict(_flatten(path, record, ()))
    keys = list(dict.fromkeys(key for record in records for key in record))
    if not keys:
        return Grid(str(path), {name: [] for name in wanted or ()})
    positions = locate(str(path), name_columns(keys), wanted)
    chosen = [keys[position] for position in positions.values()]
    rows = ([record.get(key) for key in chosen] for record in records)
    columns = gather(str(path), {name: i for i, name in enumerate(positions)}, rows, keep)
    by_line = len(values) > 1 or records[0] is values[0]
    return Grid(str(path), columns, written=written if by_line else None)


def _values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and (space.end() < len(text) or not position):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _unwrap(path: Path, value: Any, within: str | None) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = {
        key: item
        for key, item in _flatten(path, value, ())
        if isinstance(item, list) and all(isinstance(record, dict) for record in item[:1])
    }
    if within is not None:
        if within not in lists:
            raise DataError(f"{path} has no list {within!r}; {suggest(within, lists)}")
        return lists[within]
    filled = [key for key, item in lists.items() if item] or list(lists)
    if len(filled) > 1:
        remedy = "name one with --table, or with `from` in agent.yaml"
        raise DataError(f"{path} holds several lists ({', '.join(filled)}); {remedy}")
    if filled:
        return lists[filled[0]]
    if value and all(isinstance(item, dict) for item in value.values()):
        raise DataError(f"{path} should hold a list of objects, one for each row: [{{…}}, {{…}}]")
    return [value]


def _flatten(
    path: Path, record: dict[str, Any], keys: tuple[str, ...]
) -> Iterator[tuple[str, Any]]:
    """An inner object's keys become dotted columns."""
    if len(keys) > MAX_DEPTH:
        raise DataError(f"{path} is nested more than {MAX_DEPTH} deep")
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(path, value, (*keys, key))
        else:
            yield ".".join((*keys, key)), value
