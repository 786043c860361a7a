"""An array snapshot of the data, for simulated callers to want things from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from askback.acts import DONTCARE
from askback.domain.domain import Domain
from askback.domain.model import DICTATED, Need, Role, Slot, SlotType, Task, TaskKind
from askback.errors import DataError
from askback.language.language import load_language
from askback.numerics.kernel import Ints, Records
from askback.simulate.records import ALIKES, MAX_ROWS, ROW_WORDS, SLOT_DATA, TASK_DATA
from askback.track.layout import MAX_FIELDS, Layout
from askback.track.records import NONE
from askback.understand.names import NameSpotter

_DATES, _TIMES, _NUMBERS = 14, 40, 30
_LATE_TIMES = 4  # The last few times of day find nothing.
_ROLE_RATES = {Role.DEPART: 0.55, Role.ARRIVE: 0.15}


@dataclass(frozen=True)
class Snapshot:
    layout: Layout
    slots: Records  # (slots,) of SLOT_DATA
    tasks: Records  # (tasks,) of TASK_DATA
    rows: Ints  # (tasks, MAX_ROWS, slots): the value, or NONE.
    having: NDArray[np.uint64]  # (tasks, values, ROW_WORDS): the rows that meet a value.
    alikes: Ints  # (values, ALIKES)
    names: tuple[tuple[str, ...], ...]  # By slot and number; none for dates, times and numbers.
    fields: tuple[tuple[str, ...], ...]  # By task.
    dictated: Mapping[int, Slot] = field(default_factory=dict)  # By place.

    @classmethod
    def of(cls, domain: Domain, seed: int) -> Self:
        layout = Layout.of(domain)
        samples = [_sample(task, seed) for task in domain.tasks.values()]
        values = _number_values(domain, samples)
        by_slot = [_neighbours(len(layout.tasks))]
        for slot in domain.slots.values():
            by_slot.append(values[slot.catalog][1] if slot.catalog else _neighbours(_size(slot)))
        slots = np.zeros(len(by_slot), SLOT_DATA)
        slots["size"] = [len(alikes) - 1 for alikes in by_slot]
        slots["offset"] = np.cumsum(slots["size"] + 1) - slots["size"] - 1
        slots["twin"] = [NONE, *(_twin(domain, layout, slot) for slot in domain.slots.values())]
        dictated = {layout.slots.index(name): slot for name, slot in domain.dictated.items()}
        slots["dictated"][list(dictated)] = True
        rows = np.full((len(samples), MAX_ROWS, len(slots)), NONE, np.int32)
        for t, sample in enumerate(samples):
            for r, row in enumerate(sample):
                for name, value in row.items():
                    if name in domain.slots and (catalog := domain.slots[name].catalog):
                        rows[t, r, layout.slots.index(name)] = values[catalog][0][value]
        slots["in_rows"] = (rows != NONE).any(axis=(0, 1))
        tasks = np.zeros(len(samples), TASK_DATA)
        tasks["rows"] = [len(sample) for sample in samples]
        for data, task in zip(tasks, domain.tasks.values(), strict=True):
            data["fields"], data["attempts"] = min(len(task.fields), MAX_FIELDS), task.attempts
            for name in task.slots:
                data["wish_rate"][layout.slots.index(name)] = _wish_rate(task, domain.slots[name])
        having = _index(domain, slots, tasks, rows)
        listed = (values[slot.catalog][0] if slot.catalog else () for slot in domain.slots.values())
        names = tuple((DONTCARE, *each) if each else () for each in (layout.tasks, *listed))
        fields = tuple(tuple(each.name for each in t.fields) for t in domain.tasks.values())
        alikes = np.concatenate(by_slot)
        return cls(layout, slots, tasks, rows, having, alikes, names, fields, dictated)


def _sample(task: Task, seed: int) -> list[dict[str, str]]:
    if task.source is None or task.kind is TaskKind.LOOKUP:
        return []
    sample = task.source.sample(MAX_ROWS, seed)
    if not sample:
        raise DataError(f"the data of the task {task.name!r} has no rows to train on")
    return sample


def _number_values(
    domain: Domain, samples: Sequence[Sequence[dict[str, str]]]
) -> dict[str, tuple[dict[str, int], Ints]]:
    """For each catalog: a number for each value in play, and the numbers of its sound-alikes."""
    language = load_language(domain.languages[0])
    numbered = {}
    for name in dict.fromkeys(slot.catalog for slot in domain.slots.values() if slot.catalog):
        slots = [slot for slot in domain.slots.values() if slot.catalog == name]
        catalog = domain.catalog(slots[0].name)
        wanted = [row.get(slot.name) for sample in samples for row in sample for slot in slots]
        listed = [entry.value for entry in catalog.entries[:_NUMBERS]]
        spotter = NameSpotter(catalog, language, slots[0].type, domain.output)
        numbered[name] = _with_alikes([*filter(None, wanted), *listed], spotter.sound_alikes)
    return numbered


def _with_alikes(
    values: Sequence[str], sound_alikes: Callable[[str, int], list[tuple[str, float]]]
) -> tuple[dict[str, int], Ints]:
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values), 1)}
    found = [
        [numbers.setdefault(alike, len(numbers) + 1) for alike, _ in sound_alikes(value, ALIKES)]
        for value in list(numbers)
    ]
    alikes = _neighbours(max(len(numbers), 1))
    for number, row in enumerate(found, 1):
        alikes[number, : len(row)] = row
    return numbers, alikes


def _neighbours(size: int) -> Ints:
    """Dates, times and numbers are misheard as the ones next to them. Row 0 is "don't care"."""
    return ((np.arange(size + 1)[:, None] + [0, -2, 1]) % size + 1).astype(np.int32)


def _size(slot: Slot) -> int:
    if slot.type is SlotType.NUMBER:
        return min(slot.maximum - slot.minimum + 1, _NUMBERS)
    if slot.type in DICTATED:
        return _NUMBERS
    return _DATES if slot.type is SlotType.DATE else _TIMES


def _twin(domain: Domain, layout: Layout, slot: Slot) -> int:
    for other in () if slot.type in DICTATED else domain.slots.values():
        alike = (other.type, other.catalog) == (slot.type, slot.catalog)
        if other is not slot and alike and (slot.catalog or _size(other) == _size(slot)):
            return layout.slots.index(other.name)
    return NONE


def _wish_rate(task: Task, slot: Slot) -> float:
    need = task.slots[slot.name]
    if need is Need.REQUIRED:
        return 1.0
    if need is Need.NARROWING:
        return min(0.7, 3 / sum(other is Need.NARROWING for other in task.slots.values()))
    if slot.catalog and task.kind is not TaskKind.FORM:
        return 0.0
    return _ROLE_RATES.get(slot.role, 0.7) if slot.role else 0.7


def _index(domain: Domain, slots: Records, tasks: Records, rows: Ints) -> NDArray[np.uint64]:
    meets = np.zeros((len(tasks), int((slots["size"] + 1).sum()), MAX_ROWS), np.bool_)
    for t, count in enumerate(tasks["rows"]):
        for s, slot in enumerate((None, *domain.slots.values())):
            values = meets[t, slots["offset"][s] :][: slots["size"][s] + 1]
            values[0, :count] = True
            if slots["in_rows"][s]:
                (filled,) = np.nonzero(rows[t, :, s] != NONE)
                values[rows[t, filled, s], filled] = True
            else:
                late = _LATE_TIMES if slot and slot.type is SlotType.TIME else 0
                values[: len(values) - late, :count] = True
    packed = np.packbits(meets, axis=-1, bitorder="little")
    return packed.view("<u8").reshape(len(tasks), -1, ROW_WORDS)
