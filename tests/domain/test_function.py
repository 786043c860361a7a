import sys
import threading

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
