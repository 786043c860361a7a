from datetime import datetime

import pytest

from askback.errors import DataError

NOW = datetime(2027, 3, 10, 8)
ONWARD = ("A 09:00, X 09:30", "X 09:32, B 10:00")


def best(timetable, **slots):
    found = timetable.search({"origin": "A", "destination": "B"} | slots, NOW)
    return None if found.gap else found.rows[found.best]


def blocks(*names):
    rows = (f"t{n},r,all,{name}" for n, name in enumerate(names))
    return ["trip_id,route_id,service_id,block_id", *rows]


def test_arriving_in_the_morning_may_mean_leaving_the_night_before(make):
    timetable = make("A 22:00, B 31:00", "A 08:00, B 15:00")
    row = best(timetable, date="2027-03-12", arrive="..09:00")
    assert (row["date"], row["arrival_date"], row["arrives"]) == (
        "2027-03-11",
        "2027-03-12",
        "07:00",
    )
    assert best(timetable, date="2027-03-12", arrive="..16:00")["departs"] == "08:00"
    assert best(timetable, date="2027-03-12", arrive="..06:00") is None
    assert best(timetable, arrive="..09:00") is None  # Last night's has left.


@pytest.mark.parametrize(
    ("names", "kind", "stays"),
    [
        ("bb", None, True),
        ("bc", None, False),
        ("  ", None, False),
        ("  ", 4, True),
        ("bb", 5, False),
    ],
)
def test_staying_on_board_is_direct(make, names, kind, stays):
    links = kind and ["from_trip_id,to_trip_id,transfer_type", f"t0,t1,{kind}"]
    fares = ["fare_id,price,currency_type,transfers", "f,2,EUR,0"]
    timetable = make(
        *ONWARD,
        "A 11:00, B 12:00",
        trips=blocks(*names, ""),
        transfers=links,
        fare_attributes=fares,
    )
    row = best(timetable)
    assert (row["departs"], row["changes"], row["price"]) == ("09:00" if stays else "11:00", 0, 2)
    assert row.get("stays_at") == ("X" if stays else None)


def test_nobody_rides_to_the_terminus_and_back_or_sits_out_a_long_layover(make):
    back = make("A 09:00, X 09:10", "X 09:12, A 09:22, B 09:30", trips=blocks("b", "b"))
    assert best(back)["departs"] == "09:22"
    assert (
        best(make("A 09:00, X 09:30", "X 11:00, B 12:00", trips=blocks("b", "b")))["changes"] == 1
    )


def test_a_bus_that_has_reached_its_headsign_is_no_departure(make):
    trips = ["trip_id,route_id,service_id,trip_headsign", "t0,r,all,A", "t1,r,all,B"]
    timetable = make("B 08:30, A 09:00, X 09:02", "X 09:10, A 09:12, B 09:42", trips=trips)
    assert best(timetable, destination="dontcare")["departs"] == "09:12"


def test_a_mistyped_zone_is_named(make):
    timetable = make(
        "A 09:00, B 09:30",
        fare_attributes=["fare_id,price,currency_type", "f,2,EUR"],
        fare_rules=["fare_id,origin_id,destination_id", "f,A,Bee"],
    )
    rule, stop = timetable.warnings
    assert "fare_rules.txt:2: no stop has the zone 'Bee'" in rule
    assert "the zone 'B' of B" in stop


LEGS = "fare_product_id,network_id,from_area_id,to_area_id"
V2 = {
    "routes": ["route_id,route_type,network_id", "r,2,rail", "x,2,fast"],
    "areas": ["area_id", "in", "out"],
    "stop_areas": ["area_id,stop_id", "in,A", "in,X", "out,B"],
    "rider_categories": ["rider_category_id,is_default_fare_category", "adult,1", "child,0"],
    "fare_media": ["fare_media_id,fare_media_type", "cash,0", "card,2"],
    "fare_products": [
        "fare_product_id,amount,currency,rider_category_id,fare_media_id",
        *("short,2,EUR,adult,cash", "short,1.5,EUR,adult,card", "short,1,EUR,child,cash"),
        *("long,5,EUR,,", "junior,1,EUR,child,"),
    ],
}


@pytest.mark.parametrize(
    ("rules", "destination", "price"),
    [
        ([LEGS, "short,,,", "junior,,,"], "X", 2),
        ([LEGS, "short,,,", "long,,,"], "X", None),
        ([LEGS, "short,fast,,", "long,,,"], "X", 5),
        ([LEGS, "short,rail,,", "long,,,"], "X", 2),
        ([LEGS, "short,,in,in", "long,,in,out"], "B", 7),
        ([LEGS, "long,,in,out", "short,,,"], "X", None),  # "in" is named, so it is not "the rest".
        ([f"{LEGS},rule_priority", "long,,in,out,1", "short,,,,"], "B", 7),
        ([f"{LEGS},from_timeframe_group_id", "short,,,,peak"], "X", None),
    ],
)
def test_fares_v2(make, rules, destination, price):
    timetable = make("A 09:00, X 09:30", "X 09:40, B 10:00", fare_leg_rules=rules, **V2)
    assert best(timetable, destination=destination).get("price") == price


def test_a_change_has_no_v2_price_if_transfer_rules_may_apply(make):
    transfers = ["fare_transfer_type", "0"]
    files = V2 | {"fare_leg_rules": [LEGS, "long,,,"], "fare_transfer_rules": transfers}
    assert "price" not in best(make("A 09:00, X 09:30", "X 09:40, B 10:00", **files))


def test_a_mistyped_area_is_refused(make):
    with pytest.raises(DataError, match=r"fare_leg_rules.txt:2: area 'inn'"):
        make(*ONWARD, fare_leg_rules=[LEGS, "long,,inn,"], **V2)
