"""Inline-annotated text: `not [York](deny:destination) | negate() | after: confirm(...)`."""

import re
from collections.abc import Iterator
from pathlib import Path

from askback.acts import Kind
from askback.domain.teaching.written import (
    Label,
    Mark,
    Written,
    located,
    numbered_lines,
    read_clock,
    unmark,
)
from askback.errors import InputError

_MARK = re.compile(r"\[([^\[\]]*)\]\(((?:[^()]|\([^()]*\))*+)\)")
_PART = re.compile(r"\|\s*+(?:(after|now|sql)\s*:|(?=\w+\s*\())", re.IGNORECASE)
_KINDS = (Kind.INFORM, Kind.DENY, Kind.CHECK)


def read_inline(path: Path) -> Iterator[Written]:
    for where, line in numbered_lines(path):
        if line and not line.startswith("#"):
            with located(where):
                sentence, parts = _split(line)
                text, marks = read_marks(sentence)
                now = read_clock(parts.get("now"))
            acts, after, sql = parts.get("acts", ""), parts.get("after"), parts.get("sql")
            yield Written(where, text, marks, acts, after=after, sql=sql, now=now)


def read_marks(sentence: str) -> tuple[str, tuple[Mark, ...]]:
    return unmark(sentence, _MARK, _labels)


def _split(line: str) -> tuple[str, dict[str, str]]:
    sentence, *rest = _PART.split(line)
    sentence = sentence.rstrip("| \t")
    if "|" in sentence:
        raise InputError("after a | come acts such as affirm(), or `after:`, `now:` or `sql:`")
    parts: dict[str, str] = {}
    for key, text in zip(rest[::2], rest[1::2], strict=True):
        name = (key or "acts").lower()
        if name in parts:
            raise InputError(f"{name} is given twice; join acts with &")
        parts[name] = text.strip()
    return sentence, parts


def _labels(annotation: str) -> list[Label]:
    name, _, value = annotation.partition("=")
    kind, _, slot = (part.strip() for part in name.rpartition(":"))
    if kind and kind not in _KINDS:
        raise InputError(
            f"({annotation}) should be (slot), (slot=value), (deny:slot) or (check:slot)"
        )
    return [Label(slot, value.strip() or None, kind=Kind(kind or Kind.INFORM))]
