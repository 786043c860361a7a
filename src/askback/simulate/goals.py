"""Draw what each caller wants from the data."""

import numpy as np

from askback.numerics.kernel import Ints, Record, Records, kernel, subkernel
from askback.numerics.random import below, chance, open_stream
from askback.simulate.lookup import Bits, match
from askback.simulate.records import ROW_WORDS
from askback.track.layout import REQUIRED, UNUSED
from askback.track.records import ANY, NONE, TASK_SLOT

_HOPELESS = 0.25  # Tries at a goal that matches nothing; many tries still match.
_BROWSES = 0.15
_ASKS = 0.55
_TRIES = 6


@kernel
def draw_goals(
    seed: int,
    first: int,
    callers: Records,
    wishes: Records,
    rules: Records,
    tasks: Records,
    data: Records,
    table: Ints,
    having: Bits,
) -> None:
    """Caller `first + b` of a seed always wants the same, whichever agent takes the call."""
    values, rows = np.empty(wishes.shape[1], np.int32), np.empty(ROW_WORDS, np.uint64)
    for b in range(len(callers)):
        caller = callers[b]
        open_stream(caller, seed, 2 * (first + b))
        task = caller.task = below(caller, len(rules))
        search = task if rules[task].after == NONE else rules[task].after
        before = search if rules[task].first == NONE else rules[task].first
        has_rows = not (rules[search].is_form or rules[search].is_lookup)
        row = table[search, below(caller, tasks[search].rows)]
        for _ in range(_TRIES):
            given = 0
            for s in range(TASK_SLOT + 1, len(values)):
                rate = max(tasks[task].wish_rate[s], tasks[search].wish_rate[s])
                rate = max(rate, tasks[before].wish_rate[s])
                from_row = data[s].in_rows and tasks[search].rows and rules[search].need[s]
                value = row[s] if from_row else 1 + below(caller, data[s].size)
                values[s] = value if value != NONE and chance(caller, rate) else ANY
                need = max(rules[task].need[s], rules[search].need[s], rules[before].need[s])
                values[s] = NONE if need == UNUSED else values[s]
                wishes[b, s].value = wishes[b, s].second = values[s]
                given += values[s] > ANY
                values[s] = NONE if rules[search].need[s] == UNUSED else values[s]
            if given and (not has_rows or match(having[search], data, values, rows)):
                break
        wishes[b, TASK_SLOT].value = wishes[b, TASK_SLOT].second = task + 1
        for s in range(len(values)):
            wishes[b, s].shown, wishes[b, s].searched = NONE, rules[search].need[s] != UNUSED
        caller.change_turn = caller.hopeless = NONE
        changes = chance(caller, caller.traits.change_rate)
        if changes or (tasks[search].rows and chance(caller, _HOPELESS)):
            _vary(caller, wishes[b], changes, rules[search], data, having[search], values, rows)
        if tasks[search].rows:
            caller.browse = chance(caller, _BROWSES)
            while tasks[search].fields and chance(caller, 0.3 if caller.curious else _ASKS):
                caller.curious |= 1 << below(caller, tasks[search].fields)


@subkernel
def _vary(
    caller: Record,
    wishes: Records,
    changes: bool,
    rule: Record,
    data: Records,
    having: Bits,
    values: Ints,
    rows: Bits,
) -> None:
    """Alter one value: into a later goal that matches something, or a first one that cannot."""
    for _ in range(8 * _TRIES if changes else _TRIES):
        s = 1 + below(caller, len(wishes) - 1)
        old, new = wishes[s].value, 1 + below(caller, data[s].size)
        if old <= ANY or new == old or data[s].dictated:
            continue
        searched = values[s]
        values[s] = new if searched != NONE else NONE
        matches = rule.is_form or rule.is_lookup or match(having, data, values, rows) > 0
        values[s] = searched
        if changes and matches:
            wishes[s].second, caller.change_turn = new, 1 + below(caller, 5)
            return
        if not changes and not matches and rule.need[s] != REQUIRED:
            caller.hopeless, caller.fallback = s, old if chance(caller, 0.5) else ANY
            wishes[s].value = wishes[s].second = new
        if not changes:
            return
