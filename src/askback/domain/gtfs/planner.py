"""Find a day's journeys between stops: direct, or with one change."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

from askback.domain.gtfs.days import DAY_SECONDS, clock, service_start, shifted
from askback.domain.gtfs.index import Index, Pattern, Trip
from askback.domain.gtfs.stops import ChangeRule

MAX_WAIT = 6 * 3600
_DETOUR = 2 * 3600  # A change may take twice as long as the day's quickest journey, plus this.

Stops: TypeAlias = tuple[int, ...]
Hop: TypeAlias = tuple[Pattern, int, int]  # From one position of a pattern to a later one.


class Ride(NamedTuple):
    departs: int  # Instants, in seconds.
    arrives: int
    pattern: Pattern
    board: int
    alight: int
    trip: Trip
    day: int  # The ordinal of its service day.


class Journey(NamedTuple):
    departs: int
    arrives: int
    start: int  # Minutes after the date's midnight, on the clock at the origin,
    end: int  # and at the destination.
    rides: tuple[Ride, ...]


class Query(NamedTuple):
    origin: Stops
    destination: Stops | None  # None is wherever each trip ends.
    route: str | None


_DEPARTS = itemgetter(0)


class Planner:
    """Days are ordinals. Results are cached, so that a follow-up costs no search."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.direct = lru_cache(maxsize=256)(self._direct)
        self.with_changes = lru_cache(maxsize=256)(self._with_changes)
        self.possible_days = lru_cache(maxsize=256)(self._possible_days)
        self._hops = lru_cache(maxsize=64)(self._find_hops)
        self._meetings = lru_cache(maxsize=16)(self._find_meetings)

    def zone(self, stop: int) -> ZoneInfo:
        return ZoneInfo(self._index.stops[stop].timezone)

    def _direct(self, query: Query, day: int) -> list[Journey]:
        """In order of departure. A trip that can be boarded at several stops has one for each."""
        rides = self._leaving(self._hops(query), day, self._runs_around(day, 1))
        return _in_order(self._journey(day, ride) for ride in rides)

    def _with_changes(self, query: Query, day: int) -> list[Journey]:
        """The direct journeys, and those with a change that no other journey betters."""
        direct = self.direct(query, day)
        meetings = self._meetings(query)
        if not meetings:
            return direct
        early, late = self._runs_around(day, 1), self._runs_around(day, self._index.overhang + 2)
        best: dict[int, tuple[int, int, Ride, Ride]] = {}  # By departure.
        for inward, onward, rules in meetings:
            firsts = self._leaving(inward, day, early)
            if not firsts:
                continue
            seconds = sorted(_rides(onward, late), key=_DEPARTS)
            for first in firsts:
                for second in _within_wait(first, seconds):
                    known = best.get(first.departs)
                    if known and second.departs > known[0]:
                        break
                    # Between equals, the longer wait is the safer change and the shorter way.
                    rank = second.arrives, first.arrives - second.departs
                    if (not known or rank < known[:2]) and self._connects(first, second, rules):
                        best[first.departs] = (*rank, first, second)
        rivals = [(each.departs, each.arrives, 0) for each in direct]
        rivals += [(departs, found[0], 1) for departs, found in best.items()]
        limit = 2 * min((end - start for start, end, _ in rivals), default=0) + _DETOUR
        changing, soonest = [], float("inf")
        for departs, arrives, changes in sorted(rivals, key=lambda each: (-each[0], each[1:])):
            if changes and arrives < soonest and arrives - departs <= limit:
                changing.append(self._journey(day, *best[departs][2:]))
            soonest = min(soonest, arrives)
        return _in_order(direct + changing)

    def _possible_days(self, query: Query) -> int:
        """A bitmap of the days with a journey, were the clocks never to change."""
        days = 0
        for ride in _any_day(self._hops(query)):
            days |= ride.day
        for inward, onward, rules in self._meetings(query):
            firsts = [first for first in _any_day(inward) if first.day & ~days]
            seconds = sorted(_any_day(onward), key=_DEPARTS) if firsts else []
            for first in firsts:
                for later in range((first.arrives + MAX_WAIT) // DAY_SECONDS + 1):
                    moved = first._replace(arrives=first.arrives - later * DAY_SECONDS)
                    for second in _within_wait(moved, seconds):
                        both = first.day & shifted(second.day, -later)
                        if both & ~days and self._connects(moved, second, rules):
                            days |= both
        return days

    def _find_hops(self, query: Query) -> list[Hop]:
        origin, destination = set(query.origin), set(query.destination or ())
        ending = {key for stop in destination for key in self._index.calls(stop)}
        hops = []
        for pattern in self._index.patterns_at(query.origin):
            wanted = pattern.id in ending or query.destination is None
            if not wanted or query.route not in (None, pattern.route.name):
                continue
            stops = pattern.stops
            exits = [at for at in pattern.alights if stops[at] in destination]
            ends = exits if destination else pattern.alights[-1:]
            entries = [at for at in pattern.boards if stops[at] in origin]
            for board in entries:
                alight = next((at for at in ends if at > board), None)
                if alight is None:
                    continue
                # Nobody rides round a loop that brings them back to where they got on.
                loops = any(board < at < alight and stops[at] == stops[board] for at in entries)
                if not (loops and destination):
                    hops.append((pattern, board, alight))
        return hops

    def _find_meetings(self, query: Query) -> list[tuple[list[Hop], list[Hop], list[ChangeRule]]]:
        """For each way to change: the hops that lead to it, those that go on, and its rules."""
        if query.destination is None or query.route is not None:
            return []
        index, ends = self._index, {*query.origin, *query.destination}
        inward: dict[int, list[Hop]] = defaultdict(list)
        onward: dict[int, list[Hop]] = defaultdict(list)
        for pattern in index.patterns_at(query.origin):
            stops = pattern.stops
            for board in pattern.boards:
                if stops[board] in query.origin:
                    for alight in pattern.alights:
                        if alight > board:
                            inward[stops[alight]].append((pattern, board, alight))
        for pattern in index.patterns_at(query.destination):
            stops = pattern.stops
            for alight in pattern.alights:
                if stops[alight] in query.destination:
                    for board in pattern.boards:
                        if board < alight:
                            onward[stops[board]].append((pattern, board, alight))
        return [
            (hops, onward[other], rules)
            for stop, hops in inward.items()
            if stop not in ends
            for other, rules in index.changes(stop).items()
            if other in onward and other not in ends
        ]

    def _runs_around(self, day: int, ahead: int) -> "Runs":
        """Looks up which trips of a pattern run from before `day` until `ahead` days after it."""
        index = self._index
        days = range(day - index.overhang - 1, day + ahead + 1)
        starts = [
            (1 << n, each, service_start(each, index.timezone)) for n, each in enumerate(days)
        ]
        shift, mask = days[0] - index.epoch, (1 << len(days)) - 1
        known: dict[int, list[tuple[int, Trip, int]]] = {}
        # Wide enough for a stop in any time zone.
        earliest = service_start(day, index.timezone) - index.spread
        latest = service_start(days[-1], index.timezone) + index.spread + MAX_WAIT * (ahead > 1)

        def runs(pattern: Pattern) -> list[tuple[int, Trip, int]]:
            found = known.get(pattern.id)
            if found is None:
                found = known[pattern.id] = [
                    (start + trip.start, trip, each)
                    for trip in pattern.trips
                    if (bits := trip.days >> shift & mask)
                    for bit, each, start in starts
                    if bits & bit and earliest - trip.offsets[-1] <= start + trip.start
                    if each <= day or start + trip.start <= latest
                ]
            return found

        return runs

    def _leaving(self, hops: Iterable[Hop], day: int, runs: "Runs") -> list[Ride]:
        """The rides that leave on the date by the clock, or later on its own service."""
        rides = []
        for ride in _rides(hops, runs):
            today = clock(day, self.zone(ride.pattern.stops[ride.board]))
            if today.start <= ride.departs and (ride.departs < today.end or ride.day == day):
                rides.append(ride)
        return rides

    def _connects(self, first: Ride, second: Ride, rules: Sequence[ChangeRule]) -> bool:
        label = self._index.label
        for rule in rules:
            if (
                rule.from_route in ("", first.pattern.route.id)
                and rule.to_route in ("", second.pattern.route.id)
                and (not rule.from_trip or rule.from_trip == label(first.trip.label).trip)
                and (not rule.to_trip or rule.to_trip == label(second.trip.label).trip)
            ):
                return rule.seconds is not None and second.departs - first.arrives >= rule.seconds
        return False

    def _journey(self, day: int, *rides: Ride) -> Journey:
        first, last = rides[0], rides[-1]
        start = clock(day, self.zone(first.pattern.stops[first.board])).minute(first.departs)
        end = clock(day, self.zone(last.pattern.stops[last.alight])).minute(last.arrives)
        return Journey(first.departs, last.arrives, start, end, rides)


Runs: TypeAlias = Callable[[Pattern], list[tuple[int, Trip, int]]]  # Start, trip, service day.


def _rides(hops: Iterable[Hop], runs: Runs) -> list[Ride]:
    return [
        Ride(start + trip.offsets[2 * a + 1], start + trip.offsets[2 * b], pattern, a, b, trip, day)
        for pattern, a, b in hops
        for start, trip, day in runs(pattern)
    ]


def _any_day(hops: Iterable[Hop]) -> Iterator[Ride]:
    """Rides timed from the midnight before they leave; `day` is the bitmap of those dates."""
    for pattern, board, alight in hops:
        for trip in pattern.trips:
            leaves = trip.offsets[2 * board + 1]
            late, departs = divmod(trip.start + leaves, DAY_SECONDS)
            arrives = departs + trip.offsets[2 * alight] - leaves
            yield Ride(departs, arrives, pattern, board, alight, trip, trip.days << late)


def _within_wait(first: Ride, seconds: list[Ride]) -> list[Ride]:
    start = bisect_left(seconds, first.arrives, key=_DEPARTS)
    return seconds[start : bisect_left(seconds, first.arrives + MAX_WAIT + 1, start, key=_DEPARTS)]


def _in_order(journeys: Iterable[Journey]) -> list[Journey]:
    return sorted(journeys, key=lambda each: (each.departs // 60, each.arrives, each.departs))
