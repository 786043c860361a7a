"""Books, moves and cancels appointments. Each request is one transaction, and is done once."""

import json
import os
import zlib
from collections.abc import Callable
from functools import wraps

import sqlalchemy as sql
from diary import connect

from askback.domain.effect import Done, Effect, Rejected

DIARY = connect(os.environ["CLINIC_DATABASE"])
TAKEN = {
    "en": "That appointment has just been taken.",
    "es": "Esa cita se acaba de ocupar.",
}
GONE = {
    "en": "That appointment has already been cancelled.",
    "es": "Esa cita ya estaba anulada.",
}

Outcome = Done | Rejected


def once(change: Callable[[sql.Connection, Effect], Outcome]) -> Callable[[Effect], Outcome]:
    """Record the request's key with its change, and answer a repeat as the first was answered."""

    @wraps(change)
    def run(effect: Effect) -> Outcome:
        with DIARY.connect() as database:
            # A repeat that comes while the first is at work waits here for it to end.
            claim = "INSERT INTO requests (id) VALUES (:key) ON CONFLICT DO NOTHING"
            if not _run(database, claim + " RETURNING id", key=effect.key):
                earlier = "SELECT reference FROM requests WHERE id = :key"
                return Done(_run(database, earlier, key=effect.key))
            outcome = change(database, effect)
            if isinstance(outcome, Done):
                note = "UPDATE requests SET reference = :reference WHERE id = :key"
                _run(database, note, key=effect.key, reference=outcome.reference)
                database.commit()
            return outcome

    return run


@once
def book(database: sql.Connection, effect: Effect) -> Outcome:
    reference = _run(
        database,
        """INSERT INTO bookings (id, appointment, reference, name, born, phone)
        VALUES (:key, :appointment, :reference, :name, :born, :phone)
        ON CONFLICT (appointment) DO NOTHING RETURNING reference""",
        key=effect.key,
        appointment=effect.rows["free"]["id"],
        reference=str(zlib.crc32(effect.key.encode()) % 9000 + 1000),
        **effect.values,
    )
    return Done(reference) if reference else Rejected(TAKEN[effect.language])


@once
def move(database: sql.Connection, effect: Effect) -> Outcome:
    """One statement, so that the old appointment is kept unless the new one is won."""
    try:
        reference = _run(
            database,
            "UPDATE bookings SET appointment = :appointment WHERE id = :id RETURNING reference",
            id=effect.rows["mine"]["id"],
            appointment=effect.rows["free"]["id"],
        )
    except sql.exc.IntegrityError:
        return Rejected(TAKEN[effect.language])
    return Done(reference) if reference else Rejected(GONE[effect.language])


@once
def cancel(database: sql.Connection, effect: Effect) -> Outcome:
    statement = "DELETE FROM bookings WHERE id = :id RETURNING id"
    cancelled = _run(database, statement, id=effect.rows["mine"]["id"])
    return Done() if cancelled else Rejected(GONE[effect.language])


@once
def hand_over(database: sql.Connection, effect: Effect) -> Outcome:
    """Leave the front desk what the caller has said so far, so that nobody asks for it again."""
    parts = {"why": effect.row, "values": effect.values, "rows": effect.rows}
    details = json.dumps(parts, default=dict, ensure_ascii=False)
    statement = "INSERT INTO handovers (id, details) VALUES (:key, :details)"
    _run(database, statement, key=effect.key, details=details)
    return Done()


def _run(database: sql.Connection, statement: str, **values: object) -> str | None:
    """The one value that the statement returns, if it does."""
    result = database.execute(sql.text(statement), values)
    return result.scalar() if result.returns_rows else None
