import json
import shutil
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback.acts import Hypothesis, format_acts
from askback.domain.load import EMBEDDED, load_domain
from askback.domain.teaching import read_labelled, read_transcripts
from askback.errors import DataError, DomainError

MAPPED = "understanding: {intents: {buy: book, cost: request(price), faq: skip}, entities: %s}\n"
TRIP = "inform(origin=Madrid)&inform(destination=Sevilla)"
RASA = """\
version: "3.1"
nlu:
- intent: inform
  examples: |
    - [the capital]{"entity": "city", "role": "from"} to [Seville](town)

    - just so
    - [SVQ](destination:Sevilla) with [Ana](person)
- intent: thank_you+goodbye
  examples:
  - text: |
      ta, bye
    metadata: {sentiment: neutral}
- intent: faq/hours
  examples: |
    - when do you open
- intent: buy
  examples: |
    - [two][{"entity": "passengers", "value": 2}] seats
- synonym: Madrid
  examples: |
    - The Capital
- lookup: city
  examples: |
    - Zaragoza
    - Atlantis
- regex: code
  examples: |
    - [A-Z]{3}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(EMBEDDED, tmp_path_factory.mktemp("teaching") / "agent")


def load(folder, more):
    (folder / "agent.yaml").write_text((EMBEDDED / "agent.yaml").read_text() + more)
    return load_domain(folder)


@pytest.fixture(scope="module")
def domain(folder):
    return load(folder, MAPPED % "{town: destination, person: skip}")


@pytest.fixture(scope="module")
def read(domain, folder):
    def read(name, text, **options):
        (folder / name).write_bytes(text.encode())
        return read_labelled(domain, folder / name, **options)

    return read


def marked(example):
    return [(example.text[span.start : span.end], span.slot) for span in example.spans or ()]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "# Trips\n\nfrom [madrid](origin) to [ Seville]( destination )\n"),
        (
            "a.csv",
            'Calls, 2027\nActs;Text\n\n"inform(origin=madrid,destination=Seville)";from madrid\n',
        ),
        ("a.tsv", f'text\tacts\n"from" madrid\t{TRIP}\n'),
        ("a.jsonl", json.dumps({"text": "x", "acts": [{"acts": TRIP, "confidence": 1}]})),
        ("a.conll", "-DOCSTART- O\n\nmadrid N S-origin\n# O\nSeville N I-destination\n"),
        ("a.conll", "# text: x\n1\tmadrid\tB-origin\n2\tSeville\tB-town\n"),
    ],
)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", " \r\n")])
def test_every_format_gives_canonical_acts(read, name, text, saved):
    [example] = read(name, saved(text))
    assert format_acts(example.acts) == TRIP


def test_inline_text_has_spans_acts_and_context(read):
    line = "not [Seville](deny:destination), before [7 pm](depart) [tomorrow](date) | negate()"
    [one] = read("a.txt", f"\n{line} | after: confirm(destination=seville) | now: 2027-05-01")
    assert one.text == "not Seville, before 7 pm tomorrow"
    assert marked(one) == [("Seville", "destination"), ("7 pm", "depart"), ("tomorrow", "date")]
    assert format_acts(one.acts) == (
        "negate()&deny(destination=Sevilla)&inform(depart=..19:00)&inform(date=2027-05-02)"
    )
    assert format_acts(one.after) == "confirm(destination=Sevilla)"
    assert one.where.endswith("a.txt:2")


def test_spans_are_unknown_unless_every_value_is_marked(read):
    text = (
        "[Madrid](origin) Seville | inform(destination=Seville)\nyes | affirm()\nx | sql: SELECT 1"
    )
    some, bare, query = read("a.txt", text)
    assert (some.spans, bare.spans, query.acts, query.sql) == (None, (), None, "SELECT 1")


def test_rasa_intents_roles_synonyms_and_lookups(read):
    notes = []
    examples = read("nlu.yml", RASA, note=notes.append)
    assert [(one.where[-2:].lstrip(":"), format_acts(one.acts)) for one in examples] == [
        ("5", TRIP),
        ("8", "inform(destination=Sevilla)"),
        ("11", "thank()&bye()"),
        ("19", "inform(task=book)&inform(passengers=2)"),
    ]
    unknown, left_out = notes
    assert "(3, such as 'the capital', 'svq', 'atlantis')" in unknown
    assert "nlu.yml:7" in left_out


def test_a_folder_of_tags(domain, tmp_path):
    (tmp_path / "seq.in").write_text("first  class to Madrid Seville\nhow much\n")
    (tmp_path / "seq.out").write_text("B-class I-class O B-town B-town\nO O\n\n")
    (tmp_path / "label").write_text("buy\ncost")
    booking, asking = read_labelled(domain, tmp_path)
    assert [words for words, _ in marked(booking)] == ["first class", "Madrid", "Seville"]
    assert format_acts(asking.acts) == "request(price)"
    (tmp_path / "seq.out").write_text("O O O O O\nO\n")
    with pytest.raises(DataError, match=r"seq\.out:2: 1 tags for the 2 words"):
        read_labelled(domain, tmp_path)


def test_a_recorded_turn(read):
    heard = [{"text": "mad rid", "confidence": 0.2}, {"text": "madrid", "confidence": 0.7}]
    [turn] = read(
        "a.jsonl", json.dumps({"hypotheses": heard, "goal": {"origin": "madrid"}, "call": 7})
    )
    assert (turn.text, turn.goal, turn.call) == ("madrid", {"origin": "Madrid"}, "7")
    assert turn.hypotheses[0] == Hypothesis("mad rid", 0.2)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.txt", "\nto [Madrid](orign)", "2: no slot is called 'orign'; did you mean 'origin'"),
        ("a.txt", "to [Madrid] (origin) | affirm()", "1: a mark is incomplete"),
        ("a.txt", "to Madrid](origin) | affirm()", "1: a mark is incomplete"),
        ("a.txt", "to [Madrid](not:origin)", "1: .* should be"),
        ("a.txt", "to Madrid", "1: nothing says what"),
        ("a.txt", "yes | affirm", r"1: after a \| come acts"),
        ("a.txt", "yes | confirm(origin=Madrid)", "1: .* the agent's act"),
        ("a.txt", "x" * 2001 + " | null()", "1: 2,001 characters"),
        ("a.yml", "nlu:\n- intent: moan\n  examples: |\n    - ugh", "4: the intent 'moan' means"),
        ("a.yml", "nlu:\n- intent: buy\n  examples: |\n    - [a]{entity}", "4: not JSON"),
        ("a.conll", "to O\nMadrid origin", "2: 'origin' is no tag"),
        ("a.conll", "# intent: buy\nyes O\n# intent: buy\nno O", "3: a second intent"),
        ("a.csv", "text,acts\nx,inform(origin=a,destination=b)", "2: 3 cells"),
        ("a.csv", 'text,acts\n"x,null()\ny,null()\n', "2: a quote"),
        ("a.csv", "yes,affirm()", "1: the first line names the columns"),
        ("a.jsonl", '{"text": 3}', "1: text must be a string"),
        ("a.jsonl", '{"hypotheses": [{"text": "a", "confidence": -3}]}', "1: a confidence"),
        ("a.jsonl", "[" * 100_000, "1: the JSON is nested"),
    ],
    ids=lambda value: value[:20],
)
def test_mistakes_name_file_and_line(read, name, text, message):
    with pytest.raises(DataError, match=f"{name}:{message}"):
        read(name, text)


def test_training_goes_by_the_files_contents(folder, tmp_path):
    choice = "understanding: {concepts: flat, data: {es: d.txt}, adapt: t.txt}\n"
    (folder / "t.txt").write_text("hello\n\n# no\n")
    (folder / "d.txt").write_text("[mañana](date)")
    first = load(folder, choice)
    [example] = read_labelled(first, *first.understanding.data)
    assert (example.language, format_acts(example.acts)) == ("es", "inform(date=2027-03-11)")
    assert read_transcripts(*first.understanding.adapt) == ["hello"]
    assert load_domain(shutil.copytree(folder, tmp_path / "moved")).fingerprint == first.fingerprint
    (folder / "d.txt").write_text("not read [until training")
    assert load(folder, choice).fingerprint != first.fingerprint


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ("adapt: booking.py", "crf cannot be adapted"),
        ("{concepts: flat-bottom-up, adapt: booking.py}", "flat-bottom-up cannot be adapted"),
        ("data: absent.txt", "there is no file 'absent.txt'"),
        ("acts: svm", "cannot be 'svm'"),
        ("intents: {a: boook}", "no task is called 'boook'"),
        ("entities: {a: orign}", "did you mean 'origin'"),
    ],
)
def test_wrong_choices(folder, choice, message):
    with pytest.raises(DomainError, match=rf"agent\.yaml:\d+: .*{message}"):
        load(folder, f"understanding:\n  {choice}\n")


PIECES = [*'[](){}|:=,;&"#-\\ \t\n', "\n\n", "origin", "Madrid", "[7](depart)", "null()", "sql:"]
PIECES += [
    "after:",
    " B-date",
    " O",
    "é",
    "\\ud800",
    '"entity":',
    '"goal":',
    '"acts":',
    "1",
    "null",
]
OPENINGS = {
    "a.txt": "",
    "a.conll": "",
    "a.csv": "text,acts,goal,hypotheses,now\n",
    "a.jsonl": '{"text":"x",',
    "a.yml": "nlu:\n- intent: buy\n  examples: |\n    - ",
}


@pytest.mark.parametrize("name", OPENINGS)
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_is_read_or_refused(read, name, text):
    with suppress(DataError):
        for example in read(name, OPENINGS[name] + text):
            assert all(words == words.strip() != "" for words, _ in marked(example))


WORDS = st.text("abñ'’.,?7", min_size=1, max_size=5)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(WORDS, st.sampled_from([None, "origin", "date"])), min_size=1))
def test_formats_agree(read, tagged):
    inline = " ".join(f"[{word}]({slot})" if slot else word for word, slot in tagged)
    columns = "\n".join(f"{word} {f'B-{slot}' if slot else 'O'}" for word, slot in tagged)
    [first] = read("a.txt", f"{inline} | inform(task=book)")
    [second] = read("a.conll", f"# intent = buy\n{columns}")
    [third] = read("a.yml", OPENINGS["a.yml"] + inline)
    assert marked(first) == [pair for pair in tagged if pair[1]]
    assert len({(one.text, one.acts, one.spans) for one in (first, second, third)}) == 1
