"""The failure drill's audit must see each fault that it reports as absent."""

import pytest

from benchmarks.serving.audit import FAULTS, audit
from benchmarks.serving.renfe import Booker, journey_of

ROW = {"origin": "A", "destination": "B", "date": "2022-07-06", "departs": "09:00"}
STARTED, FINISHED = ({"event": e, "row": ROW, "reference": "7"} for e in ("started", "finished"))
DONE, UNKNOWN = "inform(outcome=done,reference=7)", "inform(outcome=unknown)"


def faults(told="abc", kept="abc", acts=DONE, events=(STARTED, FINISHED), listed=()):
    answers = [{"conversation": "one", "text": text, "acts": acts} for text in told]
    booker = Booker("one", "", ("ask", "book", "yes"), ["a", "b"], journey_of(ROW), answers)
    found = audit([booker], {"one": list(kept)}, events, set(listed))
    return [name for name in FAULTS if found[name]]


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ({}, []),
        ({"acts": UNKNOWN, "events": [STARTED], "listed": ["one"]}, []),
        ({"kept": "ac"}, ["lost"]),
        ({"kept": "abbc"}, ["mixed"]),
        ({"kept": "bac"}, ["mixed"]),
        ({"told": "axc", "kept": "axc"}, ["mixed"]),
        ({"events": [STARTED, STARTED, FINISHED]}, ["started_twice"]),
        ({"events": [STARTED]}, ["told_wrongly"]),
        ({"acts": UNKNOWN}, ["unlisted"]),
    ],
)
def test_the_audit_finds_each_fault(record, expected):
    assert faults(**record) == expected
