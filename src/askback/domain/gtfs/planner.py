"""Find a day's journeys between stops: direct, or with one change."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple, TypeAlias
from zoneinfo import ZoneInfo

from askback.domain.gtfs.days import DAY_SECONDS, clock, service_start, shifted
from askback.domain.gtfs.index import Index, Pattern, Trip
from askback.domain.gtfs.network import Hop, Network, Query
from askback.domain.gtfs.stops import ChangeRule

MAX_WAIT = 6 * 3600
_LAYOVER = 20 * 60  # Nobody sits longer than this in a vehicle between its trips.
_LAST_STRETCH = 5 * 60
_DETOUR = 2 * 3600  # A change may take twice as long as the day's quickest journey, plus this.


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
    stays: bool = False  # Its two rides are in one vehicle.


_DEPARTS = itemgetter(0)


class Planner:
    """Days are ordinals. Results are cached, so that a follow-up costs no search."""

    def __init__(self, index: Index) -> None:
        self._index, self._network = index, Network(index)
        self._zones = [ZoneInfo(stop.timezone) for stop in index.stops]
        self.direct = lru_cache(maxsize=256)(self._direct)
        self.with_changes = lru_cache(maxsize=256)(self._with_changes)
        self.possible_days = lru_cache(maxsize=256)(self._possible_days)
        self._runs_around = lru_cache(maxsize=32)(self._find_runs)

    def joins(self, query: Query) -> bool:
        """Whether the lines allow a journey at all, whatever their days and times."""
        return bool(self._network.hops(query) or self._network.meetings(query))

    def _direct(self, query: Query, day: int) -> list[Journey]:
        """In order of departure. A trip that can be boarded at several stops has one for each."""
        hops = self._network.hops(query)
        rides = self._leaving(hops, day, self._runs_around(day, 1)) if hops else []
        if query.destination is None:
            rides = [ride for ride in rides if not self._has_arrived(ride)] or rides
        journeys = [self._journey(day, (ride,)) for ride in rides]
        if self._index.has_blocks:
            # Not those that ride out to the terminus and back past the origin.
            journeys += [
                each
                for each in self._through(query, day)
                if not any(r.departs >= each.departs and r.arrives <= each.arrives for r in rides)
            ]
        return _in_order(journeys)

    def _has_arrived(self, ride: Ride) -> bool:
        """A bus to Palm Cove that is in Palm Cove, with a stop or two to go, is no departure."""
        if ride.arrives - ride.departs > _LAST_STRETCH:
            return False
        sign = self._index.label(ride.trip.label).headsign
        return bool(sign) and self._index.stops[ride.pattern.stops[ride.board]].name.startswith(
            sign
        )

    def _through(self, query: Query, day: int) -> Iterator[Journey]:
        """Journeys in a vehicle that ends one trip and carries on as another."""
        early, late = self._runs_around(day, 1), self._runs_around(day, self._index.overhang + 2)
        for inward, onward, _ in self._network.meetings(query):
            starting = [hop for hop in onward if hop[1] == 0]
            ending = [hop for hop in inward if hop[2] == len(hop[0].stops) - 1]
            if not (firsts := self._leaving(ending, day, early) if starting else []):
                continue
            arrivals = [first.arrives for first in firsts]
            seconds = _rides(starting, late, min(arrivals), max(arrivals) + MAX_WAIT)
            for first in firsts:
                for second in _within_wait(first, seconds):
                    if self._stays(first, second):
                        yield self._journey(day, (first, second))._replace(stays=True)
                        break
                    if not self._index.links and second.departs - first.arrives > _LAYOVER:
                        break

    def _stays(self, first: Ride, second: Ride) -> bool:
        if second.board or first.alight < len(first.pattern.stops) - 1:
            return False
        one, other = self._index.label(first.trip.label), self._index.label(second.trip.label)
        is_next = one.block == other.block != "" and second.departs - first.arrives <= _LAYOVER
        return self._index.links.get((one.trip, other.trip), is_next)

    def _with_changes(self, query: Query, day: int) -> list[Journey]:
        """The direct journeys, and those with a change that no other journey betters."""
        direct = self.direct(query, day)
        meetings = self._network.meetings(query)
        if not meetings:
            return direct
        early, late = self._runs_around(day, 1), self._runs_around(day, self._index.overhang + 2)
        best: dict[int, tuple[int, int, Ride, Ride]] = {}  # By departure.
        for inward, onward, rules in meetings:
            firsts = self._leaving(inward, day, early)
            if not firsts:
                continue
            arrivals = [first.arrives for first in firsts]
            seconds = _rides(onward, late, min(arrivals), max(arrivals) + MAX_WAIT)
            for first in firsts if seconds else ():
                known = best.get(first.departs)
                if known and first.arrives > known[0]:
                    continue
                for second in _within_wait(first, seconds):
                    if known and second.departs > known[0]:
                        break
                    # Between equals, the longer wait is the safer change and the shorter way.
                    rank = second.arrives, first.arrives - second.departs
                    if (not known or rank < known[:2]) and self._connects(first, second, rules):
                        known = best[first.departs] = (*rank, first, second)
        if not best:
            return direct
        rivals = [(each.departs, each.arrives, 0) for each in direct]
        rivals += [(departs, found[0], 1) for departs, found in best.items()]
        limit = 2 * min((end - start for start, end, _ in rivals), default=0) + _DETOUR
        changing, soonest = [], float("inf")
        for departs, arrives, changes in sorted(
            rivals, key=lambda each: (-each[0], each[1], each[2])
        ):
            if changes and arrives < soonest and arrives - departs <= limit:
                changing.append(self._journey(day, best[departs][2:]))
            soonest = min(soonest, arrives)
        return _in_order(direct + changing)

    def _possible_days(self, query: Query) -> int:
        """A bitmap of the days with a journey, were the clocks never to change."""
        days = 0
        for ride in _any_day(self._network.hops(query)):
            days |= ride.day
        for inward, onward, rules in self._network.meetings(query):
            firsts = [first for first in _any_day(inward) if first.day & ~days]
            seconds = sorted(_any_day(onward), key=_DEPARTS) if firsts else []
            for first in firsts:
                for later in range((first.arrives + MAX_WAIT) // DAY_SECONDS + 1):
                    moved = first._replace(arrives=first.arrives - later * DAY_SECONDS)
                    for second in _within_wait(moved, seconds):
                        both = first.day & shifted(second.day, -later)
                        if both & ~days and (
                            self._connects(moved, second, rules)
                            or (self._index.has_blocks and self._stays(moved, second))
                        ):
                            days |= both
        return days

    def _find_runs(self, day: int, ahead: int) -> "Runs":
        """Looks up which trips of a pattern run from before `day` until `ahead` days after it."""
        index = self._index
        days = range(day - index.overhang - 1, day + ahead + 1)
        starts = [
            (1 << n, each, service_start(each, index.timezone)) for n, each in enumerate(days)
        ]
        shift, mask = days[0] - index.epoch, (1 << len(days)) - 1
        # Wide enough for a stop in any time zone.
        earliest = service_start(day, index.timezone) - index.spread
        latest = service_start(days[-1], index.timezone) + index.spread + MAX_WAIT * (ahead > 1)

        @lru_cache(maxsize=2048)
        def runs(pattern: int) -> Sequence[tuple[int, Trip, int]]:
            return [
                (start + trip.start, trip, each)
                for trip in index.pattern(pattern).trips
                if (bits := trip.days >> shift & mask)
                for bit, each, start in starts
                if bits & bit and earliest - trip.offsets[-1] <= start + trip.start
                if each <= day or start + trip.start <= latest
            ] or ()

        return runs

    def _leaving(self, hops: Iterable[Hop], day: int, runs: "Runs") -> list[Ride]:
        """The rides that leave on the date by the clock, or later on its own service."""
        rides = []
        for pattern, board, alight in hops:
            if running := runs(pattern.id):
                today = clock(day, self._zones[pattern.stops[board]])
                for start, trip, each in running:
                    departs = start + trip.offsets[2 * board + 1]
                    if today.start <= departs and (departs < today.end or each == day):
                        arrives = start + trip.offsets[2 * alight]
                        rides.append(Ride(departs, arrives, pattern, board, alight, trip, each))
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

    def _journey(self, day: int, rides: tuple[Ride, ...]) -> Journey:
        first, last = rides[0], rides[-1]
        start = clock(day, self._zones[first.pattern.stops[first.board]]).minute(first.departs)
        end = clock(day, self._zones[last.pattern.stops[last.alight]]).minute(last.arrives)
        return Journey(first.departs, last.arrives, start, end, rides)


# From a pattern's id to the start, trip and service day of each run.
Runs: TypeAlias = Callable[[int], Sequence[tuple[int, Trip, int]]]


def _rides(hops: Iterable[Hop], runs: Runs, earliest: int, latest: int) -> list[Ride]:
    """Those that leave between two instants, in order."""
    rides = [
        Ride(departs, start + trip.offsets[2 * alight], pattern, board, alight, trip, day)
        for pattern, board, alight in hops
        for start, trip, day in runs(pattern.id)
        if earliest <= (departs := start + trip.offsets[2 * board + 1]) <= latest
    ]
    return sorted(rides, key=_DEPARTS)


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
