"""Search the snapshot, as a live turn searches the data."""

import numpy as np
from numpy.typing import NDArray

from askback.decide.allowed import PROVEN
from askback.numerics.kernel import Ints, Records, kernel, subkernel
from askback.simulate.records import ROW_WORDS
from askback.track.candidates import forget
from askback.track.layout import REQUIRED, UNUSED
from askback.track.records import ANY, MOVES, NEXT, NONE, PREVIOUS, TASK_SLOT, Move

Bits = NDArray[np.uint64]


@subkernel
def _count_bits(word: np.uint64) -> int:
    """The compiler knows this loop, and emits one instruction for it."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count


@subkernel
def match(having: Bits, data: Records, values: Ints, rows: Bits) -> int:
    """Put in `rows` those that meet every value, and count them."""
    for w in range(ROW_WORDS):
        rows[w] = having[ANY, w]
    for s in range(TASK_SLOT + 1, len(values)):
        if values[s] > ANY:
            at = data[s].offset + values[s]
            for w in range(ROW_WORDS):
                rows[w] &= having[at, w]
    count = 0
    for w in range(ROW_WORDS):
        count += _count_bits(rows[w])
    return count


@subkernel
def _nth_row(rows: Bits, n: int) -> int:
    for w in range(ROW_WORDS):
        word = rows[w]
        while word:
            rest = word & (word - np.uint64(1))
            if n == 0:
                return 64 * w + _count_bits((word ^ rest) - np.uint64(1))
            word, n = rest, n - 1
    return 0


@subkernel
def _constraints(slots: Records, need: Ints, values: Ints) -> bool:
    """Fill in the held values; False if the search lacks one that it needs."""
    ready = True
    for s in range(TASK_SLOT + 1, len(slots)):
        values[s] = slots[s].held if need[s] != UNUSED else NONE
        ready &= need[s] != REQUIRED or values[s] != NONE
    return ready


@kernel
def consult(calls: Records, slots: Records, rules: Records, data: Records, having: Bits) -> None:
    """Tell each call how many rows match and, if none do, which constraints are to blame."""
    values, rows = np.empty(slots.shape[1], np.int32), np.empty(ROW_WORDS, np.uint64)
    for b in range(len(calls)):
        call = calls[b]
        rule = rules[call.task]
        call.matches = NONE
        if call.ended or rule.is_form or rule.is_lookup:
            continue
        if not _constraints(slots[b], rule.need, values):
            continue
        call.matches = match(having[call.task], data, values, rows)
        for s in range(TASK_SLOT + 1, len(values) if call.matches == 0 else 0):
            value, values[s] = values[s], NONE
            relaxable = value > ANY and rule.need[s] != REQUIRED
            slots[b, s].frees = relaxable and match(having[call.task], data, values, rows) > 0
            values[s] = value


@kernel
def look_up(
    calls: Records,
    slots: Records,
    rules: Records,
    tasks: Records,
    callers: Records,
    wishes: Records,
) -> None:
    """A lookup finds one row if every key is the caller's own, and otherwise none."""
    for b in range(len(calls)):
        call, caller = calls[b], callers[b]
        rule = rules[call.task]
        if call.ended or not rule.is_lookup:
            continue
        proven = right = True
        for s in range(TASK_SLOT + 1, slots.shape[1]):
            if rule.need[s] != UNUSED:
                proven &= slots[b, s].held != NONE and slots[b, s].prob[0] > PROVEN
                right &= slots[b, s].held == wishes[b, s].value
        if proven and right:
            call.matches = 1
        elif proven:
            caller.failed_lookups += 1
            call.ended = caller.failed_lookups >= tasks[call.task].attempts
            for s in range(TASK_SLOT + 1, slots.shape[1]):
                if rule.need[s] != UNUSED:
                    forget(slots[b, s])


@kernel
def show_rows(
    calls: Records,
    slots: Records,
    rules: Records,
    choices: Ints,
    callers: Records,
    wishes: Records,
    data: Records,
    having: Bits,
    table: Ints,
) -> None:
    """Find the row for each offer that is about to be made."""
    values, rows = np.empty(slots.shape[1], np.int32), np.empty(ROW_WORDS, np.uint64)
    offer = slots.shape[1] * MOVES + Move.OFFER.value
    for b in range(len(calls)):
        call, caller = calls[b], callers[b]
        if call.ended or choices[b] != offer:
            continue
        rule = rules[call.task]
        before = caller.position if call.offered else NONE
        position = max(before + (call.step == NEXT) - (call.step == PREVIOUS), 0)
        if rule.is_search:
            position = min(position, call.matches - 1)
            _constraints(slots[b], rule.need, values)
            match(having[call.task], data, values, rows)
            row = table[call.task, _nth_row(rows, position)]
            for s in range(len(row)):
                wishes[b, s].shown = row[s]
        if position != caller.position or not caller.served:
            caller.waiting = caller.curious
        caller.position = position
