"""Read the numbers of the kernels' records back as names and acts."""

from collections.abc import Sequence

from askback.acts import UNCAUGHT, Act, Acts, Kind, Reading, act
from askback.domain.dialogues import OTHER_FIELD
from askback.numerics.kernel import Record, Records
from askback.track.layout import Layout
from askback.track.records import FIRST, LAST, MISSED, NEXT, NONE, PREVIOUS, Said

_PLAIN = {
    Said.AFFIRM: Act(Kind.AFFIRM),
    Said.NEGATE: Act(Kind.NEGATE),
    Said.THANK: Act(Kind.THANK),
    Said.BYE: Act(Kind.BYE),
}
_STEPS = {
    NEXT: Act(Kind.NEXT),
    PREVIOUS: Act(Kind.PREVIOUS),
    FIRST: act(Kind.PICK, "first"),
    LAST: act(Kind.PICK, "last"),
}


class Spelling:
    """`values` are by slot and number, and `fields` by task and number."""

    def __init__(
        self, layout: Layout, values: Sequence[Sequence[str]], fields: Sequence[Sequence[str]]
    ) -> None:
        self.layout, self.values = layout, values
        # Questions in a form are about the row of the search before it.
        afters = enumerate(layout.rules["after"].tolist())
        self._fields = [fields[task if after == NONE else after] for task, after in afters]

    def value(self, slot: int, number: int) -> str:
        return UNCAUGHT if number == MISSED else self.values[slot][number]

    def field(self, task: int, number: int) -> str:
        return self._fields[task][number] if number < len(self._fields[task]) else OTHER_FIELD

    def caller_acts(self, reading: Record, task: int) -> Acts:
        """A READING as acts, one for each item; with no items it is `null()`."""
        columns = (reading[name][: reading["count"]].tolist() for name in ("kind", "slot", "value"))
        acts = tuple(self._act(task, *item) for item in zip(*columns, strict=True))
        return acts or (Act(Kind.NULL),)

    def readings(self, heard: Records, task: int) -> tuple[Reading, ...]:
        """One call's N-best list; empty for silence."""
        scored = enumerate(heard["confidence"].tolist())
        return tuple(Reading(self.caller_acts(heard[r], task), p) for r, p in scored if p > 0)

    def _act(self, task: int, said: int, slot: int, value: int) -> Act:
        if said in (Said.INFORM, Said.DENY):
            kind = Kind.INFORM if said == Said.INFORM else Kind.DENY
            return act(kind, self.layout.slots[slot], self.value(slot, value))
        if said == Said.REQUEST:
            return act(Kind.REQUEST, self.field(task, value))
        if said == Said.STEP:
            return _STEPS.get(value) or act(Kind.PICK, str(value))
        return _PLAIN[Said(said)]
