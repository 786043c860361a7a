"""What a yes or a no means for a form, where that is more than a verdict on its values."""

from collections.abc import Sequence
from datetime import datetime

from askback.acts import TASK, Act, Kind, Reading, act
from askback.agent.consulting import consult
from askback.agent.said import Said
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.domain.model import TaskKind
from askback.track.records import Move, Voiced
from askback.track.sheet import Sheet


def reread_verdict(
    domain: Domain,
    sheet: Sheet,
    state: State,
    readings: Sequence[Reading],
    said: Said,
    now: datetime,
) -> list[Reading] | None:
    """The turn as one plain act, or None if it is to be taken as it was read."""
    meant = None
    if _agrees_and_moves_on(domain, sheet, said):
        meant = Act(Kind.AFFIRM)
    elif said.kinds - {Kind.THANK} == {Kind.NEGATE}:
        meant = _bare_no(domain, sheet, state, Kind.THANK in said.kinds, now)
    elif said.kinds - {Kind.THANK} == {Kind.AFFIRM}:
        meant = _bare_yes(domain, sheet)
    return meant and [Reading((meant,), sum(reading.confidence for reading in readings))]


def backs_out(domain: Domain, said: Said) -> str | None:
    """The form that the caller no longer wants, if any."""
    for slot, name in said.items(Kind.DENY):
        task = domain.tasks.get(name or "")
        if slot == TASK and task is not None and task.kind is TaskKind.FORM:
            return task.name
    return None


def _agrees_and_moves_on(domain: Domain, sheet: Sheet, said: Said) -> bool:
    """ "Yes, and back on Sunday": what was agreed is done first."""
    task = domain.tasks[sheet.task]
    if sheet.move is not Move.RECAP or task.kind is not TaskKind.FORM:
        return False
    wishes = (value for slot, value in said.items(Kind.INFORM) if slot == TASK)
    moves_on = Kind.RETURN in said.kinds or any(t not in (task.name, task.after) for t in wishes)
    return moves_on and said.kinds - {Kind.THANK, Kind.RETURN, Kind.INFORM} == {Kind.AFFIRM}


def _bare_yes(domain: Domain, sheet: Sheet) -> Act | None:
    """A yes to an appointment takes it, although the caller has only asked what is free."""
    search = domain.tasks[sheet.task]
    if sheet.move is not Move.OFFER or sheet.subject or search.kind is not TaskKind.SEARCH:
        return None
    forms = [t.name for t in domain.tasks.values() if t.after == search.name and not t.first]
    return act(Kind.INFORM, TASK, forms[0]) if search.id and len(forms) == 1 else None


def _bare_no(domain: Domain, sheet: Sheet, state: State, thanks: bool, now: datetime) -> Act | None:
    task = domain.tasks[sheet.task]
    if task.kind is TaskKind.FORM:
        # A recap that holds no values, as of a cancellation, has nothing to put right.
        is_empty = sheet.move is Move.RECAP and Voiced.CHECKED not in sheet.row["voiced"]
        return act(Kind.DENY, TASK, task.name) if is_empty else None
    proposed = sheet.read(TASK).stated if sheet.move in (Move.OFFER, Move.ANSWER) else None
    if proposed is None or state.offer is None or task.id is None:
        return None
    # "Shall I cancel it?" about one of several appointments: not that one.
    found = consult(
        domain, Sheet(sheet.layout, state.belief), state.offer, state.excluded, now
    ).found
    has_more = found is not None and state.offer.position + 1 in found.matching
    return Act(Kind.NEXT) if has_more and not thanks else act(Kind.DENY, TASK, proposed)
