"""Read a feed and write its index."""

import json
import re
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import astuple
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from askback.domain.gtfs import cells
from askback.domain.gtfs.days import DAY_SECONDS, each_day, read_calendars
from askback.domain.gtfs.fares import Fare, read_fares
from askback.domain.gtfs.feed import Feed
from askback.domain.gtfs.names import Namer
from askback.domain.gtfs.places import find_places
from askback.domain.gtfs.products import LegRule, read_tariff
from askback.domain.gtfs.stops import Stop, read_changes, read_links, read_stops
from askback.domain.gtfs.trips import Label, Patterns, Route, read_patterns, read_routes
from askback.errors import DataError

K = TypeVar("K", bound=Hashable)

_ROUTE_NUMBER = re.compile(r"[A-Za-z]{0,3}[ -]?\d{1,4}[A-Za-z]{0,2}|[A-Z]{1,2}")


class _Agency(NamedTuple):
    id: str
    name: str
    timezone: str
    language: str | None


def build_index(feed: Feed, target: Path, stamp: str, progress: Callable[[str], None]) -> None:
    """The index appears whole or not at all."""
    progress("Reading stops and calendars")
    agency = _read_agency(feed)
    stops = read_stops(feed, agency.timezone)
    routes = read_routes(feed, agency.id)
    epoch, calendars = read_calendars(feed)
    changes = read_changes(feed, stops, routes)
    links = read_links(feed)
    fares, warnings = read_fares(feed, routes, stops)
    tariff, leg_rules = read_tariff(feed, stops, routes)
    progress("Reading trips")
    rules = (rule for ends in changes.values() for each in ends.values() for rule in each)
    named_trips = {trip for rule in rules for trip in (rule.from_trip, rule.to_trip)}
    named_trips |= {trip for link in links for trip in link[:2]}
    patterns = read_patterns(feed, stops, routes, calendars, named_trips)
    if not patterns:
        raise DataError(f"{feed.path}: no trip runs on any day; check its calendar and stop times")
    progress("Writing the timetable's index")
    tables = _pattern_tables(patterns, len(stops))
    tables["changes"] = [list(changes[index].items()) for index in range(len(stops))]
    summary = _summary(feed, agency, stops, routes, patterns)
    summary |= {
        "stamp": stamp,
        "epoch": epoch,
        "fields": _fields(stops, routes, patterns, bool(fares or leg_rules)),
        "warnings": warnings,
        "tariff": tariff,
        "links": links,
        "has_blocks": bool(links) or any(label.block for label in tables["labels"]),
    }
    tables["summary"] = [summary]
    draft = target.with_name(f"{target.name}.{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            _write(draft, tables, fares, leg_rules)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except (OSError, sqlite3.Error) as error:
        problem = f"cannot write the timetable's index ({error}); check the folder and the disk"
        raise DataError(f"{target.parent}: {problem}") from error


def _write(
    path: Path,
    tables: Mapping[str, Sequence[Any]],
    fares: Sequence[Fare],
    leg_rules: Sequence[LegRule],
) -> None:
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("BEGIN")
        for name, records in tables.items():
            database.execute(f"CREATE TABLE {name} (id INTEGER PRIMARY KEY, record TEXT)")
            rows = enumerate(map(encode, records))
            database.executemany(f"INSERT INTO {name} VALUES (?, ?)", rows)
        for name, columns, prices in (
            ("fares", Fare._fields, fares),
            ("leg_rules", LegRule._fields, leg_rules),
        ):
            database.execute(f"CREATE TABLE {name} ({', '.join(columns)})")
            marks = ", ".join("?" * len(columns))
            database.executemany(f"INSERT INTO {name} VALUES ({marks})", prices)
            database.execute(f"CREATE INDEX {name}_between ON {name} (origin, destination)")


def _read_agency(feed: Feed) -> _Agency:
    feed.require("agency.txt")
    agencies: list[_Agency] = []
    with feed.table("agency.txt", "agency_name agency_timezone", "agency_id agency_lang") as rows:
        for name, zone, key, language in rows:
            agencies.append(_Agency(key, name, cells.zone(zone), language))
            if zone != agencies[0].timezone:
                raise ValueError(f"all agencies must share a time zone; use {agencies[0].timezone}")
        if not agencies:
            raise ValueError("there is no agency; add one")
    with feed.table("feed_info.txt", "", "feed_lang") as rows:
        languages = [language for (language,) in rows] + [each.language for each in agencies]
    codes = (re.split("[-_]", language.lower())[0] for language in languages if language)
    return agencies[0]._replace(language=next((code for code in codes if code != "mul"), None))


def _number(numbers: dict[K, int], key: K) -> int:
    return numbers.setdefault(key, len(numbers))


def _pattern_tables(patterns: Patterns, stop_count: int) -> dict[str, Sequence[Any]]:
    calendars: dict[int, int] = {}
    labels: dict[Label, int] = {}
    calls: list[list[int]] = [[] for _ in range(stop_count)]
    records = []
    for index, (shape, timings) in enumerate(patterns.items()):
        offsets: dict[tuple[int, ...], int] = {}
        trips = [
            (t.start, _number(offsets, t.offsets), _number(labels, t.label), _number(calendars, on))
            for t, on in timings.items()
        ]
        records.append((*shape, list(offsets), trips))
        for stop in set(shape.stops):
            calls[stop].append(index)
    return {
        "patterns": records,
        "calls": calls,
        "labels": list(labels),
        "calendars": [[f"{days:x}" for days in calendars]],
    }


def _summary(
    feed: Feed,
    agency: _Agency,
    stops: Sequence[Stop],
    routes: Mapping[str, Route],
    patterns: Patterns,
) -> dict[str, Any]:
    """What is loaded on opening. Weights are departures on an average day of service."""
    days = reduce(or_, (on for timings in patterns.values() for on in timings.values()))
    departures: dict[int, float] = defaultdict(float)
    by_route: dict[str, float] = defaultdict(float)
    hours, uses, latest, day_count = [0.0] * 24, [], 0, days.bit_count()
    for shape, timings in patterns.items():
        use = 0.0
        for timing, on in timings.items():
            share = on.bit_count() / day_count
            use += share
            latest = max(latest, timing.start + timing.offsets[-1])
            for position in shape.boards:
                hours[(timing.start + timing.offsets[2 * position + 1]) // 3600 % 24] += share
        for position in shape.boards:
            departures[shape.stops[position]] += use
        for position in shape.alights:
            departures.setdefault(shape.stops[position], 0.0)
        by_route[shape.route] += use
        uses.append(round(use * len(shape.boards), 6))

    vehicle = _prevailing((routes[key].vehicle, use) for key, use in by_route.items()) or "service"
    local = _prevailing((_is_numbered(routes[key]), use) for key, use in by_route.items())
    numbers: dict[str, float] = defaultdict(float)
    for key, use in by_route.items():
        if local and routes[key].name:
            numbers[routes[key].name] += use
    served = {stops[index].name for index in departures}
    namer = Namer(served, agency.name, bool(local), agency.language)
    ends = _headsign_ends(patterns)
    entries, places = find_places(feed, stops, departures, namer, ends if local else {})
    spoken = {sign: namer.tidy(sign) for sign in ends}
    spoken |= {r.name: namer.spell_out(r.name) for r in routes.values() if not _is_numbered(r)}
    return {
        "name": agency.name,
        "timezone": agency.timezone,
        "language": agency.language,
        "vehicle": vehicle,
        "first": next(each_day(days)),
        "last": days.bit_length() - 1,
        "overhang": latest // DAY_SECONDS,
        "busy_hours": [hour / sum(hours) for hour in hours],
        "uses": uses,
        "stops": [(s.name, s.timezone, s.fare_zone, s.platform, s.step_free) for s in stops],
        "routes": list(routes.values()),
        "numbers": sorted(numbers.items()),
        "entries": [astuple(entry) for entry in entries],
        "places": places,
        "spoken": {text: said for text, said in spoken.items() if said != text},
    }


def _headsign_ends(patterns: Patterns) -> dict[str, set[int]]:
    """Each headsign, and the stops at which the trips that show it last end."""
    ends: dict[str, set[int]] = {}
    for shape, timings in patterns.items():
        for label in dict.fromkeys(timing.label for timing in timings):
            for sign in filter(None, (label.headsign, *label.signs)):
                ends.setdefault(sign, set())
            shown = label.signs[shape.boards[-1]] if label.signs else ""
            if last := shown or label.headsign:
                ends[last].add(shape.stops[shape.alights[-1]])
    return ends


def _is_numbered(route: Route) -> bool:
    return route.vehicle in ("bus", "tram", "metro") and bool(_ROUTE_NUMBER.fullmatch(route.name))


def _prevailing(weighted: Iterable[tuple[K, float]]) -> K | None:
    """The value with two thirds of the weight, if any has."""
    totals: dict[K, float] = defaultdict(float)
    for key, weight in weighted:
        totals[key] += weight
    key = max(totals, key=totals.__getitem__)
    return key if 3 * totals[key] >= 2 * sum(totals.values()) else None


def _fields(
    stops: Sequence[Stop], routes: Mapping[str, Route], patterns: Patterns, is_priced: bool
) -> list[str]:
    labels = {timing.label for timings in patterns.values() for timing in timings}
    has = {
        "price": is_priced,
        "route": any(routes[shape.route].name for shape in patterns),
        "number": any(label.number for label in labels),
        "headsign": any(label.headsign or label.signs for label in labels),
        "platform": any(stop.platform for stop in stops),
        "services": any(label.services for label in labels),
    }
    return ["departs", "arrives", "duration", "changes", *(name for name in has if has[name])]
