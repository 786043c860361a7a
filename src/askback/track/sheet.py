"""One live call as a batch of one: the kernels' records, with names for their numbers."""

from collections.abc import Collection, Iterable

import numpy as np

from askback.acts import DONTCARE
from askback.numerics.kernel import Records, copies, packer
from askback.track.belief import Belief, SlotBelief
from askback.track.candidates import rank_again, take_down_live
from askback.track.layout import MAX_FIELDS, Layout
from askback.track.records import BLANK_CALL, BLANK_SLOT, CANDIDATES, NONE, SLOT, Move

# What outlasts a turn. The rest of a CALL is worked out again in each.
_COUNTERS = {
    *(
        "turn",
        "step",
        "noise",
        "doubt",
        "trouble",
        "expected",
        "consent",
        "repeats",
        "stalled",
        "silences",
        "byes",
    ),
    *("told", "offered", "accepted", "passed"),
}
_BLANK_CALL = dict(zip(BLANK_CALL.dtype.names or (), BLANK_CALL.item(), strict=True))
_SLOT = packer(SLOT)
_MOVES = tuple(Move)
_PADDING = ((None, 0.0),) * CANDIDATES
_UNSPOKEN = SlotBelief()


class Sheet:
    def __init__(self, layout: Layout, belief: Belief) -> None:
        self.layout = layout
        self.place = {name: s for s, name in enumerate(layout.slots)}
        # Tasks come first, so that a task's number is its index + 1, as the kernels expect.
        self._values = [DONTCARE, *layout.tasks]
        self._numbers = {value: number for number, value in enumerate(self._values)}
        self.field_names = list(belief.wants)
        self.calls: Records = copies(BLANK_CALL, 1)
        self.slots: Records = copies(BLANK_SLOT, 1, len(layout.slots))
        self.heard: Records = None  # The caller's turn, once it has been tracked.
        self.call, self.row = self.calls[0], self.slots[0]
        self._bytes = self.slots.reshape(-1).view(np.uint8).data
        self._read = {BLANK_SLOT.tobytes(): _UNSPOKEN}  # A turn reads most slots several times.
        call = _BLANK_CALL | {
            name: belief.counters[name] for name in _COUNTERS & belief.counters.keys()
        }
        call["wants"] = (1 << len(belief.wants)) - 1
        call["task"] = layout.tasks.index(belief.task) if belief.task in layout.tasks else 0
        self.calls[0] = tuple(call.values())
        self.note_move(Move[belief.move], belief.subject)
        for name, slot in belief.slots.items():
            if name in self.place:
                self.write(name, slot)

    def belief(self) -> Belief:
        call = dict(zip(_BLANK_CALL, self.call.item(), strict=True))
        slots = {name: self.read(name) for name in self.layout.slots}
        return Belief(
            {name: slot for name, slot in slots.items() if slot != _UNSPOKEN},
            {name: call[name] for name in _BLANK_CALL if name in _COUNTERS},
            self.move.name,
            self.subject,
            self.task,
            self.fields(call["wants"]),
        )

    @property
    def move(self) -> Move:
        return _MOVES[int(self.call["move"])]

    @property
    def subject(self) -> str | None:
        return None if self.call["subject"] == NONE else self.layout.slots[self.call["subject"]]

    @property
    def task(self) -> str:
        return self.layout.tasks[int(self.call["task"])]

    def note_move(self, move: Move, subject: str | None) -> None:
        self.call["move"], self.call["subject"] = move, self.place.get(subject or "", NONE)

    def take_up(self, task: str) -> None:
        self.call["task"] = self.layout.tasks.index(task)

    def aim_at(self, task: str) -> None:
        self.call["wanted"] = self.layout.tasks.index(task)

    def held(self) -> dict[str, str]:
        numbers = zip(self.layout.slots, self.row["held"].tolist(), strict=True)
        return {name: self._values[number] for name, number in numbers if number != NONE}

    def read(self, name: str) -> SlotBelief:
        start = self.place[name] * SLOT.itemsize
        packed = self._bytes[start : start + SLOT.itemsize].tobytes()
        if packed not in self._read:
            fields, names = _SLOT.unpack(packed), self._values
            listed = zip(fields[:CANDIDATES], fields[CANDIDATES:], strict=False)
            values = tuple([(names[number], p) for number, p in listed if number != NONE])
            rest = fields[2 * CANDIDATES :]
            named = [None if number == NONE else names[number] for number in rest[2:6]]
            self._read[packed] = SlotBelief._make((values, *rest[:2], *named, *rest[6:-2]))
        return self._read[packed]

    def write(self, name: str, slot: SlotBelief) -> None:
        values, probs = zip(*(*slot.values, *_PADDING)[:CANDIDATES], strict=True)
        numbers, named = map(self.number, values), map(self.number, slot[3:7])
        fields = (*numbers, *probs, slot.other, slot.unsaid, *named, *slot[7:], False, False)
        _SLOT.pack_into(self._bytes, self.place[name] * SLOT.itemsize, *fields)

    def clear(self, names: Iterable[str]) -> None:
        """Forget what was said of these slots; an answer that rested on them no longer stands."""
        for name in names:
            self.write(name, SlotBelief(answered=self.read(name).answered))

    def rule_out(self, name: str, values: Collection[str]) -> None:
        """Condition the slot on its having none of these values. `rank` must follow."""
        slot = self.read(name)
        kept = [(value, p) for value, p in slot.values if value not in values]
        total = sum(p for _, p in kept) + slot.other + slot.unsaid
        scaled = tuple((value, p / total) for value, p in kept)
        other, unsaid = slot.other / total, slot.unsaid / total
        self.write(name, slot._replace(values=scaled, other=other, unsaid=unsaid))

    def take_down(self, name: str, value: str, probability: float) -> None:
        take_down_live(self.calls, self.slots, self.place[name], self.number(value), probability)

    def rank(self) -> None:
        rank_again(self.slots, int(self.call["turn"]) + 1)

    def number(self, value: str | None) -> int:
        if value is None:
            return NONE
        if value not in self._numbers:
            self._numbers[value] = len(self._values)
            self._values.append(value)
        return self._numbers[value]

    def field_number(self, name: str) -> int | None:
        """None once there are more questions pending than can be noted."""
        if name not in self.field_names and len(self.field_names) < MAX_FIELDS:
            self.field_names.append(name)
        return self.field_names.index(name) if name in self.field_names else None

    def fields(self, bits: int) -> tuple[str, ...]:
        return tuple(name for bit, name in enumerate(self.field_names) if bits >> bit & 1)
