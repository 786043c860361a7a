from datetime import date

import pytest

from askback.acts import Window
from askback.language.language import load_language
from askback.language.saying import Sayer

TODAY = date(2027, 3, 10)


@pytest.mark.parametrize(
    ("method", "arguments", "english", "spanish"),
    [
        ("date", (TODAY, TODAY), "today", "hoy"),
        ("date", (date(2027, 3, 11), TODAY), "tomorrow", "mañana"),
        ("date", (date(2027, 3, 12), TODAY), "on Friday 12 March", "el viernes 12 de marzo"),
        (
            "date",
            (date(2028, 2, 3), TODAY),
            "on Thursday 3 February 2028",
            "el jueves 3 de febrero de 2028",
        ),
        ("bare_date", (TODAY, TODAY), "Wednesday 10 March", "miércoles 10 de marzo"),
        ("bare_date", (TODAY,), "Wednesday 10 March 2027", "miércoles 10 de marzo de 2027"),
        ("time", (17 * 60 + 12,), "5:12 pm", "las 17:12"),
        ("time", (65,), "1:05 am", "la 1:05"),
        ("time", (720,), "noon", "las 12:00"),
        ("time", (24 * 60 + 40,), "12:40 am", "las 0:40"),
        ("window", (Window(960, None),), "from 4 pm", "a partir de las 16:00"),
        ("window", (Window(None, 540),), "by 9 am", "antes de las 9:00"),
        ("window", (Window(1020, 1020),), "at 5 pm", "a las 17:00"),
        ("window", (Window(300, 780),), "in the morning", "por la mañana"),
        ("window", (Window(60, 150),), "between 1 am and 2:30 am", "entre la 1:00 y las 2:30"),
        ("price", (12.5, "GBP"), "£12.50", "12,50 £"),
        ("price", (31, "EUR"), "€31", "31 €"),
        ("price", (0.1 + 0.2, None), "0.30", "0,30"),
        ("price", (1.125, "KWD"), "1.125 KWD", "1,125 KWD"),
        ("price", (12500.5, "CHF"), "12,500.50 CHF", "12.500,50 CHF"),
        ("duration", (0,), "0 minutes", "0 minutos"),
        ("duration", (61,), "1 hour and 1 minute", "1 hora y 1 minuto"),
        ("duration", (120,), "2 hours", "2 horas"),
        ("number", (3,), "3", "3"),
        ("join", ([],), "", ""),
        ("join", (["León"],), "León", "León"),
        ("join", (["León", "Lugo", "Irún"],), "León, Lugo and Irún", "León, Lugo e Irún"),
        ("join", (["agua", "hielo"],), "agua and hielo", "agua y hielo"),
        ("join", (["Lugo", "Oviedo"], "or"), "Lugo or Oviedo", "Lugo u Oviedo"),
        ("join", (["7", "8"], "or"), "7 or 8", "7 u 8"),
        ("join", (["10", "11"], "or"), "10 or 11", "10 u 11"),
    ],
)
def test_words(method, arguments, english, spanish):
    said = [getattr(Sayer(load_language(code)), method)(*arguments) for code in ("en", "es")]
    assert said == [english, spanish]
