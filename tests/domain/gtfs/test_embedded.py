from datetime import datetime
from itertools import permutations
from pathlib import Path

import pytest

import askback
from askback.domain.gtfs import open_timetable

NOW = datetime(2090, 5, 3, 9)


@pytest.fixture(scope="module")
def timetable(tmp_path_factory):
    feed = Path(askback.__file__).parent / "embedded" / "timetable"
    return open_timetable(feed, tmp_path_factory.mktemp("index"))


def test_every_pair_has_several_priced_journeys(timetable):
    places = [entry.value for entry in timetable.entries("origin")]
    assert {"Madrid", "Madrid-Atocha", "Palencia", "Valencia"} <= set(places)
    for origin, destination in permutations(places, 2):
        if origin not in destination and destination not in origin:
            rows = timetable.search({"origin": origin, "destination": destination}, NOW).rows
            assert len(rows) >= 2, (origin, destination)
            assert all(row["price"] > 0 and row["currency"] == "EUR" for row in rows)


def test_the_night_train(timetable):
    slots = {"origin": "Madrid", "destination": "Barcelona", "depart": "22:00.."}
    found = timetable.search(slots, NOW)
    row = found.rows[found.best]
    assert (row["route"], row["arrival_date"]) == ("Luna", "2090-05-04")
    assert row["services"] == ["bikes", "power", "restaurant", "sleeper", "wheelchair"]


def test_samples_are_seeded_and_direct(timetable):
    goals = timetable.sample(50, seed=1)
    assert len(goals) == 50 and goals == timetable.sample(50, seed=1) != timetable.sample(
        50, seed=2
    )
    assert all(timetable.search(goal, NOW).rows[0]["changes"] == 0 for goal in goals)
