import sys
import threading
from datetime import date, time
from itertools import count

import pytest

from askback.domain.effect import Done, Effect, Rejected, Unknown
from askback.domain.function import Runner, import_function
from askback.errors import DomainError

EFFECT = Effect("book", {"size": "large"}, None, "key", "en")


async def later(effect):
    return effect.key


@pytest.mark.parametrize(
    ("function", "outcome"),
    [
        (lambda _: None, Done()),
        (lambda _: "A1", Done("A1")),
        (lambda _: Done(17), Done("17")),
        (later, Done("key")),
        (lambda _: Rejected("Sold out.", "size"), Rejected("Sold out.", "size")),
        (lambda _: Rejected("Sold out.", "sise"), Rejected("Sold out.")),
    ],
)
def test_outcomes(function, outcome):
    assert Runner(function, 30, ["size"])(EFFECT) == outcome


@pytest.mark.parametrize("function", [lambda _: 1 / 0, lambda _: sys.exit(), lambda _: False])
def test_a_failure_is_unknown_and_logged(function, caplog):
    assert isinstance(Runner(function, 30, [])(EFFECT), Unknown)
    assert "unconfirmed" in caplog.text


def test_a_function_that_hangs_is_unknown():
    release = threading.Event()
    outcome = Runner(lambda _: release.wait(), 0.01, [])(EFFECT)
    release.set()
    assert outcome == Unknown("no answer within 0.01 s")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("\nimport no_such_library", r"act.py:2: ModuleNotFoundError"),
        ("def go(:", "SyntaxError.*line 1"),
        ("def go(size, topping): ...", "one argument"),
    ],
)
def test_a_broken_file_fails_at_load(tmp_path, code, message):
    (tmp_path / "act.py").write_text(code)
    with pytest.raises(DomainError, match=message):
        import_function(tmp_path, "act.py:go", {})


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (["small", "small", "large", None, " "], ("small",)),
        ("small", ("small",)),
        (None, ()),
        ([date(2027, 3, 11), time(9, 30), 4], ("2027-03-11", "09:30", "4")),
        (count(), tuple("0123456789")),
    ],
)
def test_alternatives_are_tidied(given, kept):
    effect = Effect("order", {"size": "large"}, None, "key", "en")

    def rejected(slot, public):
        return Runner(lambda _: Rejected("No", slot, given), 30, ["size"], public)(effect)

    assert rejected("size", ["size"]) == Rejected("No", "size", kept)
    assert rejected("size", []) == Rejected("No", "size")
    assert rejected("colour", ["size"]) == Rejected("No")


@pytest.mark.parametrize(
    "quoted",
    [
        "{'name': 'Prueba Ñandú', 'born': datetime.date(1980, 3, 4), 'code': 'QZ-77'}",
        "no PRUEBA NANDU on 04/03/1980 (qz77)",
        "too long: 'Prue ... dú'",
        "null value\nDETAIL: Failing row contains (Somebody Else)",
    ],
)
def test_private_values_that_a_failure_quotes_are_not_logged(quoted, caplog):
    def fail(_):
        raise RuntimeError(f"large {quoted}") from ValueError(quoted)

    values = {"name": "Prueba Ñandú", "born": "1980-03-04", "code": "QZ-77", "size": "large"}
    effect = Effect("order", values, None, "key", "en")
    outcomes = [Runner(f, 30, values, ["size"])(effect) for f in (fail, lambda _: Unknown(quoted))]
    logged = f"{caplog.messages} {outcomes}".lower().replace(__file__.lower(), "")
    assert "runtimeerror: large" in logged
    assert not any(record.exc_info for record in caplog.records)
    assert [part for part in ("prue", "and", "1980", "qz", "somebody") if part in logged] == []
