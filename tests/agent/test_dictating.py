import json
from dataclasses import replace

import pytest

from askback import AskbackError, Keys, Rejected, State
from askback.agent.core import TrainedAgent
from askback.agent.switchboard import Switchboard
from askback.script.running import run_script

NOW = "2027-03-10T09:00"
GIVEN = {
    "size": "large",
    "name": "John Smith",
    "phone": "5551234567",
    "voucher": "AB-1234",
    "born": "1985-03-03",
    "note": "ring twice",
}


@pytest.fixture(scope="module")
def plain(orders):
    """Always reads a spoken value back, so that the tests know what comes next."""
    return TrainedAgent(orders.domain, orders.trained, "form")


@pytest.fixture
def asked(call, orders):
    def reach(slot, agent=orders, language=None):
        conversation = call(agent, language)
        for name in list(GIVEN)[: [*GIVEN, "recap"].index(slot)]:
            conversation.say(f"inform({name}={GIVEN[name]})")
            while conversation.kinds[-1] == "confirm":
                conversation.say("affirm()")
        assert conversation.acts.endswith(f"request({slot})") or conversation.kinds == [slot]
        return conversation

    return reach


def test_typed_values_reach_the_function_as_it_wants_them(call, orders):
    turns = ("large", "John Smith", "555 123 4567", "ab 1234", "3 March 1985", "ring twice")
    conversation = call(orders).say(*turns, typed=True)
    assert conversation.reply.text.startswith(
        "So that's large, in the name of John Smith, phone number 5 5 5, 1 2 3, 4 5 6 7, voucher "
        "code A for Alpha, B for Bravo, 1 2 3 4, date of birth 3 March 1985, note"
    )
    assert orders.respond(conversation.state, "yes", typed=True)[1].effect.values == GIVEN
    assert conversation.say("affirm()").state.drafts == {}


def test_a_number_given_in_parts_outlasts_help_silence_and_storage(asked, plain):
    conversation = asked("phone", plain).say("five five five")
    assert conversation.reply.text == "5 5 5. Go on."
    assert "ten digits" in conversation.say("help").reply.text
    assert "So far I have 5 5 5" in conversation.say("").reply.text
    stored = State.from_json(conversation.state.to_json())
    assert repr(stored.drafts) == repr(conversation.state.drafts)
    conversation.state = stored
    assert conversation.say("one two three four five six seven").acts == "confirm(phone=5551234567)"
    assert "phone" not in conversation.slots
    assert conversation.say("yes").slots["phone"] == "5551234567"


def test_a_state_from_before_dictation_loads(call, orders):
    state = call(orders).state
    fields = json.loads(state.to_json())
    for name in ("drafts", "dictating", "rows", "failed_lookups", "handover", "keypad"):
        del fields[name]
    assert State.from_json(json.dumps(fields)) == state


@pytest.mark.parametrize("slot", ["name", "phone", "note"])
@pytest.mark.parametrize(
    ("words", "kind"), [("goodbye", "bye"), ("I want to speak to a person", "handover")]
)
def test_commands_are_not_taken_down(asked, slot, words, kind):
    conversation = asked(slot).say(words)
    assert conversation.kinds == [kind]
    assert slot not in conversation.slots


def test_starting_again_forgets_the_drafts(asked):
    conversation = asked("phone").say("five five five", "start again")
    assert (conversation.slots, conversation.state.drafts) == ({}, {})


def test_a_note_may_hold_a_command_word(asked):
    assert asked("note").say("ring if you need help").slots["note"] == "ring if you need help"


def test_only_three_silences_in_a_row_end_the_call(asked):
    conversation = asked("phone").say("", "", "five five five", "", "")
    assert not conversation.reply.ended
    assert conversation.say("").kinds == ["bye"]


def test_another_slot_may_change_meanwhile(asked):
    conversation = asked("phone").say("five five five", "inform(size=small)")
    assert conversation.acts == "implicit(size=small)&request(phone)"
    assert "5 5 5" in conversation.reply.text


def test_a_caller_who_is_never_understood_is_handed_over_with_the_rest(asked):
    conversation = asked("phone")
    while not conversation.reply.ended:
        conversation.say("null()")
    assert conversation.reply.handover[:2] == ("stuck", {"size": "large", "name": "John Smith"})


@pytest.mark.parametrize(
    "repair",
    ["affirm()&inform(phone=5551234565)", "affirm()&deny(phone)", "yes but it ends in five"],
)
def test_a_repair_at_the_recap_is_no_consent(asked, repair):
    conversation = asked("recap").say(repair)
    assert "commit" not in conversation.kinds
    assert conversation.slots.get("phone") != GIVEN["phone"]


def test_after_a_bare_no_the_caller_names_the_value(asked):
    conversation = asked("recap").say("no", "the phone number", typed=True)
    assert conversation.acts == "request(phone)"
    conversation.say("555 987 6543", typed=True)
    assert (conversation.kinds, conversation.slots) == (["recap"], GIVEN | {"phone": "5559876543"})


def test_a_rejected_value_is_taken_down_afresh(asked):
    conversation = asked("recap").say("affirm()", run=lambda _: Rejected("Expired", "voucher"))
    assert conversation.reply.text.endswith("Expired. What's the voucher code?")
    assert "voucher" not in conversation.state.drafts
    assert conversation.say("inform(voucher=CD5678)").slots == GIVEN | {"voucher": "CD-5678"}


@pytest.mark.parametrize(
    ("slot", "value", "complaint"),
    [
        ("phone", "5551234567890", "too long: your phone number should have ten digits"),
        ("voucher", "123456", "should have two letters and four digits"),
        ("born", "2031-03-03", "in the future"),
        ("born", "1985-02-30", "no such date"),
        ("note", "x" * 501, "too long"),
    ],
)
def test_what_cannot_fit_is_explained(asked, slot, value, complaint):
    conversation = asked(slot).say(f"inform({slot}={value})")
    assert complaint in conversation.reply.text
    assert conversation.acts == f"request({slot})"
    assert conversation.say(f"inform({slot}={GIVEN[slot]})").slots[slot] == GIVEN[slot]


def test_the_question_is_put_again_in_a_new_language(asked, plain):
    conversation = asked("phone", plain).say("five five five one two three four five six seven")
    reply = conversation.say("repeat()", language="es").reply
    assert (reply.language, reply.text) == ("es", "He anotado 5 5 5, 1 2 3, 4 5 6 7. ¿Es correcto?")


def test_own_prompts_win(asked, orders):
    prompts = {
        "en": {"request.phone": "Number?", "rest": "{values}, and?", "handover": "Bye, {name}."}
    }
    agent = TrainedAgent(replace(orders.domain, prompts=prompts), orders.trained)
    conversation = asked("phone", agent)
    assert conversation.reply.text == "Number?"
    assert conversation.say("five five five").reply.text == "5 5 5, and?"
    assert conversation.say("handover()").reply.text == "Bye, John Smith."


def test_keys_are_an_input(orders):
    board = Switchboard(orders, now=NOW)
    answer = board.answer({"keys": "12*5551234567#", "after": "request(phone)"})
    assert answer["slots"]["phone"]["value"] == "5551234567"
    with pytest.raises(AskbackError, match="keys are at most"):
        Keys("12a")


@pytest.mark.parametrize(
    ("language", "slot", "words", "reply"),
    [
        ("en", "voucher", "hold on", "Take your time."),
        ("es", "voucher", "un momento", "No hay prisa."),
        ("en", "voucher", "I don't have one", "I'm afraid I can't go on without the voucher code"),
        ("es", "phone", "no me acuerdo", "Lo siento, sin su teléfono"),
        ("en", "born", "3 March 2030", "That date is in the future."),
        ("es", "born", "treinta de febrero de 1985", "Lo siento, esa fecha no existe."),
    ],
)
def test_a_turn_without_a_value_gets_its_own_answer(asked, language, slot, words, reply):
    conversation = asked(slot, language=language).say(words)
    assert conversation.reply.text.startswith(reply)
    assert conversation.acts == f"request({slot})"


def test_an_earlier_value_is_mended_first(asked):
    conversation = asked("born").say("sorry, the name is wrong", typed=True)
    assert conversation.acts == "request(name)"
    assert conversation.say("Jon Smith", typed=True).acts == "request(born)"
    assert conversation.slots["name"] == "Jon Smith"


def test_a_script_presses_keys(orders, tmp_path):
    path = tmp_path / "keys.yaml"
    turn = "{after: request(phone), keys: 0551234567, slots: {phone: '0551234567'}}"
    path.write_text(f"cases: [{{name: keyed, keypad: true, turns: [{turn}]}}]")
    assert [verdict.differences for verdict in run_script(orders, path)] == [[]]
