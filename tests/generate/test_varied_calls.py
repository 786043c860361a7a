"""The embedded agent words its replies statistically. These hold whatever words it chooses."""

import re
import shutil
from dataclasses import replace

import pytest

from askback.agent.state import State
from askback.domain.load import EMBEDDED, load_domain
from askback.errors import DomainError
from askback.serve.wording import values_end

TRIP = "inform(origin=Madrid,destination=Sevilla,date=2027-03-11)"
BOOKING = (TRIP, "inform(task=book)", "inform(passengers=2,class=first)")


def question(text):
    return re.findall(r"[^.?]*\?", text)[-1].strip()


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_changed_value_is_said_back_before_the_next_question(call, embedded, language):
    talk = call(embedded, language).say("inform(origin=Madrid)")
    talk.say("negate()&inform(origin=Sevilla)", typed=True)
    assert talk.acts == "implicit(origin=Sevilla)&request(destination)"
    assert "Sevilla" in talk.reply.text and "Madrid" not in talk.reply.text
    assert "request(destination)" not in talk.say("negate()", typed=True).acts


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_question_is_reworded_unless_the_caller_asks_to_hear_it_again(call, embedded, language):
    talk = call(embedded, language).say("inform(origin=Madrid)")
    for turn in ("null()", "", "null()"):
        before = talk.reply.text
        assert talk.say("repeat()").reply.text == before
        assert question(talk.say(turn).reply.text) != question(before)


def test_the_words_depend_on_the_state_but_not_on_its_id(call, embedded):
    one, other = call(embedded), call(embedded)
    assert one.state.conversation != other.state.conversation
    for turn in (*BOOKING, "null()"):
        other.state = State.from_json(other.state.to_json())
        assert one.say(turn).reply.text == other.say(turn).reply.text


@pytest.mark.parametrize("language", ["en", "es"])
def test_a_caller_may_cut_in_just_after_a_recaps_values(call, embedded, language):
    talk = call(embedded, language).say(*BOOKING, typed=True)
    for _ in range(3):
        assert talk.kinds[-1] == "recap"
        text, end = talk.reply.text, values_end(embedded.domain, talk.state)
        assert text[:end].endswith(("first class", "primera clase")) and "?" in text[end:]
        talk.say("null()")
    odd = replace(talk.state, text="For Dr. No? 2 seats. Is that all right with you? Yes or no.")
    assert odd.text[: values_end(embedded.domain, odd)] == "For Dr. No? 2 seats"


@pytest.fixture
def load(tmp_path):
    folder = shutil.copytree(EMBEDDED.parents[2] / "examples" / "pizza", tmp_path / "pizza")
    text = (folder / "agent.yaml").read_text()

    def load(section, replies="Which size?"):
        (folder / "replies.txt").write_text(replies)
        (folder / "agent.yaml").write_text(f"generation:\n  {section}\n{text}")
        return load_domain(folder)

    return load


@pytest.mark.parametrize(
    ("section", "complaint"),
    [
        ("method: tree", "trees"),
        ("gamma: -1", "gamma"),
        ("replies: absent.txt", "no file 'absent.txt'"),
        ("ratings: .", "no file '.'"),
        ("ratings: {xx: replies.txt}", "no language 'xx'"),
        ("metod: trees", "metod"),
    ],
)
def test_a_wrong_setting_names_its_line(load, section, complaint):
    with pytest.raises(DomainError, match=rf"agent\.yaml:2: .*{complaint}"):
        load(section)


def test_changing_the_settings_or_their_files_outdates_the_training(load):
    sections = ("method: trees", "method: lattice", "gamma: 3", "replies: replies.txt")
    domains = [*map(load, sections), load(sections[-1], "What size?")]
    assert len({domain.fingerprint for domain in domains}) == len(domains)
    assert load(sections[0]).fingerprint == domains[0].fingerprint
