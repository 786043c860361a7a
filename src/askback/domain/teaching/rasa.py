"""Rasa's `nlu.yml`: intents with annotated examples, synonyms and lookup tables."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from askback.domain.catalog import value_key
from askback.domain.teaching.written import Label, Listed, Written, located, parse_json, unmark
from askback.domain.yamlfile import Document, read_yaml
from askback.errors import DataError, InputError

_MARK = re.compile(r"\[([^\[\]]*)\](\([^()]*\)|\{[^{}]*\}|\[\s*\{[^\[\]]*\])")
_SECTIONS = ("intent", "synonym", "lookup", "regex")
_MAX_BYTES = 20 * 2**20


def read_rasa(path: Path) -> Iterator[Written | Listed]:
    document = read_yaml(path, DataError, _MAX_BYTES)
    blocks = document.data.get("nlu") if isinstance(document.data, dict) else None
    if not isinstance(blocks, list):
        raise document.error("expected Rasa's training data: `nlu:`, then a list", "nlu")
    sections = [_section(document, at, block) for at, block in enumerate(blocks)]
    synonyms = {
        value_key(text): name
        for kind, name, examples in sections
        if kind == "synonym"
        for _, text in examples
    }
    for kind, name, examples in sections:
        for where, example in examples:
            if kind == "intent":
                with located(where):
                    text, marks = unmark(example, _MARK, _labels)
                valued = [
                    mark._replace(label=mark.label._replace(value=value))
                    for mark in marks
                    for said in [value_key(text[mark.start : mark.end])]
                    for value in [mark.label.value or synonyms.get(said)]
                ]
                yield Written(where, text, tuple(valued), intent=name)
            elif kind != "regex":
                yield Listed(where, example, synonyms.get(value_key(example)))


def _section(document: Document, at: int, block: Any) -> tuple[str, str, list[tuple[str, str]]]:
    kinds = [kind for kind in _SECTIONS if isinstance(block, dict) and kind in block]
    if len(kinds) != 1 or not isinstance(name := block[kinds[0]], str):
        raise document.error(f"an entry names one of {', '.join(_SECTIONS)}", "nlu", at)
    if "examples" not in block:
        raise document.error(f"{name!r} has no `examples`; check the indentation", "nlu", at)
    return kinds[0], name.strip(), list(_examples(document, at, block["examples"] or ""))


def _examples(document: Document, at: int, examples: Any) -> Iterator[tuple[str, str]]:
    location = ("nlu", at, "examples")
    if isinstance(examples, str):
        key_line = int(document.where(*location).rpartition(":")[2])
        for number, line in enumerate(map(str.strip, examples.split("\n")), key_line + 1):
            if line.startswith("-"):
                yield f"{document.path}:{number}", line[1:].strip()
            elif line and not line.startswith("#"):
                remedy = "write `examples: |`, then each example on its own line after `- `"
                raise DataError(f"{document.path}:{number}: no dash; {remedy}")
        return
    for position, entry in enumerate(examples if isinstance(examples, list) else [None]):
        text = entry.get("text") if isinstance(entry, dict) else entry
        if not isinstance(text, str):
            remedy = "write `examples: |`, or give each example its `text`"
            raise document.error(f"an example is not text; {remedy}", *location, position)
        yield document.where(*location, position), text.strip()


def _labels(annotation: str) -> list[Label]:
    if annotation.startswith("("):
        name, _, value = annotation[1:-1].partition(":")
        return [Label(name.strip(), value.strip() or None)]
    parsed = parse_json(annotation)
    return [_label(entity) for entity in (parsed if isinstance(parsed, list) else [parsed])]


def _label(entity: Any) -> Label:
    if not isinstance(entity, dict) or not isinstance(entity.get("entity"), str):
        raise InputError(f'{entity!r:.80} needs an "entity", as in {{"entity": "city"}}')
    value, role = (None if entity.get(k) is None else str(entity[k]) for k in ("value", "role"))
    return Label(entity["entity"], value, role)
