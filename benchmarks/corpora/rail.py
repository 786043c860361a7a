"""Make a timetable agent, with booking, from a corpus's own list of journeys."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from askback import Agent

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_DOMAIN = """\
tasks:
  enquire:
    timetable: feed
  book:
    function: booking.py:book
    after: enquire
    ask: [passengers{extra_slot}]
    words: [book, reserve, buy tickets, buy a ticket, purchase, make a booking, make a reservation]
slots:
  passengers:
    type: number
    min: 1
    max: 9
    words: [passengers, people, person, tickets, ticket, seats, seat, adults, adult, travelers]
{extra}  origin:
    aliases: {aliases}
"""
_EXTRAS = """\
  class:
    values: {}
    words: [class, fare class, fare type]
  protection:
    values: [yes, no]
    default: "no"
    words: [trip protection, protection, insurance, travel insurance]
"""


class Journey(NamedTuple):
    origin: str
    destination: str
    departs: int  # Minutes after midnight.
    arrives: int
    weekday: str | None = None  # None is every day.


def minutes(clock: str) -> int:
    hours, _, rest = clock.partition(":")
    return int(hours) * 60 + int(rest)


def rail_agent(
    folder: Path,
    journeys: Iterable[Journey],
    aliases: Mapping[str, Sequence[str]],
    classes: Sequence[str] = (),
    route_type: int = 2,
) -> Agent:
    trips = sorted(set(journeys), key=str)
    places = sorted({place for trip in trips for place in trip[:2]})
    days = {"daily": [1] * 7} | {day: [int(day == d) for d in WEEKDAYS] for day in WEEKDAYS}
    files = {
        "agency": [("agency_name", "agency_url", "agency_timezone"), ("Rail", "", "Etc/UTC")],
        "routes": [("route_id", "route_long_name", "route_type"), ("R", "Main line", route_type)],
        "calendar": [
            ("service_id", *WEEKDAYS, "start_date", "end_date"),
            *((name, *runs, 20190101, 20191231) for name, runs in days.items()),
        ],
        # A degree apart, so that no two are one town.
        "stops": [
            ("stop_id", "stop_name", "stop_lat", "stop_lon"),
            *((place, place, at, 0) for at, place in enumerate(places)),
        ],
        "trips": [
            ("trip_id", "route_id", "service_id"),
            *((at, "R", trip.weekday or "daily") for at, trip in enumerate(trips)),
        ],
        "stop_times": [
            ("trip_id", "stop_id", "stop_sequence", "arrival_time", "departure_time"),
            *(
                (at, trip[end], end, *[f"{trip[2 + end] // 60}:{trip[2 + end] % 60:02}:00"] * 2)
                for at, trip in enumerate(trips)
                for end in (0, 1)
            ),
        ],
    }
    (folder / "feed").mkdir(parents=True, exist_ok=True)
    for name, rows in files.items():
        with (folder / "feed" / f"{name}.txt").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    (folder / "booking.py").write_text("def book(effect):\n    return None\n")
    domain = _DOMAIN.format(
        extra_slot=", class, protection" if classes else "",
        extra=_EXTRAS.format(json.dumps(classes)) if classes else "",
        aliases=json.dumps({place: names for place, names in aliases.items() if place in places}),
    )
    (folder / "agent.yaml").write_text(domain)
    return Agent.load(folder)
