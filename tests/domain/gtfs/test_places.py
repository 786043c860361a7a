from datetime import datetime

import pytest

from askback.domain.gtfs.names import Namer

NOW = datetime(2027, 3, 10, 8)
BUSES = ["route_id,route_short_name,route_type", "r,110,3"]


@pytest.fixture
def line(make):
    """One trip that calls every ten minutes at each name, at the latitude given for it."""

    def line(latitudes, *more, **files):
        stops = [f"s{n},{name},{lat},1" for n, (name, lat) in enumerate(latitudes.items())]
        trip = ",".join(f"s{n} {9 + n // 6}:{n % 6}0" for n in range(len(stops)))
        return make(trip, *more, stops=["stop_id,stop_name,stop_lat,stop_lon", *stops], **files)

    return line


def spoken(timetable):
    return {entry.value: entry.say("en") for entry in timetable.entries("origin")}


def test_towns_need_a_shared_name_and_nearness(line):
    names = {
        "Valencia-Nord": 39, "Valencia Sorolla": 39.01, "Valencia de Alcantara": 45,
        "San Juan": 41, "San Pedro": 41.01, "Medina del Campo": 42, "Medina Sidonia": 43,
        "La Riba": 44, "La Selva": 44.01, "Burgos-Rosa de Lima": 46,
    }  # fmt: skip
    timetable = line(names)
    assert set(spoken(timetable)) - set(names) == {"Valencia"}
    assert timetable.entries("origin") is timetable.entries("destination")
    for depart, stop in (("09:00..", "Valencia-Nord"), ("09:05..", "Valencia Sorolla")):
        slots = {"origin": "Valencia", "destination": "La Riba", "depart": depart}
        assert [row["origin"] for row in timetable.search(slots, NOW).rows] == [stop]
    slots = {"origin": "Valencia", "destination": "La Riba", "depart": "09:15.."}
    assert timetable.search(slots, NOW).gap
    assert timetable.search({"origin": "Valencia", "destination": "Valencia Sorolla"}, NOW).matching


def test_a_stop_named_as_its_town_comes_first(line):
    timetable = line({"Cuenca Zobel": 40, "Cuenca": 40.02, "Utiel": 41}, "s0 12:00, s2 13:00")
    for depart, stop in (("08:00..", "Cuenca"), ("10:00..", "Cuenca Zobel")):
        found = timetable.search(
            {"origin": "Cuenca", "destination": "Utiel", "depart": depart}, NOW
        )
        assert found.rows[found.best]["origin"] == stop


def test_boilerplate_goes_and_spoken_names_stay_distinct(line):
    names = {
        "Palo Alto Acme": 37, "Tamien Acme": 38, "Tamien Acme Station": 38,
        "San Jose Acme Station": 39, "San Jose Diridon Acme": 39, "Meco (apd-Cgd)": 40,
        "PUEBLA DE SANABRIA": 41, "Vitoria/gasteiz": 42,
    }  # fmt: skip
    assert sorted(spoken(line(names)).values()) == [
        "Meco", "Palo Alto", "Puebla de Sanabria", "San Jose", "San Jose Acme Station",
        "San Jose Diridon", "Tamien", "Vitoria",
    ]  # fmt: skip


def test_sign_codes_go_where_the_name_stays_distinct(line):
    names = ["Oak St C17", "Oak St C18", "Elm Rd N1", "Bay St - Hail and Ride Location", "Bay Zoo"]
    said = spoken(line(dict.fromkeys(names, 10), routes=BUSES)).values()
    assert sorted(said) == ["Bay St", "Bay Zoo", "Elm Rd", "Oak St", "Oak St C17", "Oak St C18"]


def test_platforms_take_their_stations_name(make):
    timetable = make(
        "p1 09:00, B 10:00",
        "C 08:00, p2 08:30",
        stops=[
            "stop_id,stop_name,parent_station,platform_code,stop_code,tts_stop_name",
            *("p1,Track 1,S,1,,", "p2,Track 2,S,2,,", "S,St Gall,,,417,Saint Gall"),
            *("B,B,,,,", "C,C,,,,", "U,Unserved,,,,"),
        ],
        translations=[
            "table_name,field_name,language,translation,record_id",
            "stops,stop_name,es-ES,San Galo,S",
        ],
    )
    assert spoken(timetable) == {"B": "B", "C": "C", "St Gall": "Saint Gall"}
    assert {"417", "San Galo"} <= set(timetable.entries("origin")[-1].names("es"))
    leg = timetable.search({"origin": "C", "destination": "B"}, NOW).rows[0]["legs"][1]
    assert (leg["origin"], leg["platform"]) == ("St Gall", "1")


@pytest.mark.parametrize(
    ("language", "name", "said"),
    [
        ("en", "Mt View", "Mountain View"),
        ("en", "So. San Francisco", "South San Francisco"),
        ("en", "MILL RD OPP OAK ST", "Mill Road opposite Oak Street"),
        ("en", "Bury St Edmunds", "Bury St Edmunds"),
        ("en", "St Albans", "St Albans"),
        ("en", "Sunnyvale", "Sunnyvale"),
        ("es", "Logronyo", "Logroño"),
        ("es", "CAMI#OS", "Camiños"),
        ("es", "Cerdanyola", "Cerdanyola"),
        ("es", "REG.EXP.", "Regional Exprés"),
        ("es", "AVE", "AVE"),
        ("fr", "Mt Blanc", "Mt Blanc"),
    ],
)
def test_shorthand_is_spelled_out(language, name, said):
    assert Namer([name], "Acme", False, language).spell_out(name) == said
