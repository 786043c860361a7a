from datetime import date, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.acts import Window
from askback.language.language import language_codes, load_language
from askback.language.quantities import QuantityReader
from askback.language.tokens import tokenize

NOW = datetime(2027, 3, 10, 9, 0)
READERS = {code: QuantityReader(load_language(code)) for code in language_codes()}


def find(code, text, kind=None, now=NOW):
    return [m for m in READERS[code].find(tokenize(text), now) if kind in (None, m.kind)]


def cases():
    for code in READERS:
        path = Path(__file__).parent / "quantities" / f"{code}.txt"
        for line in path.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                yield code, *line.split(" | ")


def is_date(text):
    try:
        return str(date.fromisoformat(text)) == text
    except ValueError:
        return False


def shown(mention):
    values = [value for value, _ in mention.candidates]
    if mention.kind == "date" and not is_date(values[0]):
        return "!"
    return ("/".join(values) + (f"@{mention.day}" if mention.day else "")).replace("2027-", "")


@pytest.mark.parametrize(("code", "text", "expected"), list(cases()))
def test_phrases(code, text, expected):
    likely = [m for m in find(code, text) if m.kind != "number" and m.certainty >= 0.5]
    assert sorted(map(shown, likely)) == sorted(expected.removesuffix("-").split())


@pytest.mark.parametrize(
    ("code", "text", "kind", "inside"),
    [
        ("en", "leave at 5 pm please", "time", "5 pm"),
        ("en", "leave around half past five", "time", "half past five"),
        ("en", "get there by nine", "time", "by nine"),
        ("en", "go between 4 and 6 pm", "time", "between 4 and 6 pm"),
        ("en", "tomorrow morning at seven", "time", "seven"),
        ("en", "on Friday the 12th then", "date", "friday the 12 th"),
        ("en", "for tomorrow", "date", "tomorrow"),
        ("es", "salgo a las cinco", "time", "a las cinco"),
        ("es", "a partir de las 16:00", "time", "a partir de las 16:00"),
        ("es", "el doce de marzo", "date", "doce de marzo"),
        ("es", "para el 14", "date", "14"),
    ],
)
def test_spans(code, text, kind, inside):
    (mention,) = find(code, text, kind)
    assert " ".join(t.word for t in tokenize(text)[mention.start : mention.end]) == inside


@pytest.mark.parametrize(
    ("code", "text", "values"),
    [
        ("en", "seven", "7"),
        ("en", "twenty-five people", "25"),
        ("en", "two hundred and five", "205"),
        ("en", "a hundred and ten", "110"),
        ("en", "three thousand four hundred", "3400"),
        ("en", "twenty thousand", "20000"),
        ("en", "two adults and one child", "2 1"),
        ("en", "two and three", "2 3"),
        ("en", "one two three", "1 2 3"),
        ("en", "a couple of seats", "2"),
        ("en", "a dozen", "12"),
        ("en", "just me", "1"),
        ("en", "007", "007"),
        ("en", "the next one", ""),
        ("en", "the second one", ""),
        ("en", "one way", ""),
        ("en", "22nd Street", ""),
        ("es", "treinta y cinco", "35"),
        ("es", "doscientas veintiuna", "221"),
        ("es", "mil quinientos", "1500"),
        ("es", "un billete", "1"),
        ("es", "una", "1"),
        ("es", "solo yo", "1"),
        ("es", "una conexión", ""),
    ],
)
def test_numbers(code, text, values):
    likely = [m for m in find(code, text, "number") if m.certainty >= 0.5]
    assert [m.candidates[0][0] for m in likely] == values.split()


def test_a_bare_number_is_a_weak_time_and_a_good_number():
    number, time = find("en", "seven")
    assert 0 < time.certainty < 0.5 < number.certainty


def test_an_impossible_date_keeps_its_words():
    assert find("en", "on 31st of April", "date")[0].candidates == (("31st of April", 1.0),)


@pytest.mark.parametrize(
    ("code", "text", "now", "expected"),
    [
        ("es", "dentro de dos horas", "2027-03-10T23:30", "01:30@03-11"),
        ("en", "tonight at one", "2027-03-11T00:20", "01:00@03-11"),
        ("en", "Tuesday", "2027-05-29T10:00", "06-01"),
        ("en", "the 31st", "2027-04-20T10:00", "05-31"),
        ("en", "the 31st", "2027-04-02T10:00", "05-31/03-31"),
        ("en", "December 30th", "2027-01-02T10:00", "12-30/2026-12-30"),
        ("en", "the 2nd of next month", "2027-12-20T10:00", "2028-01-02"),
        ("en", "this weekend", "2027-03-14T10:00", "03-14"),
    ],
)
def test_other_clocks(code, text, now, expected):
    mentions = find(code, text, now=datetime.fromisoformat(now))
    assert [shown(m) for m in mentions if m.kind != "number"] == [expected]


@pytest.mark.parametrize("code", READERS)
@settings(derandomize=True, max_examples=300, deadline=None)
@given(data=st.data(), now=st.datetimes(datetime(2000, 1, 1), datetime(2090, 1, 1)))
def test_any_words_give_well_formed_mentions(code, data, now):
    phrases = st.sampled_from(PHRASES[code])
    figures = st.text("0123456789:./-٣²", min_size=1, max_size=10)
    text = " ".join(data.draw(st.lists(phrases | figures | st.text(max_size=3), max_size=6)))
    ends = {}
    for mention in find(code, text, now=now):
        assert ends.get(mention.kind, 0) <= mention.start < mention.end <= len(tokenize(text))
        ends[mention.kind] = mention.end
        values, weights = zip(*mention.candidates, strict=True)
        assert 0 < mention.certainty <= 1
        assert 0.999 < sum(weights) <= 1
        assert list(weights) == sorted(weights, reverse=True)
        if mention.kind == "time":
            assert all(str(Window.parse(value)) == value for value in values)
        if mention.kind == "number":
            assert values[0].isascii() and values[0].isdigit()


PHRASES = {code: [text for of, text, _ in cases() if of == code] for code in READERS}


@pytest.mark.parametrize(
    ("code", "text", "minutes"),
    [
        ("en", "right now", 0),
        ("en", "in half an hour", 30),
        ("en", "in ten minutes", 10),
        ("es", "ahora mismo", 0),
        ("es", "dentro de dos horas", 120),
    ],
)
def test_remembered_phrases_follow_the_clock(code, text, minutes):
    for minute in (0, 1, 17):
        [mention] = find(code, text, "time", NOW.replace(minute=minute))
        assert Window.parse(mention.candidates[0][0]).start == 9 * 60 + minute + minutes


def test_remembered_nights_follow_the_clock():
    days = [find("en", "tonight at one", "time", NOW.replace(hour=h))[0].day for h in (0, 22)]
    assert days == ["2027-03-10", "2027-03-11"]
