"""Answer one enquiry: choose among a day's journeys, or explain why there is none."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import islice
from typing import NamedTuple

from askback.acts import DONTCARE
from askback.acts.window import Window
from askback.domain.gtfs.days import each_day
from askback.domain.gtfs.index import Index
from askback.domain.gtfs.network import Query
from askback.domain.gtfs.planner import Journey, Planner
from askback.domain.gtfs.rows import Rows
from askback.domain.source import Found, Gap

_DAY = 24 * 60
_DAWN = 5 * 60  # Before this, yesterday's service is the tail of last night.
_DAYS_TO_TRY = 4  # A possible day fails only if its journeys have left or the clocks change.


class Enquiry(NamedTuple):
    queries: Sequence[Query]  # The named stops, then their towns if that is more.
    day: int  # Ordinals.
    today: int
    now: int  # The instant at which the current minute began.
    depart: Window | None
    arrive: Window | None

    def meets(self, journey: Journey) -> bool:
        return (
            journey.departs >= self.now
            and (self.depart is None or self.depart.holds(journey.start))
            and (self.arrive is None or self.arrive.holds(journey.end))
        )

    @property
    def wants_latest(self) -> bool:
        return self.depart is None and self.arrive is not None and self.arrive.end is not None


class Searcher:
    def __init__(self, index: Index) -> None:
        self._index, self._planner = index, Planner(index)
        self.first: int = index.epoch + index.summary["first"]
        self.last: int = index.epoch + index.summary["last"]
        self.covers = str(date.fromordinal(self.first)), str(date.fromordinal(self.last))
        self._numbered = bool(index.summary["numbers"])

    def answer(self, enquiry: Enquiry, assumed: Mapping[str, str]) -> Found:
        journeys = self._journeys(enquiry)
        listed = self._listed(journeys, enquiry)
        inside = [at for at, journey in enumerate(listed) if enquiry.meets(journey)]
        if inside:
            # A slow train that is overtaken may lie among those in time; it must not count as one.
            listed[inside[0] : inside[-1] + 1] = [listed[at] for at in inside]
        opening = next((at for at, each in enumerate(listed) if not _is_tail(each, enquiry.day)), 0)
        rows = Rows(self._index, listed)
        if not inside:
            gap, relaxations = self._explain(enquiry, bool(journeys), bool(listed))
            nearest = _nearest(listed, enquiry)
            return Found(rows, range(0), nearest, opening, assumed, gap, relaxations, self.covers)
        matching = range(inside[0], inside[0] + len(inside))
        best = matching[0]
        if enquiry.wants_latest:
            best = max(matching, key=lambda at: listed[at].departs // 60)
        return Found(rows, matching, best, opening, assumed, covers=self.covers)

    def _journeys(self, enquiry: Enquiry) -> list[Journey]:
        """The day's journeys of the simplest kind that meets the enquiry, or else of every kind."""
        day = enquiry.day
        if day < enquiry.today or not self.first - 1 <= day <= self.last + self._index.overhang + 1:
            return []
        for query in enquiry.queries:
            direct = self._planner.direct(query, day)
            if any(map(enquiry.meets, direct)):
                return direct
        journeys = self._planner.with_changes(enquiry.queries[-1], day)
        if enquiry.wants_latest and day > enquiry.today and not any(map(enquiry.meets, journeys)):
            return self._overnight(enquiry) + journeys
        return journeys

    def _overnight(self, enquiry: Enquiry) -> list[Journey]:
        """Journeys that are in time only because they leave the day before."""
        for plan in (self._planner.direct, self._planner.with_changes):
            moved = (
                each._replace(start=each.start - _DAY, end=each.end - _DAY)
                for each in plan(enquiry.queries[-1], enquiry.day - 1)
                if each.start < _DAY <= each.end
            )
            if in_time := list(filter(enquiry.meets, moved)):
                return in_time
        return []

    def _finds(self, enquiry: Enquiry) -> bool:
        return any(map(enquiry.meets, self._journeys(enquiry)))

    def _listed(self, journeys: Sequence[Journey], enquiry: Enquiry) -> list[Journey]:
        """Those yet to leave: each vehicle once, though it calls at several of a town's stops."""
        chosen: dict[object, int] = {}
        for at, journey in enumerate(journeys):
            if journey.departs < enquiry.now:
                continue
            ride = journey.rides[0]
            # A vehicle that comes round again is another journey, hence the position.
            run = (id(ride.trip), ride.day, ride.alight, len(journey.rides))
            rival = chosen.setdefault(run, at)
            if rival == at or not enquiry.meets(journey):
                continue
            if enquiry.wants_latest or not enquiry.meets(journeys[rival]):
                chosen[run] = at
        distinct: dict[object, Journey] = {}
        for at in sorted(chosen.values()):
            distinct.setdefault(self._as_riders_see(journeys[at]), journeys[at])
        return list(distinct.values())

    def _as_riders_see(self, journey: Journey) -> object:
        """Railways list one train under several numbers; buses of two routes are two buses."""
        first, last, stops = journey.rides[0], journey.rides[-1], self._index.stops
        return (
            journey.departs // 60,
            journey.arrives // 60,
            stops[first.pattern.stops[first.board]].name,
            stops[last.pattern.stops[last.alight]].name,
            self._numbered and first.pattern.route.name,
        )

    def _explain(
        self, enquiry: Enquiry, runs: bool, remains: bool
    ) -> tuple[Gap, dict[str, dict[str, str]]]:
        relaxations = {}
        if enquiry.queries[0].route is not None:
            queries = [query._replace(route=None) for query in enquiry.queries]
            if self._finds(enquiry._replace(queries=queries)):
                relaxations["route"] = {"route": DONTCARE}
        if remains:
            return Gap.NO_ROWS, self._wider_windows(enquiry) | relaxations
        if following := self._next_day(enquiry):
            relaxed = {"date": following.isoformat(), "depart": DONTCARE, "arrive": DONTCARE}
            relaxations = {"date": relaxed} | relaxations
        if runs:
            return Gap.ALL_LEFT, relaxations
        if enquiry.day < enquiry.today:
            return Gap.PAST, relaxations
        if not self.first <= enquiry.day <= self.last:
            return Gap.NOT_COVERED, relaxations
        if following or self._planner.possible_days(enquiry.queries[-1]):
            return Gap.NO_SERVICE, relaxations
        return Gap.NO_ROWS if relaxations else Gap.NOT_CONNECTED, relaxations

    def _wider_windows(self, enquiry: Enquiry) -> dict[str, dict[str, str]]:
        without = {"depart": enquiry._replace(depart=None), "arrive": enquiry._replace(arrive=None)}
        enough = {slot: {slot: DONTCARE} for slot in without if self._finds(without[slot])}
        return enough or {"depart": {"depart": DONTCARE, "arrive": DONTCARE}}

    def _next_day(self, enquiry: Enquiry) -> date | None:
        def finds(day: int) -> bool:
            return self._finds(enquiry._replace(day=day, depart=None, arrive=None))

        if not any(map(self._planner.joins, enquiry.queries)):
            return None
        start, epoch = max(enquiry.day + 1, enquiry.today, self.first), self._index.epoch
        if finds(start):  # Usually so, and cheaper than working out every day.
            return date.fromordinal(start)
        possible = each_day(self._planner.possible_days(enquiry.queries[-1]), start + 1 - epoch)
        days = (epoch + day for day in islice(possible, _DAYS_TO_TRY))
        return next((date.fromordinal(day) for day in days if finds(day)), None)


def _is_tail(journey: Journey, day: int) -> bool:
    return journey.rides[0].day < day and journey.start < _DAWN


def _nearest(journeys: Sequence[Journey], enquiry: Enquiry) -> int:
    """The position of the journey that misses the windows by least."""

    def miss(window: Window | None, minute: int) -> int:
        if window is None or window.holds(minute):
            return 0
        return min(abs(minute - end) for end in window if end is not None)

    misses = [miss(enquiry.depart, j.start) + miss(enquiry.arrive, j.end) for j in journeys]
    return misses.index(min(misses)) if misses else 0
