"""Words with IOB tags: in CoNLL columns, or in a folder of `seq.in`, `seq.out` and `label`."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from askback.domain.teaching.written import Label, Mark, Written, numbered_lines
from askback.domain.understanding import IOB_PARTS
from askback.errors import DataError

_TAG = re.compile(r"O|([BIESLU])[-_](\S+)")
_INTENT = re.compile(r"#\s*intent\s*[:=]\s*(.*)", re.IGNORECASE)

_Tagged = tuple[str, str, str]  # Where the tag stands, the word, and the tag.


def read_columns(path: Path) -> Iterator[Written]:
    """The word is in the first column, or after a count from 1, and its tag in the last."""
    for filled, group in groupby(numbered_lines(path), key=lambda line: bool(line[1])):
        intent, rows = "", []
        for where, line in group if filled else ():
            cells = line.split()
            if named := _INTENT.fullmatch(line):
                if intent:
                    raise DataError(f"{where}: a second intent; put a blank line between sentences")
                intent = named[1]
            elif line.startswith("-DOCSTART-") or _is_comment(cells):
                continue
            elif len(cells) < 2:
                raise DataError(f"{where}: expected a word, then its tag, as in `Leeds B-origin`")
            else:
                rows.append((where, line.split("\t") if "\t" in line else cells))
        counted = all(len(c) > 2 and c[0] == str(n) for n, (_, c) in enumerate(rows, 1))
        if rows:
            tagged = [(where, cells[counted].strip(), cells[-1].strip()) for where, cells in rows]
            yield _sentence(rows[0][0], tagged, intent)


def read_folder(folder: Path) -> Iterator[Written]:
    words, tags, labels = (folder / name for name in IOB_PARTS)
    if not (words.is_file() and tags.is_file()):
        raise DataError(f"{folder} is a folder without seq.in and seq.out; name each file in it")
    sentences, taggings = _lines(words), _lines(tags)
    intents = _lines(labels) if labels.exists() else [("", "")] * len(sentences)
    for path, lines in ((tags, taggings), (labels, intents)):
        if len(lines) != len(sentences):
            counts = f"{len(lines)} lines, but seq.in has {len(sentences)}"
            raise DataError(f"{path}: {counts}; they must match line for line")
    for (where, text), (there, tagging), (_, intent) in zip(
        sentences, taggings, intents, strict=True
    ):
        said, given = text.split(), tagging.split()
        if len(said) != len(given):
            raise DataError(f"{there}: {len(given)} tags for the {len(said)} words in seq.in")
        if said:
            yield _sentence(
                where, [(there, *pair) for pair in zip(said, given, strict=True)], intent
            )


def _is_comment(cells: Sequence[str]) -> bool:
    """A word may start with # too, but a comment does not end in a tag, or has a key."""
    keyed = any(cell.endswith((":", "=")) for cell in cells[:3])
    return cells[0].startswith("#") and (keyed or not _TAG.fullmatch(cells[-1]))


def _lines(path: Path) -> list[tuple[str, str]]:
    lines = list(numbered_lines(path))
    while lines and not lines[-1][1]:
        lines.pop()
    return lines


def _sentence(where: str, tagged: Sequence[_Tagged], intent: str) -> Written:
    marks: list[Mark] = []
    start, unclosed = 0, None
    for there, word, tag in tagged:
        if not (match := _TAG.fullmatch(tag)):
            raise DataError(f"{there}: {tag!r} is no tag; write O, B-slot or I-slot")
        position, name, end = match[1], match[2], start + len(word)
        if name and name == unclosed and position in "IEL":
            marks[-1] = marks[-1]._replace(end=end)
        elif name:
            marks.append(Mark(start, end, Label(name)))
        start, unclosed = end + 1, name if name and position in "BI" else None
    return Written(where, " ".join(word for _, word, _ in tagged), tuple(marks), intent=intent)
