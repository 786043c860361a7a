import operator
import sqlite3
from contextlib import closing, suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.domain.teaching.sql import Condition, build_query, parse_query
from askback.errors import InputError


def where(condition):
    return parse_query(f"SELECT * FROM t WHERE {condition}")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("a = 'X' AND b = 2", '(2.0 = t.B) and lower(`a`) like "x"'),
        ("a IN ('x', 'y')", "[a] = 'y' OR a = 'x'"),
        ("a NOT IN (1, 2)", "NOT (a = 1 OR a = 2)"),
        ("a BETWEEN 9 AND 10", "10 >= a AND a >= 9 AND a > 3"),
        ("a = 1 AND a <> 2", "a BETWEEN 1 AND 1"),
        ("a = DATE '2027-03-10'", "a = '2027-03-10' ORDER BY b LIMIT 1;"),
        ("a = 1 AND (b = 1 OR b = 2)", "a = 1 AND b = 2 OR b = 1 AND a = 1"),
    ],
)
def test_the_same_meaning(one, other):
    assert where(one) == where(other) is not None


def test_a_built_query_equals_its_sql():
    built = build_query([Condition("a", "=", "O'Hare"), Condition("a", "=", "y")], ["Phone"])
    assert built == parse_query("select r.phone as p from t r where r.a in ('y', 'o''hare')")
    assert built != parse_query("select * from t where a in ('y', 'o''hare')")


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT count(*) FROM t",
        "SELECT * FROM t JOIN u ON t.a = u.a",
        "SELECT * FROM (SELECT * FROM t WHERE a = 1)",
        "SELECT * FROM t UNION SELECT * FROM u",
        "SELECT * FROM t WHERE a LIKE 'x%'",
        "SELECT * FROM t WHERE a = b",
        "SELECT * FROM t WHERE a = date('2027-03-10', '+1 day')",
        "SELECT * FROM t WHERE " + " AND ".join(f"c{n} IN (1, 2)" for n in range(40)),
    ],
)
def test_what_no_acts_could_mean(sql):
    assert parse_query(sql) is None


@pytest.mark.parametrize("sql", ["DROP TABLE t", "SELECT 1; SELECT 2", "SELECT 'a", "(" * 5000])
def test_what_is_no_query(sql):
    with pytest.raises(InputError):
        parse_query(sql)


TESTS = {"=": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt}
TESTS |= {"<=": operator.le, ">=": operator.ge}
COLUMN, NUMBER = st.sampled_from("ab"), st.sampled_from([-1, 2, 10])
CONDITIONS = st.recursive(
    st.builds("{} {} {}".format, COLUMN, st.sampled_from(list(TESTS)), NUMBER)
    | st.builds("{} {} {}".format, NUMBER, st.sampled_from(list(TESTS)), COLUMN)
    | st.builds("{} NOT BETWEEN {} AND {}".format, COLUMN, NUMBER, NUMBER)
    | st.builds("{} IN ({}, {})".format, COLUMN, NUMBER, NUMBER),
    lambda inner: (
        st.builds("NOT ({})".format, inner)
        | st.builds("({} {} {})".format, inner, st.sampled_from(["AND", "OR"]), inner)
    ),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(CONDITIONS)
def test_the_meaning_picks_the_rows_that_sqlite_does(condition):
    rows = where(condition).rows
    with closing(sqlite3.connect(":memory:")) as database:
        for a, b in product([-2, -1, 0, 2, 5, 10, 11], repeat=2):
            [(wanted,)] = database.execute(f"SELECT {condition} FROM (SELECT ? a, ? b)", (a, b))
            row = {"a": a, "b": b}
            holds = (all(TESTS[op](row[c], int(v)) for c, op, v in one) for one in rows)
            assert any(holds) == wanted


WORDS = "a t.* 1 'x' \"y\" = < - ( ) , ; . NOT AND IN LIKE BETWEEN NULL IS date() lower( SELECT"


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        where(text)
