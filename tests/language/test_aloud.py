import random
import re
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from askback.acts import DAY, Window
from askback.errors import LanguageError
from askback.language.aloud import Aloud
from askback.language.contract import _misspoken
from askback.language.language import Language, load_language
from askback.language.number_words import NumberWords
from askback.language.numerals import Numerals
from askback.language.quantities import QuantityReader
from askback.language.saying import Sayer
from askback.language.tokens import tokenize

ALOUD = {code: Aloud(load_language(code)) for code in ("en", "es")}
CASES = [
    (path.stem, *line.split(" | "))
    for path in sorted((Path(__file__).parent / "aloud").glob("*.txt"))
    for line in path.read_text(encoding="utf-8").splitlines()[1:]
]


@pytest.mark.parametrize(("code", "written", "spoken"), CASES)
def test_is_spoken_as(code, written, spoken):
    assert ALOUD[code].words(written) == spoken


@pytest.mark.parametrize("code", ALOUD)
def test_numbers_read_back(code):
    language = load_language(code)
    words, reader = NumberWords(language), Numerals(language.data("calendar")["numerals"])
    for n in [*range(1100), *random.Random(0).sample(range(100_000), 500)]:
        tokens = tokenize(words.number(str(n)))
        end, numeral = reader.read(tokens, 0)
        assert (end, numeral.value) == (len(tokens), n)


@pytest.mark.parametrize("code", ALOUD)
def test_times_read_back(code):
    language = load_language(code)
    say, reader = Sayer(language), QuantityReader(language)
    for minute in range(1, DAY):
        spoken = ALOUD[code].words(say.window(window := Window(minute, minute)))
        found = reader.find(tokenize(spoken.replace("un minuto", "uno")), datetime(2027, 3, 10))
        assert str(window) in [v for mention in found for v, _ in mention.candidates], spoken


@pytest.mark.parametrize("code", ALOUD)
def test_any_text_loses_its_digits_and_raises_nothing(code):
    draw = random.Random(1)
    bits = [*"0011259 ,.:-/$€%()+ºªAN٣{}", "St", " pm", "th", " March", " km", "9" * 20, "2027-"]
    for _ in range(3000):
        text = "".join(draw.choices(bits, k=draw.randint(1, 12)))
        assert not re.search(r"\d", ALOUD[code].words(text)), text
    assert not re.search(r"\d", ALOUD[code].words("$" + "9" * 5000))


def copied(tmp_path):
    return Language("xx", Path(shutil.copytree(load_language("en").folder, tmp_path / "xx")))


def test_the_file_is_optional(tmp_path):
    language = copied(tmp_path)
    (language.folder / "aloud.toml").unlink()
    assert Aloud(language).words("5 pm") == "5 pm"
    assert not list(_misspoken(language))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("{0:date}", "{0:day}", "a way that is not there"),
        ("<saint>", "<holy>", "'holy' is missing"),
    ],
)
def test_a_wrong_rule_is_named(tmp_path, old, new, fault):
    path = (language := copied(tmp_path)).folder / "aloud.toml"
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(LanguageError, match=fault):
        Aloud(language)


def test_the_contract_finds_digits_that_are_left(tmp_path):
    path = (language := copied(tmp_path)).folder / "aloud.toml"
    path.write_text(path.read_text(encoding="utf-8").replace("{0:number}", "{0}"), encoding="utf-8")
    assert "has digits" in next(_misspoken(language))
