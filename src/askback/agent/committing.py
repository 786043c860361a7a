"""A form's effect: its values and its key."""

import hashlib

from askback.acts import DONTCARE
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.domain.effect import Effect
from askback.domain.model import Task
from askback.domain.source import Row
from askback.track.sheet import Sheet


def form_values(domain: Domain, task: Task, sheet: Sheet) -> dict[str, str]:
    held = sheet.held()
    values = {name: held.get(name, DONTCARE) for name in task.slots}
    chosen = {n: domain.slots[n].default if v == DONTCARE else v for n, v in values.items()}
    return {name: value for name, value in chosen.items() if value is not None}


def effect_of(state: State, task: Task, values: dict[str, str], row: Row | None) -> Effect:
    """Asking for the same again has the same key, until it is known to have been done."""
    done = state.receipt.done if state.receipt else 0
    request = repr((state.conversation, done, task.name, values, row, *state.rows.values()))
    key = hashlib.sha256(request.encode(errors="replace")).hexdigest()[:32]
    rows = {**state.rows, task.after: row} if task.after and row else {}
    return Effect(task.name, values, row, key, state.language, rows)
