"""Read the last two turns' labels from the history register (Torres §7), which is the records."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from askback.acts import Act, Item, Kind
from askback.decide.corpus.labels import (
    OPENING,
    Frame,
    Label,
    attributes_of,
    caller_label,
    frame,
)
from askback.decide.view import Register
from askback.numerics.kernel import Flags, Ints
from askback.track.records import (
    NONE,
    TASK_SLOT,
    Move,
    Said,
    Voiced,
)

_AGENT = {
    Move.REQUEST: Kind.REQUEST,
    Move.IMPLICIT: Kind.REQUEST,
    Move.CONFIRM: Kind.CONFIRM,
    Move.SELECT: Kind.SELECT,
    Move.RELAX: Kind.RELAX,
    Move.REVIEW: Kind.CONFIRM,
    Move.RECAP: Kind.RECAP,
    Move.OFFER: Kind.OFFER,
    Move.NOMATCH: Kind.NOMATCH,
    Move.ANSWER: Kind.INFORM,
    Move.COMMIT: Kind.COMMIT,
    Move.MORE: Kind.MORE,
}


class Context(NamedTuple):
    """What the labels need of one call, besides a reading. Sets of slots are bit masks."""

    move: int
    subject: int
    task: int
    silences: int
    answers: int  # A bit for each field that the agent told,
    wants: int  # and for each that it has yet to tell.
    told: int  # Whether the last answer from the data still stands.
    voiced: int
    fresh: int  # Set by this turn.
    held: int


def contexts(register: Register, live: Ints) -> list[Context]:
    calls, slots = register.calls[live], register.slots[live]
    held = slots["held"] != NONE
    sets = (slots["voiced"] != Voiced.NOT, held & (slots["turn"] == calls["turn"][:, None]), held)
    columns = [calls[name].tolist() for name in Context._fields[: -len(sets)]]
    return list(map(Context._make, zip(*columns, *map(_masks, sets), strict=True)))


def outlines(register: Register, live: Ints) -> list[list[bytes]]:
    """Each call's readings without their slots' values: (kind, slot, value) for each item."""
    heard = register.heard[live]
    width = max(int(heard["count"].max()), 1)
    kinds, slots, values = (heard[name][..., :width] for name in ("kind", "slot", "value"))
    named = (kinds == Said.REQUEST) | ((kinds <= Said.DENY) & (slots == TASK_SLOT))
    values = np.where(named, values.clip(0, 127), 0)
    items = np.stack([kinds + 1, slots, values], axis=-1).astype(np.int8)
    items[np.arange(width) >= heard["count"][..., None]] = 0
    # Bytes of this type lose their trailing zeros.
    found: list[list[bytes]] = (
        items.reshape(*heard.shape, -1).view(f"S{3 * width}")[..., 0].tolist()
    )
    return found


def _masks(flags: Flags) -> list[int]:
    bits = np.uint64(1) << np.arange(flags.shape[1], dtype=np.uint64)
    masks: list[int] = (flags * bits).sum(axis=1).tolist()
    return masks


class Names(NamedTuple):
    slots: tuple[str, ...]
    tasks: tuple[str, ...]
    fields: tuple[str, ...]

    def before(self, context: Context) -> Label:
        """The model's state: the agent's last turn."""
        move = Move(context.move)
        if move not in _AGENT:
            return OPENING
        about = _chosen(self.slots, context.voiced)
        if move <= Move.RELAX:
            about = [self.slots[context.subject]]
        elif move is Move.ANSWER:
            about = _chosen(self.fields, context.answers)
        return (frame(_AGENT[move], about),)

    def caller(self, outline: bytes) -> Label:
        runs = groupby(self._items(outline), lambda item: item[0])
        acts = tuple(Act(kind, tuple(i for _, i in run if i)) for kind, run in runs)
        return caller_label(acts, self.tasks[0])

    def spelled_out(self, context: Context, before: Label, caller: Label) -> Label:
        """The caller's turn with what it leaves to the register, as if they had said it all.

        "And back" gives both places, a yes gives the values that were checked, and any turn
        stands for the query that has not yet been answered.
        """
        given = context.fresh if context.told else context.held
        names = {*_chosen(self.slots, given & ~(1 << TASK_SLOT))}
        names |= attributes_of(before, Kind.CONFIRM, Kind.SELECT) & {*self.slots[1:]}
        frames: list[Frame] = []
        if names or not context.told:
            frames.append(frame(Kind.INFORM, names | attributes_of(caller, Kind.INFORM)))
        if context.wants:
            frames.append(frame(Kind.REQUEST, _chosen(self.fields, context.wants)))
        return (*frames, *(p for p in caller if p.act not in (Kind.INFORM, Kind.REQUEST)))

    def _items(self, outline: bytes) -> Iterator[tuple[Kind, Item | None]]:
        padded = outline + bytes(-len(outline) % 3)
        for code, slot, value in np.frombuffer(padded, np.int8).reshape(-1, 3).tolist():
            said = Said(code - 1)
            if said is Said.STEP:
                yield Kind.NEXT, None
            elif said is Said.REQUEST:
                yield Kind.REQUEST, Item(self.fields[value]) if value < len(self.fields) else None
            elif said > Said.DENY:
                yield Kind[said.name], None
            else:
                named = slot == TASK_SLOT and 0 < value <= len(self.tasks)
                task = self.tasks[value - 1] if named else None
                yield Kind[said.name], Item(self.slots[slot], task)


def _chosen(names: Sequence[str], mask: int) -> list[str]:
    return [name for bit, name in enumerate(names) if mask >> bit & 1]
