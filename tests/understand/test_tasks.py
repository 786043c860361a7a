import tomllib
from datetime import datetime
from pathlib import Path

import pytest

from askback.acts import Hypothesis, format_acts, parse_acts
from askback.understand.decoder import Context

NOW = datetime(2027, 3, 10, 9)
ASKED = tomllib.loads(Path(__file__).with_name("tasks.toml").read_text(encoding="utf-8"))
OPENING = Context(NOW, parse_acts("greet()&ask()"), task="free")
FOUND = Context(NOW, parse_acts("offer()"), task="mine")
PROPOSED = Context(NOW, parse_acts("offer()&confirm(task=cancel)"), task="mine")
CANCELLING = Context(NOW, parse_acts("recap()"), task="cancel")
CHOOSING = Context(NOW, parse_acts("offer()&confirm(task=book)"), {"service": "nurse"}, "free")
BOOKING = Context(NOW, parse_acts("recap(service=nurse)"), {"service": "nurse"}, "book")
REFUSALS = {
    "en": [
        *("No, don't cancel", "don't cancel it", "no dont cancel my appointment", "keep it"),
        *("please do not cancel", "I don't want to cancel", "yes, don't cancel it"),
        *("no need to cancel", "yes I'll keep it", "I never said cancel", "I'd rather not cancel"),
    ],
    "es": [
        *("no lo cancele", "no, no la anule", "no quiero cancelarla", "mejor la mantengo"),
        *("no cancele mi cita", "sí, no la cancele", "déjela como está"),
    ],
}


@pytest.fixture(scope="module")
def weight(clinic):
    def of(wanted, text, context, language="en"):
        readings = clinic.decoder(language).read([Hypothesis(text, 1.0)], context)
        return sum(share for acts, share in readings if wanted in format_acts(acts))

    return of


@pytest.mark.parametrize("language", ASKED)
def test_tasks_with_like_words_are_told_apart(weight, language):
    for task, texts in ASKED[language].items():
        for text in texts:
            for other in ASKED[language]:
                share = weight(f"inform(task={other})", text, OPENING, language)
                assert share > 0.8 if other == task else share < 0.1, (text, other)


@pytest.mark.parametrize("language", REFUSALS)
@pytest.mark.parametrize("context", [OPENING, FOUND, PROPOSED, CANCELLING])
def test_a_refusal_never_cancels(weight, language, context):
    for text in REFUSALS[language]:
        assert weight("inform(task=cancel)", text, context, language) < 0.01, text
        if context in (PROPOSED, CANCELLING):
            assert weight("affirm", text, context, language) == 0, text


def test_cancel_it_agrees_at_its_recap(weight):
    for text in ("yes, cancel it", "cancel it please", "yes I'd like to cancel that one"):
        assert weight("affirm", text, CANCELLING) > 0.99, text
    assert weight("affirm", "sí, anúlela", CANCELLING, "es") > 0.99


def test_a_doubt_or_another_task_is_no_consent(weight):
    for text in (
        "cancel that",
        "what happens if I cancel",
        "yes but can I cancel later",
        "move it",
    ):
        assert weight("affirm", text, CANCELLING) < 0.01, text
    assert weight("inform(task=move)", "don't cancel it, move it", CANCELLING) > 0.8


@pytest.mark.parametrize("context", [CHOOSING, BOOKING])
def test_cancel_that_backs_out_of_a_booking(weight, context):
    for language, text in (("en", "cancel that"), ("en", "no, cancel it"), ("es", "cancele eso")):
        assert weight("deny(task=book)", text, context, language) > 0.95, text
    assert weight("deny(task=book)", "don't cancel", context) == 0
    assert weight("inform(task=cancel)", "cancel my appointment", context) > 0.95


def test_it_is_the_row_that_was_found_or_the_one_being_chosen(weight):
    assert weight("inform(task=cancel)", "cancel it", FOUND) > 0.95
    assert weight("inform(task=move)", "can I move it", FOUND) > 0.8
    assert weight("inform(task=move)", "can you move it to Monday", CHOOSING) == 0


def test_a_class_may_be_described(embedded, call):
    talk = call(embedded).say("Madrid to Sevilla tomorrow", "book it", "two", "the cheap class")
    assert talk.slots["class"] == "standard"


def test_only_a_refusal_refuses_a_move_that_has_not_begun(weight):
    for wish in ("I need to", "I want to", "I have to", "can I"):
        assert weight("inform(task=move)", f"{wish} move my appointment", OPENING) > 0.9, wish
    assert weight("inform(task=move)", "I don't want to move my appointment", OPENING) < 0.5
