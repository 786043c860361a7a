"""A form's effect: its values, its key, and what the caller is told of its outcome."""

import hashlib
from dataclasses import replace
from datetime import datetime

from askback.acts import DONTCARE, Act, Item, Kind, act
from askback.agent.state import Receipt, State
from askback.decide.live import force
from askback.domain.domain import Domain
from askback.domain.effect import Done, Effect, Outcome, Rejected
from askback.domain.model import Task
from askback.domain.source import Row
from askback.generate.message import Message
from askback.track.history import History
from askback.track.records import Move
from askback.track.sheet import Sheet


def form_values(domain: Domain, task: Task, sheet: Sheet) -> dict[str, str]:
    held = sheet.held()
    values = {name: held.get(name, DONTCARE) for name in task.slots}
    chosen = {n: domain.slots[n].default if v == DONTCARE else v for n, v in values.items()}
    return {name: value for name, value in chosen.items() if value is not None}


def effect_of(state: State, task: Task, values: dict[str, str], row: Row | None) -> Effect:
    """Asking for the same again has the same key, until it is known to have been done."""
    done = state.receipt.done if state.receipt else 0
    request = repr((state.conversation, done, task.name, values, row))
    key = hashlib.sha256(request.encode(errors="replace")).hexdigest()[:32]
    return Effect(task.name, values, row, key, state.language)


def conclude(
    history: History, sheet: Sheet, state: State, task: str, outcome: Outcome, now: datetime
) -> tuple[State, Message]:
    """A rejection leaves the form open, so that the caller can change it."""
    news, receipt = [Item("outcome", type(outcome).__name__.lower())], state.receipt
    if not isinstance(outcome, Rejected):
        done = (receipt.done if receipt else 0) + isinstance(outcome, Done)
        receipt = Receipt(task, outcome.reference if isinstance(outcome, Done) else None, done)
        news += [Item("reference", receipt.reference)] if receipt.reference else []
        history.drop_form(sheet, task)
    if isinstance(outcome, Rejected) and outcome.slot and outcome.slot in sheet.place:
        history.reopen(sheet, outcome.slot)
        force(sheet, Move.REQUEST, outcome.slot)
        question = act(Kind.REQUEST, outcome.slot)
    else:
        force(sheet, Move.MORE)
        question = Act(Kind.MORE)
    message = Message((Act(Kind.INFORM, tuple(news)), question), task, now, outcome=outcome)
    return replace(state, belief=sheet.belief(), effect=None, receipt=receipt), message
