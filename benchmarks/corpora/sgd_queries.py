"""Schema-Guided Dialogue as sentences with marked values, and with queries from its service calls.

A sentence's query holds the parameters of the next service call that the sentence spoke of. Where
the caller changed their mind before that call, the query is wrong, and is kept as it is.
"""

import gzip
import json
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from askback.domain.catalog import Catalog, Entry
from askback.domain.model import SlotType
from askback.language.background import Background
from askback.language.language import load_language
from askback.language.quantities import QuantityReader
from askback.language.tokens import Mention, Token, tokenize
from askback.understand.methods.interface import Filled, Utterance
from askback.understand.names import NameSpotter
from benchmarks.corpora.sgd import _NICKNAMES, NOW, SLOTS

SERVICES = {"Buses": ("Buses_1.train", "Buses_2.train"), "Restaurants": ("Restaurants_1.train",)}
_QUANTITIES = {"date": "date", "depart": "time", "time": "time"}
_LISTED = ("origin", "destination", "city", "cuisine", "restaurant_name")


class Paired(NamedTuple):
    utterance: Utterance
    sql: str | None  # None after the dialogue's last service call.


def read(data: Path, service: str) -> list[Any]:
    files = (data / "sgd" / f"{name}.json.gz" for name in SERVICES[service])
    return [one for path in files for one in json.loads(gzip.decompress(path.read_bytes()))]


def sentences(dialogue: Any) -> Iterator[Paired]:
    frames = [turn["frames"][0] for turn in dialogue["turns"]]
    for at in range(0, len(frames), 2):
        text, asked = dialogue["turns"][at]["utterance"], frames[at - 1]["actions"] if at else []
        values = sorted(
            Filled(
                len(tokenize(text[: span["start"]])),
                len(tokenize(text[: span["exclusive_end"]])),
                (_slot(span["slot"]),),
            )
            for span in frames[at]["slots"]
        )
        words = tuple(token.word for token in tokenize(text))
        concepts = tuple(value.concept for value in values)
        call = next((one["service_call"] for one in frames[at:] if "service_call" in one), None)
        sql = call and _sql(call, {span["slot"] for span in frames[at]["slots"]})
        yield Paired(Utterance(words, _state(asked), tuple(values), concepts), sql)


class ValueReader:
    """Finds where a sentence may give a slot's value. Its names are those in the database."""

    def __init__(self, dialogues: list[Any]) -> None:
        language = load_language("en")
        frames = (turn["frames"][0] for one in dialogues for turn in one["turns"])
        rows = [row for frame in frames for row in frame.get("service_results", ())]
        names = sorted({(_slot(column), name) for row in rows for column, name in row.items()})
        self._quantities = QuantityReader(language)
        self._spotters = {
            slot: NameSpotter(Catalog(slot, entries), language, SlotType.NAME)
            for slot in _LISTED
            if (entries := [_entry(name) for column, name in names if column == slot])
        }
        self.mentions = cache(self._mentions)

    def _mentions(self, slot: str, words: tuple[str, ...]) -> list[Mention]:
        tokens = [Token(word, word, pause=False) for word in words]
        if kind := _QUANTITIES.get(slot):
            now = datetime.fromisoformat(NOW)
            found = self._quantities.find(tokens, now, Background(asked=kind))
            return [mention for mention in found if mention.kind == kind]
        return self._spotters[slot].find(tokens, True) if slot in self._spotters else []


def _entry(name: str) -> Entry:
    return Entry(name, aliases={"en": tuple(_NICKNAMES.get(name, ()))})


def _slot(name: str) -> str:
    return SLOTS.get(name, name)


def _state(actions: list[Any]) -> str:
    asked = sorted(_slot(one["slot"]) for one in actions if one["act"] == "REQUEST")
    return "+".join(asked) or (actions[0]["act"] if actions else "")


def _sql(call: Any, spoken: set[str]) -> str:
    quoted = {name: value.replace("'", "''") for name, value in call["parameters"].items()}
    tests = [f"{_slot(name)} = '{value}'" for name, value in quoted.items() if name in spoken]
    return f"SELECT * FROM {call['method']}" + (f" WHERE {' AND '.join(tests)}" if tests else "")
