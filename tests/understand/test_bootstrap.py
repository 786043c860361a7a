from datetime import datetime

import pytest

from askback.acts import format_acts
from askback.domain.labelled import Labelled
from askback.errors import DataError
from askback.understand.bootstrap import bootstrap, grow


def test_each_round_builds_on_the_last():
    def annotate(known, number):
        return number if number - 1 in known else None

    assert grow([0], [3, 7, 1, 2], set, annotate) == ([3, 1, 2], [7])


def annotated(agent, text, sql):
    example = Labelled(text, "en", sql=sql, where="a.txt:3", now=datetime(2027, 5, 1, 4))
    accepted, left = bootstrap(agent.domain, [example], lambda examples: agent.decoder("en"))
    assert len(accepted) + len(left) == 1
    return format_acts(accepted[0].acts) if accepted else None


@pytest.mark.parametrize(
    ("text", "condition", "acts"),
    [
        ("to Seville", "t.Destination = 'seville'", "inform(destination=Sevilla)"),
        ("to Seville", "destination = 'Madrid'", None),
        ("to Seville", "destination = 'Sevilla' AND origin = 'Madrid'", None),
        ("tomorrow", "date = '2027-05-02'", "inform(date=2027-05-02)"),
        ("leaving after seven", "departs > '7:00'", "inform(depart=07:00..)"),
        ("leaving after seven", "depart >= '19:00:00'", "inform(depart=19:00..)"),
        ("in the morning", "depart BETWEEN '05:00' AND '13:00'", "inform(depart=05:00..13:00)"),
    ],
)
def test_the_query_chooses_the_reading(embedded, text, condition, acts):
    assert annotated(embedded, text, f"SELECT * FROM trains t WHERE {condition}") == acts


def test_columns_are_requests_and_inequalities_denials(restaurant):
    assert annotated(restaurant, "their number", "SELECT name, phone FROM r") == "request(phone)"
    assert annotated(restaurant, "not thai", "SELECT * FROM r WHERE food <> 'thai'") == (
        "deny(food=Thai)"
    )


def test_broken_sql_names_its_line(restaurant):
    with pytest.raises(DataError, match=r"a\.txt:3: cannot read the SQL"):
        annotated(restaurant, "thai", "SELECT * FROM r WHERE food = 'thai")


def test_words_that_keep_coming_with_a_value_stand_for_it(restaurant):
    said = {"I want dumplings": "Chinese", "dumplings please": "Chinese", "I want borscht": "Thai"}
    examples = [
        Labelled(text, "en", sql=f"SELECT * FROM r WHERE food = '{food}'")
        for text, food in said.items()
    ]
    accepted, left = bootstrap(restaurant.domain, examples, lambda _: restaurant.decoder("en"))
    assert [format_acts(one.acts) for one in accepted] == ["inform(food=Chinese)"] * 2
    assert left == examples[2:]
