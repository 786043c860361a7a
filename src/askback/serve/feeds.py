"""How long an agent's timetables last."""

from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from askback.agent.inputs import local_time
from askback.domain.domain import Domain
from askback.domain.gtfs.timetable import Timetable


class Coverage(NamedTuple):
    task: str
    starts: str
    expires: str  # The last day with service.
    days_left: int
    covers_today: bool


def coverage(domain: Domain, now: str | None) -> Iterator[Coverage]:
    today = local_time(now, domain.timezone).date()
    for task in domain.tasks.values():
        if isinstance(task.source, Timetable):
            first, last = map(date.fromisoformat, task.source.covers)
            left = (last - today).days
            yield Coverage(task.name, str(first), str(last), left, first <= today <= last)
