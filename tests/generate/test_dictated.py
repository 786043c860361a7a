from datetime import datetime
from functools import cache
from pathlib import Path

import pytest

from askback.acts import Kind, act
from askback.acts.dictation import Ask, Question
from askback.domain.load import load_domain
from askback.generate.message import Cue, Message, Misfit
from askback.generate.templates import Templates
from askback.language.aloud import Aloud
from askback.language.language import load_language

SYMBOLS = {"phone": "5551234567", "voucher": "AY1234", "born": "19850303", "name": "AMY LEE"}


@cache
def templates(language):
    return Templates(load_domain(Path(__file__).parents[1] / "agents" / "orders"), language)


def say(language, slot, ask, start, end, **details):
    kind = Kind.CONFIRM if ask is Ask.READ_BACK else Kind.REQUEST
    question, acts = Question(ask, SYMBOLS[slot], start, end), (act(kind, slot, "Amy Lee"),)
    message = Message(acts, "order", datetime(2027, 3, 10), dictation=question, **details)
    return templates(language).say(message)


@pytest.mark.parametrize(
    ("slot", "start", "end", "english", "spanish"),
    [
        ("phone", 6, 10, "the last four digits", "las cuatro últimas cifras"),
        ("phone", 0, 3, "the first three digits", "las tres primeras cifras"),
        ("phone", 3, 6, "the three digits after 5 5 5", "que van después de 5 5 5"),
        ("voucher", 0, 1, "the first letter", "la primera letra"),
        ("born", 0, 4, "the year", "el año"),
        ("born", 4, 8, "the day and the month", "el día y el mes"),
        ("name", 4, 7, "your surname", "su apellido"),
        ("name", 0, 2, "the first two letters of your first name", "las dos primeras letras"),
    ],
)
def test_a_part_is_asked_for_as_a_person_would(slot, start, end, english, spanish):
    assert english in say("en", slot, Ask.PART, start, end)
    assert spanish in say("es", slot, Ask.PART, start, end)


@pytest.mark.parametrize(
    ("language", "slot", "spoken"),
    [
        ("en", "phone", "five five five, one two three, four five six seven."),
        ("en", "voucher", "eigh for Alpha, Y for Yankee, one two three four."),
        ("en", "born", "the third of March nineteen eighty five."),
        ("en", "name", "Amy Lee, spelt eigh, M, Y; L, E, E. Is that right?"),
        ("es", "voucher", "A de Antonio, i griega de Yegua, uno dos tres cuatro."),
        ("es", "born", "tres de marzo de mil novecientos ochenta y cinco."),
        ("es", "name", "A, M, i griega; L, E, E."),
    ],
)
def test_a_voice_reads_back_unmistakably(language, slot, spoken):
    text = say(language, slot, Ask.READ_BACK, 0, len(SYMBOLS[slot]))
    assert spoken in Aloud(load_language(language)).words(text)


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("slot", SYMBOLS)
def test_every_question_has_words_and_is_reworded(language, slot):
    size = len(SYMBOLS[slot])
    for ask in list(Ask)[: Ask.ACCEPT]:
        for start in range(size):
            for end in (start + 1, size):
                first = say(language, slot, ask, start, end)
                again = say(language, slot, ask, start, end, attempt=1)
                assert first.endswith(("?", "."))
                assert first != again or (ask is Ask.REST and first.startswith(("Go on", "Siga")))
        for misfit in Misfit:
            assert say(language, slot, ask, 0, size, misfit=misfit, cue=Cue.HELP)
