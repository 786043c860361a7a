"""Spell out the move that a policy chose as acts, with the values and rows that it speaks of."""

import hashlib
from dataclasses import dataclass, field, replace
from datetime import datetime

from askback.acts import DONTCARE, TASK, Act, Acts, Item, Kind, act
from askback.agent.browsing import cell_text, field_of, land, verdicts
from askback.agent.state import Offer, State
from askback.domain.domain import Domain
from askback.domain.effect import Effect
from askback.domain.model import Need, Task
from askback.domain.source import Found, Gap, Row
from askback.generate.message import Message
from askback.track.records import Move, Voiced
from askback.track.sheet import Sheet

_BARE = {
    Move.ASK: Kind.ASK,
    Move.MORE: Kind.MORE,
    Move.CLOSE: Kind.BYE,
    Move.HANDOVER: Kind.HANDOVER,
}


@dataclass
class Composer:
    """Works on the sheet just after the move was made. `offer` and `effect` are its results."""

    domain: Domain
    sheet: Sheet
    state: State
    now: datetime
    offer: Offer | None  # The row that still stands.
    found: Found | None = None
    step: int = 0
    refused: dict[str, str] = field(default_factory=dict)
    effect: Effect | None = None

    @property
    def task(self) -> Task:
        return self.domain.tasks[self.sheet.task]

    def compose(self) -> Message:
        move, subject = self.sheet.move, self.sheet.subject
        attempt = min(int(self.sheet.call["repeats"]), int(self.sheet.call["stalled"]))
        attempt = max(attempt, int(self.sheet.call["silences"]))
        message = Message((), self.task.name, self.now, attempt=attempt)
        if move in _BARE:
            held, needs = self.sheet.held(), self.task.slots.items()
            missing = tuple(n for n, need in needs if need is Need.REQUIRED and n not in held)
            message = replace(message, acts=(Act(_BARE[move]),), missing=missing)
        elif move in (Move.REQUEST, Move.IMPLICIT):
            message = self._request(message, subject or TASK)
        elif move in (Move.CONFIRM, Move.SELECT):
            slot = self.sheet.read(subject or TASK)
            values = (value for value in (slot.stated, slot.rival) if value is not None)
            items = tuple(Item(subject or TASK, value) for value in values)
            kind = Kind.CONFIRM if move is Move.CONFIRM else Kind.SELECT
            message = replace(message, acts=(Act(kind, items),))
        elif move in (Move.RECAP, Move.COMMIT):
            message = self._sum_up(message, move)
        elif self.found is not None:
            message = self._present(message, move, self.found)
        return self._answer_questions(message)

    def _request(self, message: Message, name: str) -> Message:
        acts: Acts = (act(Kind.REQUEST, name),)
        gap = None
        if echoed := self._voiced(Voiced.ECHOED):
            acts = (Act(Kind.IMPLICIT, echoed), *acts)
        if unknown := tuple(Item(*pair) for pair in self.refused.items() if pair[1] != DONTCARE):
            acts, gap = (Act(Kind.NOMATCH, unknown), *acts), Gap.UNKNOWN_VALUE
        return replace(message, acts=acts, gap=gap, attempt=self.sheet.read(name).requests - 1)

    def _sum_up(self, message: Message, move: Move) -> Message:
        task, held = self.task, self.sheet.held()
        if task.run is None:
            return replace(message, acts=(Act(Kind.RECAP, self._voiced(Voiced.CHECKED)),))
        own = {}
        for name in task.slots:
            given = held.get(name, DONTCARE)
            if value := self.domain.slots[name].default if given == DONTCARE else given:
                own[name] = value
        searched = self.domain.tasks[task.after].slots if task.after else ()
        values = {name: held[name] for name in searched if held.get(name, DONTCARE) != DONTCARE}
        items = tuple(Item(*pair) for pair in (values | own).items())
        row = self.offer.row if self.offer and task.after else None
        if move is Move.RECAP:
            return replace(message, acts=(Act(Kind.RECAP, items),), values=values | own, row=row)
        request = repr((self.state.conversation, int(self.sheet.call["turn"]), task.name, own, row))
        key = hashlib.sha256(request.encode(errors="replace")).hexdigest()[:32]
        self.effect = Effect(task.name, own, row, key, self.state.language)
        acts = (Act(Kind.COMMIT, items), Act(Kind.WAIT))
        return replace(message, acts=acts, values=values | own, row=row)

    def _present(self, message: Message, move: Move, found: Found) -> Message:
        held = self.sheet.held()
        given = {name: held[name] for name in self.task.slots if name in held}
        values = {name: v for name, v in given.items() if v != DONTCARE} | dict(found.assumed)
        items = tuple(Item(*pair) for pair in values.items())
        message = replace(message, values=given | values, found=found)
        if move in (Move.NOMATCH, Move.RELAX):
            self.offer = None
            question = self._propose(found) if move is Move.RELAX else Act(Kind.ASK)
            return replace(message, acts=(Act(Kind.NOMATCH, items), question), gap=found.gap)
        if move is Move.OFFER or self.offer is None:
            position, step, gap = land(found, self.offer, self.step)
            self.offer = Offer(dict(found.rows[position]), position)
            if gap:
                ahead = self._go_on() or (Act(Kind.MORE),)
                self.sheet.note_move(
                    Move.ANSWER if self._go_on() else Move.MORE, self.sheet.subject
                )
                return replace(message, acts=(Act(Kind.NOMATCH, items), *ahead), gap=gap, step=step)
            key = self.task.key
            named = (Item(key, cell_text(self.offer.row.get(key))),) if key else ()
            offer = Act(Kind.OFFER, (*named, *(item for item in items if item.slot != key)))
            message = replace(message, acts=(offer,), step=step)
        return replace(message, acts=(*message.acts, *self._go_on()), row=self.offer.row)

    def _go_on(self) -> Acts:
        asked = self.sheet.subject == TASK
        return (act(Kind.CONFIRM, TASK, self.sheet.read(TASK).stated),) if asked else ()

    def _propose(self, found: Found) -> Act:
        """Note what a yes would set. Unlike a table, a timetable may propose another day."""
        subject = self.sheet.subject or TASK
        for name, value in found.relaxations[subject].items():
            slot = self.sheet.read(name)
            if slot.held is not None or value != DONTCARE:
                slot = slot._replace(voiced=Voiced.PROPOSED.value, stated=slot.held, rival=value)
                self.sheet.write(name, slot)
        return act(Kind.RELAX, subject)

    def _answer_questions(self, message: Message) -> Message:
        """Say what was asked about the row, after an offer and before any other act."""
        names = self.sheet.fields(int(self.sheet.call["answers"]))
        if not names or message.gap or self.sheet.move in (Move.CLOSE, Move.HANDOVER):
            return message
        row: Row = self.offer.row if self.offer else self.sheet.held()
        fields = dict.fromkeys(field_of(self.domain, name, row) for name in names)
        inform = Act(Kind.INFORM, tuple(Item(name, cell_text(row.get(name))) for name in fields))
        split = sum(said.kind is Kind.OFFER for said in message.acts)
        return replace(
            message,
            acts=(*message.acts[:split], inform, *message.acts[split:]),
            row=row if self.offer else None,
            checked=verdicts(self.domain, row, self.state.checks),
        )

    def _voiced(self, voiced: Voiced) -> tuple[Item, ...]:
        ways = zip(self.sheet.layout.slots, self.sheet.row["voiced"].tolist(), strict=True)
        return tuple(
            Item(name, self.sheet.read(name).stated) for name, way in ways if way == voiced
        )
