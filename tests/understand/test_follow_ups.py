"""Turns that lean on the one before: an hour's half of the day, and a column of the offered row."""

from datetime import datetime

import pytest

from askback.acts import Hypothesis, format_acts, parse_acts
from askback.domain.load import load_domain
from askback.understand.decoder import Context
from askback.understand.loading import load_decoder
from askback.understand.training import train_decoder

NOW = datetime(2027, 3, 10, 9)
ALARM = """
language: [en, es]
tasks:
  wake: {function: "act.py:wake", ask: [time, room], words: {en: wake me, es: despiértame}}
slots: {time: {type: time}, room: {type: number}}
"""
BOOKS = """
language: es
tasks:
  buscar: {table: rows.csv, key: titulo, search: [genero, formato, zona], tell: [autor]}
"""
ROWS = """titulo,genero,formato,zona,autor
Niebla,novela,bolsillo,norte,Unamuno
Azul,poesía,tapa dura,sur,Darío
"""


def reader(folder, agent):
    (folder / "agent.yaml").write_text(agent, "utf-8")
    (folder / "act.py").write_text("def wake(effect):\n    return 'A1'\n")
    (folder / "rows.csv").write_text(ROWS, "utf-8")
    domain = load_domain(folder)
    decoders = {c: load_decoder(domain, c, train_decoder(domain, c, 0)) for c in domain.languages}

    def read(code, after, text, **values):
        context = Context(NOW, parse_acts(after), values, typed=True)
        return format_acts(decoders[code].read([Hypothesis(text, 1.0)], context)[0].acts)

    return read


@pytest.fixture(scope="module")
def alarm(tmp_path_factory):
    return reader(tmp_path_factory.mktemp("alarm"), ALARM)


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    return reader(tmp_path_factory.mktemp("books"), BOOKS)


@pytest.mark.parametrize(
    ("code", "held", "text", "meant"),
    [
        ("en", "19:00", "in the morning", "07:00"),
        ("en", "07:00", "in the morning", "07:00"),
        ("en", "19:00", "no, in the morning", "07:00"),
        ("en", "19:00", "make it in the morning", "07:00"),
        ("en", "07:30", "pm", "19:30"),
        ("en", "11:00", "at night", "23:00"),
        ("en", "16:00", "in the morning", "04:00"),
        ("en", "13:00", "at night", "01:00"),
        ("en", "12:00", "in the evening", "18:00..24:00"),
        ("en", "10:00", "in the afternoon", "13:00..18:00"),
        ("en", "19:00", "any time in the morning", "05:00..13:00"),
        ("en", "18:00..24:00", "in the morning", "05:00..13:00"),
        ("es", "07:00", "por la tarde", "19:00"),
        ("es", "19:00", "de la mañana", "07:00"),
        ("es", "08:00", "por la noche, por favor", "20:00"),
    ],
)
def test_a_part_of_the_day_keeps_a_forms_hour(alarm, code, held, text, meant):
    for after in ("request(room)", f"recap(time={held},room=12)"):
        assert f"inform(time={meant})" in alarm(code, after, text, time=held)


@pytest.mark.parametrize(
    ("code", "first", "then", "slot", "meant"),
    [
        ("en", "tomorrow at seven", "in the evening", "depart", "19:00.."),
        ("en", "tomorrow at ten", "in the evening", "depart", "22:00.."),
        ("en", "tomorrow, arriving by nine", "in the evening", "arrive", "..21:00"),
        ("en", "tomorrow at 7 am", "what about the evening", "depart", "18:00..24:00"),
        ("en", "tomorrow at 2 pm", "in the morning", "depart", "05:00..13:00"),
        ("en", "right now", "in the evening", "depart", "18:00..24:00"),
        ("es", "mañana a las siete", "por la tarde", "depart", "19:00.."),
        ("es", "mañana a las siete", "no, de la tarde", "depart", "19:00.."),
    ],
)
def test_a_part_of_the_day_keeps_a_journeys_hour(rail, call, code, first, then, slot, meant):
    route = {"en": "from Leeds to York", "es": "de León a Sevilla"}[code]
    assert call(rail[code]).say(f"{route} {first}", then, typed=True).slots[slot] == meant


@pytest.mark.parametrize(("tickets", "backs_out"), [("a ticket", True), ("two tickets", False)])
def test_only_needing_no_ticket_at_all_backs_out(embedded, tickets, backs_out):
    context = Context(NOW, parse_acts("recap(passengers=2)"), {"passengers": "2"}, "book", True)
    heard = [Hypothesis(f"I don't need {tickets}", 1.0)]
    read = format_acts(embedded.decoder("en").read(heard, context)[0].acts)
    assert ("deny(task=book)" in read) == backs_out


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("dígame el formato", "request(formato)"),
        ("¿y de qué zona es?", "request(zona)"),
        ("¿de qué género es?", "request(genero)"),
        ("¿y el formato?", "request(formato)"),
        ("¿en qué formato viene?", "request(formato)"),
        ("¿me puede decir el género, por favor?", "request(genero)"),
        ("quisiera saber la zona", "request(zona)"),
        ("me da igual el formato", "inform(formato=dontcare)"),
        ("quiero cambiar el formato", "deny(formato)"),
    ],
)
def test_a_searched_column_can_be_asked_about_in_spanish(books, text, meant):
    assert books("es", "offer(titulo=Niebla)", text, formato="bolsillo", zona="norte") == meant
