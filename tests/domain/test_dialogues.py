import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.acts import Act, Item, Kind, Reading
from askback.domain.dialogues import Dialogue, Exchange, agent_dialogues, read_dialogues
from askback.domain.load import load_domain
from askback.errors import DataError, DomainError

ROOT = Path(__file__).parents[2]
QUICK = settings(max_examples=60, derandomize=True, deadline=None, database=None)

texts = st.text('ab ñ"\\\n\r\u2028,&()=', max_size=6)
items = st.builds(Item, texts, st.none() | texts)
acts = st.lists(
    st.builds(Act, st.sampled_from(Kind), st.lists(items, max_size=2).map(tuple)), max_size=2
).map(tuple)
readings = st.tuples(st.builds(Reading, acts, st.just(0.625)), st.builds(Reading, acts, st.just(0)))
exchanges = st.builds(Exchange, acts, acts, st.just(()) | readings, texts, texts, texts)
dialogues = st.builds(
    Dialogue,
    st.lists(exchanges, min_size=1, max_size=3).map(tuple),
    st.none() | st.booleans(),
    st.none() | st.dictionaries(texts, texts, max_size=2),
)
junk = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | texts | st.just("bye()"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)


def fields(**known):
    return st.fixed_dictionaries({}, optional={k: junk | v for k, v in known.items()})


junk_readings = st.lists(fields(acts=texts, confidence=st.floats(0, 1)), max_size=2)
junk_turns = st.lists(fields(agent=texts, caller=texts, heard=junk_readings), max_size=2)
junk_lines = fields(turns=junk_turns, goal=junk, success=junk).map(json.dumps).map(str.encode)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("dialogues") / "calls.jsonl"


@QUICK
@given(st.lists(dialogues, min_size=1, max_size=2))
def test_dialogues_read_back_as_written(file, written):
    file.write_text("\n".join(d.to_json(id=1) for d in written), encoding="utf-8")
    assert read_dialogues(file) == [
        replace(d, where=f"{file}:{line}") for line, d in enumerate(written, 1)
    ]


@settings(QUICK, max_examples=200)
@given(junk_lines | st.binary(max_size=20))
def test_garbage_is_read_or_refused_by_name(file, garbage):
    file.write_bytes(garbage)
    try:
        assert all(dialogue.turns for dialogue in read_dialogues(file))
    except DataError as error:
        assert file.name in str(error)


def test_a_file_from_windows_or_a_spreadsheet_is_read(file):
    line = '{"goal": {"people": 2.0, "area": null}, "turns": [{"caller": "bye()"}]}'
    file.write_bytes(f"\ufeff{line}\r\n\r\n".encode())
    assert [dialogue.goal for dialogue in read_dialogues(file)] == [{"people": "2"}]


def heard(*confidences):
    listed = [{"acts": "bye()", "confidence": p} for p in confidences]
    return json.dumps({"turns": [{"heard": listed}]})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[\n{"turns": []}\n]', "one JSON object on one line"),
        ('{"turns": [{"agent": "ask()"}, {"caller": "bye()"}]}', 'turn 2: "agent" is missing'),
        ('{"turns": [{"user": "bye()"}]}', "unknown key 'user'"),
        (heard("0.5"), "a number from 0 to 1, not '0.5'"),
        (heard(0.9, 0.8), "add up to 1.70"),
    ],
)
def test_a_mistake_is_named_with_its_line(file, text, cause):
    file.write_text(text)
    with pytest.raises(DataError, match=f"calls.jsonl:1: .*{cause}"):
        read_dialogues(file)


@pytest.mark.parametrize(
    ("turn", "cause"),
    [
        ({"caller": "inform(fod=Thai)"}, "no slot 'fod'.*food"),
        ({"agent": "request(phone)"}, "no slot 'phone'"),
        ({"caller": "inform(task=book)"}, "no task 'book'"),
        ({"caller": "offer(name=Kitsune)"}, "not an act of the caller"),
        ({"agent": "affirm()"}, "not an act of the agent"),
    ],
)
def test_an_agents_dialogues_name_only_what_it_has(file, turn, cause):
    file.write_text("\n" + json.dumps({"turns": [turn]}))
    domain = replace(load_domain(ROOT / "examples/restaurant"), dialogues=(file,))
    with pytest.raises(DataError, match=f"calls.jsonl:2: turn 1: .*{cause}"):
        agent_dialogues(domain, "it")


def test_an_agent_without_dialogues_is_told_what_to_add():
    with pytest.raises(DomainError, match="add `dialogues: "):
        agent_dialogues(load_domain(ROOT / "examples/pizza"), "it")
