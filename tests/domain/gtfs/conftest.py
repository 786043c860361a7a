import itertools

import pytest

from askback.domain.gtfs import open_timetable

WEEK = "monday,tuesday,wednesday,thursday,friday,saturday,sunday"


@pytest.fixture
def write_feed(tmp_path):
    """Makes a feed from trips such as "A 09:00, B 09:30". A keyword replaces a whole file.

    A call may go on with its pickup and drop-off types; "-" is a missing time.
    """
    numbers = itertools.count()

    def write(*timings, **files):
        calls = [
            (f"t{trip}", order, *call.split(), "", "")
            for trip, timing in enumerate(timings)
            for order, call in enumerate(timing.split(","))
        ]
        stop_times = [
            f"{trip},{order},{stop},{time},{time},{on},{off}"
            for trip, order, stop, clock, on, off, *_ in calls
            for time in ["" if clock == "-" else f"{clock}:00"]
        ]
        names = dict.fromkeys(call[2] for call in calls)
        defaults = {
            "agency": ["agency_name,agency_timezone,agency_lang", "Acme,Europe/Madrid,ES"],
            "calendar": [
                f"service_id,{WEEK},start_date,end_date",
                "all,1,1,1,1,1,1,1,20270101,20271231",
                "fri,0,0,0,0,1,0,0,20270101,20271231",
            ],
            "routes": ["route_id,route_short_name,route_type", "r,Local,2", "x,Express,2"],
            "stops": ["stop_id,stop_name,zone_id", *(f"{n},{n},{n}" for n in names)],
            "trips": ["trip_id,route_id,service_id", *(f"t{n},r,all" for n in range(len(timings)))],
            "stop_times": [
                "trip_id,stop_sequence,stop_id,arrival_time,departure_time,"
                "pickup_type,drop_off_type",
                *stop_times,
            ],
        }
        folder = tmp_path / f"feed{next(numbers)}"
        folder.mkdir()
        for name, lines in (defaults | files).items():
            if lines is not None:
                (folder / f"{name}.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return folder

    return write


@pytest.fixture
def make(write_feed):
    def make(*timings, **files):
        feed = write_feed(*timings, **files)
        return open_timetable(feed, feed.with_suffix(".index"))

    return make
