"""Generated feeds, read by the brute-force oracle and by an independent library."""

import random
from datetime import date, datetime, timedelta

import partridge
import pytest

from askback.domain.gtfs import open_timetable
from askback.domain.source import Gap
from benchmarks.feed_oracle import WEEKDAYS, FeedOracle


def random_feed(write_feed, seed):
    pick = random.Random(seed)
    zones = ["", "", "", "Europe/Lisbon", "America/New_York"] if seed % 3 == 0 else [""]
    stops = ["stop_id,stop_name,stop_lat,stop_lon,parent_station,stop_timezone"]
    ids = []
    for n, name in enumerate("ABCDEFGH"):
        zone, parent = pick.choice(zones), pick.choice(["", name])
        stops.append(f"{name},{name},{40 + n},1,,{zone}")
        for side in (1, 2):
            ids.append(f"{name}{side}")
            stops.append(f"{ids[-1]},{name},{40 + n + pick.choice([0, 0, 0.1])},1,{parent},{zone}")
    timings = []
    for _ in range(30):
        minute, calls, length = pick.randrange(0, 27 * 60, 5), [], pick.randint(2, 5)
        for n in range(length):
            timed = n in (0, length - 1) or pick.random() < 0.9
            clock = f"{minute // 60}:{minute % 60:02}" if timed else "-"
            calls.append(f"{pick.choice(ids)} {clock} {' '.join(pick.choices('0000012', k=2))}")
            minute += pick.choice([5, 20, 45, 90, 700])
        timings.append(",".join(calls))

    def day():
        return f"{date(2027, 3, 20) + timedelta(pick.randrange(16)):%Y%m%d}"

    return write_feed(
        *timings,
        stops=stops,
        trips=["trip_id,route_id,service_id"]
        + [f"t{n},{pick.choice('rx')},{pick.choice('abc')}" for n in range(30)],
        calendar=[f"service_id,{','.join(WEEKDAYS)},start_date,end_date"]
        + [f"{s},{','.join(pick.choices('011', k=7))},20270322,20271102" for s in "abc"],
        calendar_dates=["service_id,date,exception_type"]
        + [f"{s},{day()},{pick.randint(1, 2)}" for s in "abc"],
        frequencies=["trip_id,start_time,end_time,headway_secs", "t0,20:00:00,26:00:00,3600"],
        transfers=["from_stop_id,to_stop_id,transfer_type,min_transfer_time,to_route_id"]
        + [f"{s},{pick.choice([s, *ids])},{pick.randint(0, 3)},1800," for s in pick.sample(ids, 4)]
        + [f"{s},{s},{pick.randint(1, 3)},60,x" for s in pick.sample(ids, 4)],
    )


@pytest.mark.parametrize("seed", range(12))
def test_random_enquiries_match_brute_force(write_feed, tmp_path, seed):
    feed = random_feed(write_feed, seed)
    timetable, oracle = open_timetable(feed, tmp_path / "index"), FeedOracle(feed)
    around_clock_change = date(2027, 10, 28) if seed % 2 else date(2027, 3, 24)
    for enquiry in oracle.random_enquiries(60, seed, around_clock_change, 7):
        found = timetable.search(enquiry.constraints(), enquiry.now)
        expected = oracle.first_journey(*enquiry)
        if expected is None and not found.gap:
            # Only a journey that leaves the day before can be in time.
            row, eve = found.rows[found.best], enquiry.day - timedelta(1)
            assert (enquiry.depart, row["date"]) == (None, eve.isoformat()), enquiry
            hours, minutes = enquiry.arrive.removeprefix("..").split(":")
            window = f"24:00..{int(hours) + 24}:{minutes}"
            earlier = oracle.first_journey(
                *enquiry[:2], eve, f"{row['departs']}..", window, enquiry.now
            )
            assert earlier["changes"] == row["changes"], enquiry
        elif expected is None:
            assert found.gap, enquiry
        else:
            assert not found.gap and expected.items() <= found.rows[found.best].items(), enquiry
        for relaxed in found.relaxations.values():
            assert timetable.search(enquiry.constraints() | relaxed, enquiry.now).gap is None
        if found.gap in (Gap.NO_SERVICE, Gap.NOT_CONNECTED) and enquiry.day.month == 3:
            days = (enquiry.day + timedelta(n) for n in range(1, 9))
            runs = (
                d for d in days if oracle.first_journey(*enquiry[:2], d, None, None, enquiry.now)
            )
            if following := next(runs, None):
                assert found.relaxations["date"]["date"] == following.isoformat(), enquiry


def test_direct_journeys_match_partridge(write_feed, tmp_path):
    pick = random.Random(0)
    timings = [
        ",".join(f"{stop} {hour + n}:15" for n, stop in enumerate(pick.sample("ABCD", 3)))
        for hour in pick.choices(range(5, 20), k=40)
    ]
    feed = write_feed(
        *timings,
        trips=["trip_id,route_id,service_id"]
        + [f"t{n},r,{pick.choice(['all', 'fri'])}" for n in range(40)],
        calendar_dates=["service_id,date,exception_type", "all,20270312,2", "fri,20270313,1"],
    )
    timetable = open_timetable(feed, tmp_path / "index")
    services = partridge.read_service_ids_by_date(str(feed))
    assert timetable.covers == (str(min(services)), str(max(services)))
    for day in (date(2027, 3, number) for number in (11, 12, 13, 19)):
        view = {"trips.txt": {"service_id": services[day]}}
        calls = partridge.load_feed(str(feed), view).stop_times
        rides = calls.merge(calls, on="trip_id").query("stop_sequence_x < stop_sequence_y")
        for (origin, destination), group in rides.groupby(["stop_id_x", "stop_id_y"]):
            times = sorted(set(zip(group.departure_time_x, group.arrival_time_y, strict=True)))
            slots = {"origin": origin, "destination": destination, "date": str(day)}
            rows = timetable.search(slots, datetime(2027, 3, 1)).rows
            assert [(seconds(row["departs"]), seconds(row["arrives"])) for row in rows] == times


def seconds(clock):
    return int(clock[:2]) * 3600 + int(clock[3:]) * 60
