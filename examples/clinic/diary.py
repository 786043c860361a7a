"""The clinic's database. Run this file to make its tables and open four weeks of appointments."""

import os
import sys
from datetime import date, timedelta
from pathlib import Path

import sqlalchemy as sql

HOURS = {
    "doctor": ["09:00", "09:30", "10:00", "10:30", "11:00", "15:00", "15:30", "16:00"],
    "nurse": ["09:30", "10:30", "11:30", "14:00", "16:30"],
    "dentist": ["10:00", "11:00", "12:00"],
    "physiotherapist": ["14:00", "15:00", "17:00"],
}
OPEN = """INSERT INTO appointments (id, service, day, time)
    VALUES ((SELECT COALESCE(MAX(id), 0) + 1 FROM appointments), :service, :day, :time)
    ON CONFLICT DO NOTHING"""


def connect(url: str) -> sql.Engine:
    parsed = sql.make_url(url)
    if parsed.drivername in ("postgres", "postgresql"):
        parsed = parsed.set(drivername="postgresql+psycopg")
    elif parsed.drivername == "sqlite":  # As in agent.yaml, a path starts at this folder.
        parsed = parsed.set(database=str(Path(__file__).parent / (parsed.database or "")))
    # The parameters of a statement are a patient's details, so errors must not quote them.
    return sql.create_engine(parsed, poolclass=sql.NullPool, hide_parameters=True)


def seed(url: str, first: date, days: int = 28) -> None:
    """Safe to run again: it adds the weekdays that are missing, and keeps every booking."""
    dates = (first + timedelta(days=n) for n in range(days))
    appointments = [
        {"service": service, "day": day.isoformat(), "time": time}
        for day in dates
        if day.weekday() < 5
        for service, times in HOURS.items()
        for time in times
    ]
    with connect(url).begin() as database:
        for statement in Path(__file__).with_name("schema.sql").read_text().split(";")[:-1]:
            database.execute(sql.text(statement))
        if appointments:
            database.execute(sql.text(OPEN), appointments)


if __name__ == "__main__":
    if "CLINIC_DATABASE" not in os.environ:
        sys.exit("Set CLINIC_DATABASE to a URL, such as sqlite:///clinic.db")
    seed(
        os.environ["CLINIC_DATABASE"],
        date.fromisoformat(sys.argv[1]) if sys.argv[1:] else date.today(),
    )
