"""Look for the planted name, number and date of birth, in every spelling."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from askback.serve.store import open_database
from askback.serve.store.sealing import Seal
from benchmarks.transactions.planted_calls import MISHEARD, NAME, NUMBER

_GAP = r"[^a-z0-9]{0,4}"
_DIGITS = ("zero|oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_SEALED = re.compile(rb"[\w-]{120,}")


def _spellings() -> Iterator[str]:
    for word in f"{NAME} {MISHEARD}".lower().split():
        yield _GAP.join(word[:7])  # Whole, cut short, or letter by letter.
    yield _GAP.join(["zulu", "alpha", "bravo"])
    yield _GAP.join(["sierra", "kilo"])
    for digits in (NUMBER[:6], NUMBER[3:], NUMBER, "19610809"):
        # With its bounds, since a short run of digits is in many a probability.
        yield rf"{digits[0]}(?<![\d.].){_GAP}{_GAP.join(digits[1:])}(?!\d)"
    for start in range(len(NUMBER) - 3):
        yield _GAP.join(f"(?:{_DIGITS[int(digit)]})" for digit in NUMBER[start : start + 4])
    yield _GAP.join(["double", "five"])
    yield f"august{_GAP}(?:9|ninth|1961)|(?:ninth|9th) of august"


_PLANTED = [re.compile(spelling.encode()) for spelling in _spellings()]


def count(contents: Iterable[bytes]) -> int:
    texts = (re.sub(rb"\0{8,}", b"\0" * 8, content).lower() for content in contents)
    return sum(len(spelling.findall(text)) for text in texts for spelling in _PLANTED)


def files(folder: Path, pattern: str = "**/*") -> list[bytes]:
    return [path.read_bytes() for path in folder.glob(pattern) if path.is_file()]


def tables(store: str) -> list[bytes]:
    database = open_database(store, Path())
    listing = "SELECT name FROM sqlite_master WHERE type = 'table'"
    if store.startswith("postgres"):
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
    try:
        names = [name for (name,) in database.read(listing)]
        return [repr(database.read(f"SELECT * FROM {name}")).encode() for name in names]
    finally:
        database.close()


def unsealed(contents: Iterable[bytes], conversations: Iterable[str]) -> list[bytes]:
    """What someone who knew the calls' ids could still decrypt. A plain search would miss it."""
    seals = [Seal.of("", conversation) for conversation in conversations]
    runs = {run.decode() for content in contents for run in _SEALED.findall(content)}
    # In a file, the bytes beside a value may happen to be letters.
    cuts = (run[start : len(run) - end] for run in runs for start in (0, 1) for end in (0, 1, 2))
    opened = (seal.open(text) for text in cuts for seal in seals)
    return [text.encode(errors="replace") for text in opened if text]
