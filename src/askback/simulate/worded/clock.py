"""When the simulated calls are made. Only a diary makes it depend on the day of the run."""

from datetime import date, datetime, time, timedelta

from askback.domain.domain import Domain
from askback.domain.model import TaskKind

_USUAL_DAY, _HOUR = date(2027, 3, 10), time(7)
_DAYS_TRIED, _JOURNEYS_TRIED = 12, 12


def clock_for(domain: Domain) -> datetime:
    """Early on a day when the agent's timetable, if it has one, runs the most."""
    usual = datetime.combine(_USUAL_DAY, _HOUR)
    for diary in (task for task in domain.tasks.values() if task.kind is TaskKind.SEARCH):
        if any(diary.schedule) and diary.source and not diary.source.search({}, usual).matching:
            return datetime.combine(datetime.now(domain.timezone).date(), _HOUR)
    timetables = (t.source for t in domain.tasks.values() if t.kind is TaskKind.TIMETABLE)
    source = next(timetables, None)
    journeys = source.sample(_JOURNEYS_TRIED, 0) if source else []
    if source is None or not journeys or not (covers := source.search(journeys[0], usual).covers):
        return usual
    first, last = (datetime.combine(date.fromisoformat(day), _HOUR) for day in covers)
    steps = range(0, (last - first).days + 1, (last - first).days // _DAYS_TRIED + 1)
    return max(
        (usual, *(first + timedelta(days) for days in steps)),
        key=lambda now: sum(
            bool(source.search(journey, now + timedelta(days)).matching)
            for journey in journeys
            for days in (0, 6)
        ),
    )
