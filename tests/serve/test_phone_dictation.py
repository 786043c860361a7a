from dataclasses import replace
from xml.etree import ElementTree

import pytest

from askback import Agent
from askback.acts import parse_acts
from askback.domain.asides import Approved
from tests.serve.test_phone import LINE, PUBLIC, TOKEN, Phone


@pytest.fixture
def client(client_for, orders):
    return client_for(orders, twilio_token=TOKEN, public_url=PUBLIC)


def gather(phone):
    return phone.twiml.find("Gather").attrib


def voices(phone):
    return [(say.get("language"), say.get("voice")) for say in phone.twiml.iter("Say")]


def asked_for_the_number(client):
    phone = Phone(client)
    phone.say("I'd like to place an order, a large one")
    for _ in range(8):
        slot, question = phone.state.dictating or (None, None)
        if slot == "phone":
            return phone
        phone.say("Ann Lee" if slot and not question.symbols else "yes")
    raise AssertionError(phone.text)


def test_a_key_switches_language_and_back_to_the_first_voice(client):
    phone = Phone(client, query="?language=en-GB&voice=Polly.Amy")
    assert phone.text.endswith("Para español, pulse el 9.")
    assert voices(phone) == [("en-GB", "Polly.Amy"), ("es-ES", None)]
    phone.answer(Digits="9")
    assert (gather(phone)["language"], voices(phone)) == ("es-ES", [("es-ES", None)])
    phone.say("quiero hacer un pedido grande")
    assert phone.state.language == "es" and phone.state.belief.held()["size"] == "large"
    phone.answer(Digits="9")
    assert (gather(phone)["language"], voices(phone)) == ("en-GB", [("en-GB", "Polly.Amy")])
    assert phone.state.belief.held()["size"] == "large"


def test_asking_in_words_switches_the_line_for_good(client):
    phone = Phone(client)
    phone.say("en español por favor")
    phone.say("quiero hacer un pedido")
    assert (gather(phone)["language"], phone.state.language) == ("es-ES", "es")


def test_a_number_is_keyed_and_nine_and_zero_are_only_digits(client):
    phone = asked_for_the_number(client)
    assert (gather(phone)["numDigits"], gather(phone)["speechTimeout"]) == ("10", "2")
    assert "hints" not in gather(phone)
    for keys in ("9", "0", "55550123"):
        phone.answer(Digits=keys)
    if phone.state.dictating[0] == "phone":
        phone.answer(Digits="1")
    assert phone.state.language == "en"
    assert phone.state.belief.held()["phone"] == "9055550123"


def test_a_read_back_is_digit_by_digit_and_takes_a_key_for_yes(client_for, orders):
    always_reads_back = Agent(orders.domain, orders.trained, "form")
    phone = asked_for_the_number(
        client_for(always_reads_back, twilio_token=TOKEN, public_url=PUBLIC)
    )
    phone.answer(SpeechResult="415 555 0123", Confidence="0.6")
    assert gather(phone)["hints"] == "yes,no"
    for _ in range(3):
        if phone.state.dictating[0] == "phone":
            assert not any(
                word.strip(",.?").isdigit() for word in phone.text.split() if len(word) > 2
            )
            phone.answer(Digits="1")
    assert phone.state.belief.held()["phone"] == "4155550123"


@pytest.mark.parametrize("number", [None, "+15005550001"])
def test_an_urgent_exit_is_said_whether_or_not_anyone_can_be_dialled(orders, number):
    domain = replace(orders.domain, urgent={"fire": Approved({}, {})})
    state = replace(
        orders.start()[0], acts=parse_acts("handover()"), text="Leave now.", handover="fire"
    )
    twiml = ElementTree.fromstring(str(replace(LINE, handover_number=number).reply(domain, state)))
    assert twiml.find("Say").text.startswith("Leave now.")
    assert twiml.findtext("Dial") == number


def test_a_hang_up_erases_what_was_dictated(client):
    phone = asked_for_the_number(client)
    assert "Ann Lee" in phone.state.to_json()
    phone.post(f"{PUBLIC}/twilio/voice", CallStatus="completed")
    assert phone.state.ended and "Ann Lee" not in phone.state.to_json()
