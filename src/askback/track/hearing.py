"""Put a turn's acts, and the agent's before them, into the kernels' records."""

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np

from askback.acts import DONTCARE, TASK, UNCAUGHT, Act, Acts, Kind, Reading
from askback.domain.domain import Domain
from askback.domain.model import SlotType
from askback.errors import InputError
from askback.numerics.kernel import Records, packer
from askback.track.records import (
    FIRST,
    LAST,
    MAX_ITEMS,
    MISSED,
    NEXT,
    NONE,
    PREVIOUS,
    READING,
    Move,
    Said,
    Voiced,
)
from askback.track.sheet import Sheet

_READING = packer(READING)
_PLAIN = {
    Kind.AFFIRM: (Said.AFFIRM, 0, 0),
    Kind.NEGATE: (Said.NEGATE, 0, 0),
    Kind.THANK: (Said.THANK, 0, 0),
    Kind.BYE: (Said.BYE, 0, 0),
    Kind.NEXT: (Said.STEP, 0, NEXT),
    Kind.PREVIOUS: (Said.STEP, 0, PREVIOUS),
}
# The agent acts on these itself; they say nothing about a slot.
_ASIDE = {Kind.RETURN, Kind.REPEAT, Kind.RESTART, Kind.HELP, Kind.HANDOVER, Kind.NULL}
_ENDS = {"first": FIRST, "last": LAST}

_VOICING = {
    Kind.CONFIRM: Voiced.CHECKED,
    Kind.RECAP: Voiced.CHECKED,
    Kind.IMPLICIT: Voiced.ECHOED,
    Kind.OFFER: Voiced.ECHOED,
    Kind.NOMATCH: Voiced.ECHOED,
}
# Of several acts, the first one here is the move.
_MOVES = {
    Kind.RECAP: Move.RECAP,
    Kind.SELECT: Move.SELECT,
    Kind.RELAX: Move.RELAX,
    Kind.REQUEST: Move.REQUEST,
    Kind.OFFER: Move.OFFER,
    Kind.CONFIRM: Move.CONFIRM,
    Kind.MORE: Move.MORE,
    Kind.NOMATCH: Move.NOMATCH,
    Kind.INFORM: Move.ANSWER,
}


class Hearing:
    def __init__(self, sheet: Sheet, domain: Domain, today: date) -> None:
        self._sheet, self._domain, self._today = sheet, domain, today.isoformat()
        self._usable: dict[tuple[str, str], str | None] = {}

    def records(self, readings: Sequence[Reading]) -> Records:
        """A batch of one N-best list. No readings is silence."""
        distinct = dict.fromkeys([act for reading in readings for act in reading.acts])
        coded = {act: list(self._items(act)) for act in distinct}
        packed = bytearray()
        for acts, confidence in readings or [Reading((), 0.0)]:
            items = list(dict.fromkeys([item for act in acts for item in coded[act]]))
            if len(items) > MAX_ITEMS:
                raise InputError(f"a turn holds at most {MAX_ITEMS} values and other acts")
            kinds, slots, values = zip(*items, strict=True) if items else ((), (), ())
            blank = (0,) * (MAX_ITEMS - len(items))
            fields = (*values, *blank, *kinds, *blank, *slots, *blank)
            packed += _READING.pack(confidence, 0.0, *fields, len(items))
        return np.frombuffer(packed, READING)[None]

    def unusable(self) -> dict[str, set[str]]:
        """The values just heard, or held since before the data changed, that cannot be used."""
        for name, value in self._sheet.held().items():
            self._canonical(name, value)
        unusable: dict[str, set[str]] = {}
        for (name, value), canonical in self._usable.items():
            if canonical is None:
                unusable.setdefault(name, set()).add(value)
        return unusable

    def _canonical(self, name: str, value: str) -> str | None:
        if (name, value) not in self._usable:
            canonical, slot = self._domain.canonical(name, value), self._domain.slots.get(name)
            if slot and canonical is None and value == DONTCARE:
                canonical = slot.default
            elif slot and slot.type is SlotType.DATE and (canonical or "") < self._today:
                # A search can say that nothing ran then; a form cannot act on a day that is over.
                tasks = self._domain.tasks.values()
                canonical = None if any(t.run and name in t.slots for t in tasks) else canonical
            self._usable[name, value] = canonical
        return self._usable[name, value]

    def _items(self, act: Act) -> Iterator[tuple[Said, int, int]]:
        sheet = self._sheet
        if act.kind in _PLAIN:
            yield _PLAIN[act.kind]
        elif act.kind is Kind.PICK:
            yield _pick(sheet, act)
        elif act.kind is Kind.REQUEST or (act.kind is Kind.CHECK and sheet.call["offered"]):
            numbers = (sheet.field_number(item.slot) for item in act.items)
            yield from ((Said.REQUEST, 0, number) for number in numbers if number is not None)
        elif act.kind in (Kind.INFORM, Kind.DENY, Kind.CHECK):
            said = Said.DENY if act.kind is Kind.DENY else Said.INFORM
            for slot, value in act.items:
                if slot not in sheet.place:
                    raise InputError(f"no slot is called {slot!r}; use {', '.join(sheet.place)}")
                if value is None and said is Said.INFORM:
                    raise InputError(f"{act.kind}({slot}) needs a value: {act.kind}({slot}=...)")
                if value == UNCAUGHT:
                    if act.kind is Kind.INFORM:
                        yield said, sheet.place[slot], MISSED
                    continue
                value = value or sheet.held().get(slot, DONTCARE)
                yield said, sheet.place[slot], sheet.number(self._canonical(slot, value) or value)
        elif act.kind not in _ASIDE:
            raise InputError(f"{act.kind}() is an act of the agent, not of a caller")


def _pick(sheet: Sheet, act: Act) -> tuple[Said, int, int]:
    which = act.items[0].slot if act.items else ""
    counted = which.isascii() and which.isdigit() and len(which) < 9 and int(which)
    step = _ENDS.get(which) or counted
    if not step:
        raise InputError(f"pick({which}) needs a position from 1, first or last")
    if sheet.move is Move.SELECT and step in (1, 2, FIRST, LAST):
        s = sheet.call["subject"]
        value = sheet.row[s]["stated" if step in (1, FIRST) else "rival"]
        return Said.INFORM, s, MISSED if value == NONE else value  # `after` may name only one.
    return Said.STEP, 0, step


def recall(sheet: Sheet, domain: Domain, acts: Acts) -> None:
    """Take these as the agent's last acts. Those about slots that it lacks only set the move."""
    sheet.row["voiced"], sheet.row["stated"], sheet.row["rival"] = Voiced.NOT, NONE, NONE
    # The caller was answering another agent, so this one's questions did not fail.
    sheet.row["requests"] = sheet.row["checks"] = 0
    sheet.call["stalled"] = sheet.call["repeats"] = sheet.call["expected"] = sheet.call[
        "consent"
    ] = 0
    subjects: dict[Kind, str] = {}
    for act in acts:
        for slot, value in act.items:
            if slot in sheet.place:
                subjects.setdefault(act.kind, slot)
                _voice(sheet, domain, act.kind, slot, value)
    kinds = {act.kind for act in acts}
    kind = next((kind for kind in _MOVES if kind in kinds), Kind.ASK)
    move = _MOVES.get(kind, Move.ASK)
    if move > Move.RELAX:
        sheet.note_move(move, TASK if subjects.get(Kind.CONFIRM) == TASK else None)
    elif kind not in subjects:
        sheet.note_move(Move.ASK, None)
    else:
        echoes = move is Move.REQUEST and Kind.IMPLICIT in kinds
        sheet.note_move(Move.IMPLICIT if echoes else move, subjects[kind])


def _voice(sheet: Sheet, domain: Domain, kind: Kind, name: str, value: str | None) -> None:
    slot = sheet.row[sheet.place[name]]
    number = sheet.number(domain.canonical(name, value) if value else None)
    if kind is Kind.RELAX and slot["held"] != NONE:
        slot["voiced"], slot["stated"] = Voiced.PROPOSED, slot["held"]
        slot["rival"] = sheet.number(DONTCARE)
    elif number == NONE:
        return
    elif kind is Kind.SELECT and slot["stated"] != NONE:
        slot["voiced"], slot["rival"] = Voiced.CHOICE, number
    elif kind is Kind.SELECT or _VOICING.get(kind) is Voiced.CHECKED:
        slot["voiced"], slot["stated"] = Voiced.CHECKED, number
    elif kind in _VOICING and slot["voiced"] == Voiced.NOT:
        if name == TASK or domain.slots[name].type is not SlotType.NAME:
            slot["voiced"], slot["stated"] = Voiced.ECHOED, number
