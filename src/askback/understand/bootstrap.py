"""Annotate sentences from the queries that they stand for (Young 2002, section 4.1)."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import TypeVar

from askback.acts import DONTCARE, TASK, Acts, Hypothesis, Kind, Window, format_clock
from askback.domain.domain import Domain
from askback.domain.labelled import Labelled
from askback.domain.model import Role, SlotType
from askback.domain.teaching.sql import Condition, Query, build_query, parse_query
from askback.domain.teaching.written import located
from askback.language.tokens import tokenize
from askback.understand.decoder import Context, Decoder

_Example = TypeVar("_Example")
_Pending = TypeVar("_Pending")
_Model = TypeVar("_Model")

_ROW_FIELDS = {"departs": Role.DEPART, "arrives": Role.ARRIVE}  # As a journey's row calls them.
_LEAST_TIMES, _LEAST_SHARE = 2, 0.4  # Of a word's sentences, that ask for the value.
_LONGEST_NAME = 3
_SECONDS = re.compile(r"(?<=\d:\d\d):00$")


def grow(
    annotated: Sequence[_Example],
    pending: Sequence[_Pending],
    train: Callable[[Sequence[_Example]], _Model],
    annotate: Callable[[_Model, _Pending], _Example | None],
) -> tuple[list[_Example], list[_Pending]]:
    """Train, annotate what can be, and repeat until nothing is added.

    Gives the new examples and the rest, both in the order of `pending`.
    """
    found: dict[int, _Example] = {}
    while len(found) < len(pending):
        model = train([*annotated, *found.values()])
        tried = ((at, annotate(model, one)) for at, one in enumerate(pending) if at not in found)
        if not (added := {at: example for at, example in tried if example is not None}):
            break
        found |= added
    left = [one for at, one in enumerate(pending) if at not in found]
    return [found[at] for at in sorted(found)], left


class Paraphrases:
    """Words that stand for a value, going by the queries they come with: "dumplings", Chinese."""

    def __init__(self, paired: Iterable[tuple[Sequence[str], Query | None]]) -> None:
        self._seen: Counter[str] = Counter()
        self._with: Counter[tuple[str, Condition]] = Counter()
        for words, query in paired:
            self._seen.update(set(words))
            self._with.update(product(set(words), wanted_values(query)))

    def find(self, words: Sequence[str], wanted: Condition) -> tuple[int, int] | None:
        """The start and end of the words that go with the value, if they stand together."""
        places = [
            at
            for at, word in enumerate(words)
            if self._with[word, wanted] >= max(_LEAST_TIMES, _LEAST_SHARE * self._seen[word])
        ]
        is_name = places and places[-1] - places[0] < _LONGEST_NAME
        return (places[0], places[-1] + 1) if is_name else None


def wanted_values(query: Query | None) -> list[Condition]:
    rows = query.rows if query else ()
    return sorted({one for option in rows for one in option if one.operator == "="})


def bootstrap(
    domain: Domain, examples: Sequence[Labelled], train: Callable[[Sequence[Labelled]], Decoder]
) -> tuple[list[Labelled], list[Labelled]]:
    """Of the examples that have only `sql`: those that now have acts, and those left."""
    queries = _Queries(domain)
    pending = [(one, queries.reference(one)) for one in examples if one.acts is None and one.sql]
    paraphrases = Paraphrases((_words(one.text), query) for one, query in pending)
    choices = {name.casefold() for name, s in domain.slots.items() if s.type is SlotType.CHOICE}

    def wordings(text: str, reference: Query) -> Iterator[str]:
        """As it was said; then with a listed value in place of each paraphrase of one."""
        yield text
        words = _words(text)
        for wanted in wanted_values(reference):
            if wanted.column in choices and (span := paraphrases.find(words, wanted)):
                words[slice(*span)] = [wanted.value]
                yield " ".join(words)

    def annotate(decoder: Decoder, pair: tuple[Labelled, Query | None]) -> Labelled | None:
        example, reference = pair
        context = Context(example.now, example.after or (), typed=True)
        for text in wordings(example.text, reference) if reference else ():
            for acts, _ in decoder.read([Hypothesis(text, 1.0)], context):
                if queries.built_from(acts) == reference:
                    return replace(example, acts=acts)
        return None

    annotated = [one for one in examples if one.acts is not None]
    accepted, left = grow(annotated, pending, train, annotate)
    return accepted, [example for example, _ in left]


def _words(text: str) -> list[str]:
    return [token.word for token in tokenize(text)]


class _Queries:
    """Puts reference queries and acts into the same terms: slots, and canonical values."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        roles = {slot.role: name for name, slot in domain.slots.items()}
        self._slots = {field: roles[role] for field, role in _ROW_FIELDS.items() if role in roles}
        self._slots |= {name.casefold(): name for name in domain.slots}
        self._keys = {task.key.casefold() for task in domain.tasks.values() if task.key}

    def reference(self, example: Labelled) -> Query | None:
        with located(example.where):
            query = parse_query(example.sql or "", self._in_slots)
        return query and self._asking(query)

    def built_from(self, acts: Acts) -> Query:
        conditions: list[Condition] = []
        columns = []
        for kind, items in acts:
            for slot, value in items:
                if kind in (Kind.REQUEST, Kind.CHECK):
                    columns.append(slot)
                elif value and value != DONTCARE and slot != TASK:
                    operator = "!=" if kind is Kind.DENY else "="
                    conditions += self._in_slots(Condition(slot, operator, value))
        return self._asking(build_query(conditions, columns))

    def _asking(self, query: Query) -> Query:
        """A row's name comes unasked."""
        return query._replace(columns=query.columns - self._keys)

    def _in_slots(self, condition: Condition) -> Iterator[Condition]:
        column, operator, value = condition
        slot = self._slots.get(column.casefold(), column)
        is_time = slot in self._domain.slots and self._domain.slots[slot].type is SlotType.TIME
        if not is_time or not (window := Window.parse(_SECONDS.sub("", value))):
            yield Condition(slot, operator, self._domain.canonical(slot, value) or value)
        elif operator == "=":
            ends = zip((">=", "<="), window.in_role(self._domain.slots[slot].role), strict=True)
            yield from (Condition(slot, op, format_clock(at)) for op, at in ends if at is not None)
        else:  # A window holds its ends, so "after five" and "from five" are one.
            yield Condition(slot, operator[0] + "=", str(window))
