import shutil
import threading
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from twilio.request_validator import RequestValidator

from askback import Agent
from askback.acts import parse_acts
from askback.agent.expecting import expect
from askback.domain.effect import Done
from askback.errors import AskbackError
from askback.serve.exchange import Exchange
from askback.serve.phone import routes
from askback.serve.phone.keypad import Keypad
from askback.serve.phone.twiml import Line, hints

TOKEN, PUBLIC = "twilio-test-token", "https://voice.example.com/pizza"
ORDER = "I'd like two large pepperoni pizzas"
LINE = Line(PUBLIC, "en", "en-US", None, None)


class Phone:
    """Plays Twilio: signs each request, and follows the URL that the last TwiML gave."""

    def __init__(self, client, sid="CA1", query=""):
        self.client, self.sid = client, sid
        self.post(f"{PUBLIC}/twilio/voice{query}")

    def post(self, url, **fields):
        form = {"CallSid": self.sid, "From": "+15005550006", "CallerName": ""} | fields
        headers = {"X-Twilio-Signature": RequestValidator(TOKEN).compute_signature(url, form)}
        response = self.client.post(url.removeprefix(PUBLIC), data=form, headers=headers)
        assert response.status_code == 200, response.text
        assert response.headers["content-type"].startswith("text/xml")
        self.twiml = ElementTree.fromstring(response.content)
        return self.text

    def answer(self, **fields):
        return self.post(self.twiml.find("Gather").get("action"), **fields)

    def say(self, text):
        return self.answer(SpeechResult=text, Confidence="0.97")

    @property
    def text(self):
        return " ".join(say.text for say in self.twiml.iter("Say"))

    @property
    def redirect(self):
        return self.twiml.find("Redirect").text

    @property
    def verbs(self):
        return [verb.tag for verb in self.twiml]

    @property
    def state(self):
        return self.client.portal.call(self.client.app.state.desk.state, self.sid)


@pytest.fixture
def line_for(client_for):
    return lambda agent, **more: client_for(agent, twilio_token=TOKEN, public_url=PUBLIC, **more)


def with_function(agent, run):
    tasks = {name: replace(task, run=run) for name, task in agent.domain.tasks.items()}
    copy = Agent(replace(agent.domain, tasks=tasks), agent.trained)
    copy.decoders = agent.decoders
    return copy


def test_the_route_needs_its_token_a_public_url_and_a_signature(client_for, line_for, pizza):
    assert client_for(pizza).post("/twilio/voice").status_code in (404, 405)
    with pytest.raises(AskbackError, match="public-url"):
        client_for(pizza, twilio_token=TOKEN)
    client, form = line_for(pizza), {"CallSid": "CA1"}
    local = RequestValidator(TOKEN).compute_signature(f"{client.base_url}/twilio/voice", form)
    for headers in ({}, {"X-Twilio-Signature": local}):
        assert client.post("/twilio/voice", data=form, headers=headers).status_code == 403


def test_two_calls_from_one_number_are_two_conversations(line_for, pizza):
    client = line_for(pizza)
    one, two = Phone(client, "CA1"), Phone(client, "CA2")
    one.say("a large one with ham")
    two.say("a small one with tuna")
    assert one.state.belief.held()["topping"] == "ham"
    assert two.state.belief.held()["topping"] == "tuna"


def test_confidence_that_is_absent_empty_or_zero_is_unknown(line_for, pizza):
    client, beliefs = line_for(pizza), []
    for sid, confidence in enumerate([None, "", "0.0", "nan", "0.4"]):
        phone = Phone(client, f"CA{sid}")
        phone.answer(
            SpeechResult=ORDER, **({} if confidence is None else {"Confidence": confidence})
        )
        beliefs.append(phone.state.belief)
    assert beliefs[0] == beliefs[1] == beliefs[2] == beliefs[3] != beliefs[4]
    assert beliefs[0].held()["topping"] == "pepperoni"


def test_three_silences_end_the_call(line_for, pizza):
    phone = Phone(line_for(pizza))
    assert phone.twiml.find("Gather").get("actionOnEmptyResult") == "true"
    for _ in range(2):
        assert "didn't hear" in phone.answer() and phone.verbs == ["Gather"]
    assert phone.answer().endswith("Goodbye.") and phone.verbs == ["Say", "Hangup"]


def test_text_stays_text_and_telephone_numbers_are_spelled(pizza):
    text = "Elephant & Castle <Hangup/>\x0b at 9:05, £1,200.50. Ring 01223 350688."
    twiml = LINE.reply(pizza.domain, replace(pizza.start()[0], text=text))
    said = ElementTree.fromstring(str(twiml)).find("Gather/Say").text
    assert said.startswith("Elephant & Castle <Hangup/> at 9:05, £1,200.50. Ring ")
    assert "one two two three, three five" in said


def test_hints_follow_the_question_and_keep_to_the_limits(line_for, pizza):
    phone = Phone(line_for(pizza))
    assert "pepperoni" in phone.twiml.find("Gather").get("hints").split(",")
    phone.say(ORDER)
    assert phone.twiml.find("Gather").get("hints").startswith("yes,no,")
    names = ("Paris, Texas", "$TIME", "x" * 101, *(f"stop {n}" for n in range(600)))
    expected = replace(expect(pizza.domain, phone.state), phrases=(), names=names)
    listed = hints(expected).split(",")
    assert len(listed) == 500 and listed[:3] == ["Paris Texas", "TIME", "stop 0"]


def test_a_retry_of_the_turn_that_books_books_once(line_for, pizza):
    effects = []
    phone = Phone(line_for(with_function(pizza, lambda e: effects.append(e) or Done("77"))))
    phone.say(ORDER)
    assert phone.verbs == ["Say", "Gather"]  # The values cannot be talked over.
    assert "pepperoni" in phone.twiml[0].text and phone.twiml[1][0].text.startswith("Shall I")
    url = phone.twiml.find("Gather").get("action")
    first = phone.post(url, SpeechResult="yes please", Confidence="0.97")
    assert "77" in first and phone.post(url, SpeechResult="yes please", Confidence="0.97") == first
    assert len(effects) == 1


def test_an_order_by_keypad(line_for, pizza):
    phone = Phone(line_for(pizza))
    phone.say("a pepperoni pizza please")
    for _ in range(2):  # In whichever order the policy has learned to ask.
        if "size" in phone.text:
            assert "press 1 for small, 2 for medium" in phone.answer()
            phone.answer(Digits="2")
        else:
            assert "type the number" in phone.answer()
            assert phone.twiml.find("Gather").get("numDigits") == "2"
            phone.answer(Digits="12")
    recap = phone.text
    assert "medium" in recap and "12" in recap and phone.answer(Digits="*") == recap
    assert "press 1 for yes or 2 for no" in phone.answer(Digits="7")
    assert "Your order is placed" in phone.answer(Digits="1")


def test_keys_pick_one_of_two(pizza):
    state = replace(pizza.start()[0], acts=parse_acts("select(topping=ham,topping=tuna)"))
    keypad = Keypad(pizza.domain, state)
    assert keypad.turn("2")["acts"][0]["acts"] == "inform(topping=tuna)"
    assert keypad.advice() == "You can also press 1 for ham or 2 for tuna."


def test_zero_dials_a_person_or_says_that_there_is_none(line_for, pizza):
    phone = Phone(line_for(pizza, handover_number="+15005550001"))
    phone.answer(Digits="0")
    dial = phone.twiml.find("Dial")
    assert dial.text == "+15005550001"
    assert "no one" in phone.post(dial.get("action"), DialCallStatus="busy")
    assert phone.post(dial.get("action"), DialCallStatus="completed") == ""
    alone = Phone(line_for(pizza), "CA2")
    assert alone.say("I want to talk to a person").startswith("Sorry, there's no one")
    assert alone.verbs == ["Say", "Hangup"]


def test_a_slow_booking_gets_one_moment_and_a_redirect(line_for, pizza, monkeypatch):
    ready, effects = threading.Event(), []
    slow = with_function(pizza, lambda e: effects.append(e) or (ready.wait(20) and Done("77")))
    phone = Phone(line_for(slow))
    phone.say(ORDER)
    with monkeypatch.context() as patch:
        patch.setattr(routes, "PATIENCE", 0.05)
        assert phone.say("yes please") == "One moment, please."
        phone.post(phone.redirect)
        assert phone.verbs == ["Say", "Redirect"]
    ready.set()
    assert "77" in phone.post(phone.redirect) and len(effects) == 1


def test_a_redirect_holds_no_words_and_only_waits_for_the_stored_turn(line_for, pizza, monkeypatch):
    ready, effects = threading.Event(), []
    agent = with_function(pizza, lambda e: effects.append(e) or Done("77"))
    slow, other = line_for(agent), line_for(agent)
    phone, advance = Phone(slow), Exchange.advance
    phone.say(ORDER)
    before = phone.state
    with monkeypatch.context() as patch:
        patch.setattr(routes, "PATIENCE", 0.01)
        patch.setattr(Exchange, "advance", lambda self: ready.wait(20) and advance(self))
        phone.say("yes please")
        assert "yes" not in phone.redirect and "0.97" not in phone.redirect
        for _ in range(routes.MAX_BLIND_WAITS):  # The server that has the turn goes on waiting.
            assert phone.post(phone.redirect) == "One moment, please."
        phone.client = other
        assert "say it again" in phone.post(phone.redirect) and phone.state == before
    ready.set()
    assert "77" in phone.say("yes") and len(effects) == 1
    assert "turn=3" in phone.twiml.find("Gather").get("action")


def test_a_lost_turn_is_asked_for_again_but_only_once(line_for, pizza, monkeypatch):
    phone = Phone(line_for(pizza))
    with monkeypatch.context() as patch:
        patch.setattr(routes, "PATIENCE", 0)
        phone.post(f"{PUBLIC}/twilio/voice?turn=1&waits=1")
        while phone.verbs == ["Say", "Redirect"]:
            phone.post(phone.redirect)
        assert "say it again" in phone.text
        again = phone.twiml.find("Gather").get("action")
        assert "gone wrong" in phone.post(f"{again}&waits={routes.MAX_BLIND_WAITS}")
    assert "pepperoni" in phone.post(again, SpeechResult=ORDER, Confidence="0.97")
    assert "repeated" not in phone.twiml.find("Gather").get("action")


def test_a_function_that_raises_is_never_told_as_done(line_for, pizza, tmp_path):
    folder = shutil.copytree(pizza.domain.folder, tmp_path / "pizza")
    (folder / "kitchen.py").write_text("def order(effect):\n    raise OSError('no oven')\n")
    phone = Phone(line_for(Agent.load(folder)))
    phone.say(ORDER)
    assert "can't tell whether" in phone.say("yes please") and phone.verbs == ["Gather"]


def test_a_failure_is_an_apology_in_the_language_of_the_call(line_for, pizza, monkeypatch):
    phone = Phone(line_for(pizza), query="?language=es-MX&voice=Polly.Mia")
    assert phone.text.startswith("Hola") and "grande" in phone.say("una pizza grande de atún")
    assert phone.twiml.find("Gather").get("language") == "es-MX"
    assert phone.twiml.find(".//Say").attrib == {"language": "es-MX", "voice": "Polly.Mia"}
    monkeypatch.setattr(phone.client.app.state.desk, "turn", lambda *a, **k: 1 / 0)
    assert phone.say("sí").startswith("Lo siento") and phone.verbs == ["Say", "Hangup"]
