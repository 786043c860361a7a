"""Every language keeps the contract, and a new one needs nothing but its folder."""

import re
import shutil
import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

import askback.language
from askback import Agent
from askback.domain.scaffold import create_agent
from askback.domain.words import noun_for, words_for
from askback.errors import LanguageError
from askback.language.contract import check_language
from askback.language.language import Language, language_codes, load_language

TURNS = tomllib.loads((files("askback.understand") / "turns.toml").read_text(encoding="utf-8"))
# A toy language: English, but for these words.
TOY = {"from": "fra", "tomorrow": "morgen", "Hello": "Hej", "restaurant": "spisested"}


@pytest.fixture
def copied(tmp_path):
    return Path(shutil.copytree(load_language("en").folder, tmp_path / "languages" / "xx"))


def rewrite(path, pattern, new):
    text = path.read_text(encoding="utf-8")
    path.write_text(re.sub(pattern, new, text, flags=re.MULTILINE), encoding="utf-8")


@pytest.mark.parametrize("code", language_codes())
def test_contract(code):
    check_language(load_language(code), TURNS)


@pytest.mark.parametrize(
    ("name", "pattern", "new", "fault"),
    [
        ("calendar.toml", r'\["am", "pm"\]', '["pm", "am"]', "'12:01 pm' is said for"),
        ("calendar.toml", r"^on_date =", "ondate =", "say.forms.on_date is missing"),
        ("calendar.toml", r"^oclock =", "oklock =", "words.oklock is no class"),
        ("calendar.toml", r'"Monday", ', "", "say.weekdays needs 7"),
        ("calendar.toml", r"^\[habits\]", "[habits", "line 4"),
        ("columns.toml", r"^origin =", "start =", "clues.origin is missing"),
        ("dictation.toml", r"^ends =", "stops =", "words.ends is missing"),
        ("names.toml", r"^vowels =", "vocals =", "sounds.vowels is missing"),
        ("names.toml", r"^q = .*", "", "spelling.letters lacks q"),
        ("phrases.toml", r"^restart =", "again =", "the rule talk.restart is missing"),
        ("phrases.toml", r"^\[journey.price\]", "[journey.fare]", "journey.price is missing"),
        ("phrases.toml", r'^bye = \["', 'bye = ["(', "talk.bye: the brackets do not match"),
        ("prompts.toml", r"^greet =", "hello =", "say.greet is missing"),
        ("prompts.toml", r"\{tasks\}", "{jobs}", "say.greet has no placeholder {jobs}"),
        ("words.txt", r"(?s).+", "a few", "has 2 common words"),
    ],
)
def test_a_fault_is_named(copied, name, pattern, new, fault):
    rewrite(copied / name, pattern, new)
    with pytest.raises(LanguageError, match=f"{name}: .*{re.escape(fault)}"):
        check_language(Language("xx", copied), TURNS)


def test_a_missing_file_is_named(copied):
    (copied / "prompts.toml").unlink()
    with pytest.raises(LanguageError, match=r"prompts\.toml is missing"):
        check_language(Language("xx", copied))


def test_a_new_language_needs_only_its_folder(copied, tmp_path, monkeypatch, call):
    for path in copied.glob("*.toml"):
        for old, new in TOY.items():  # Keys and the names of rules stay.
            rewrite(path, rf"(?<![\w<:{{])(?<!^){old}\b(?![>}}]| =)", new)
    monkeypatch.setattr(
        askback.language, "__path__", [*askback.language.__path__, str(copied.parent)]
    )
    check_language(load_language("xx"), TURNS)
    assert noun_for("restaurantes", "xx")[0] == "spisested"
    assert words_for("teléfono", {}, ["xx"])["xx"][0] == "phone number"

    feed = Path(__file__).parents[1] / "cases" / "feeds" / "en"
    create_agent(tmp_path / "agent", str(feed), "xx")
    talk = call(Agent.train(tmp_path / "agent"))
    assert talk.reply.text.startswith("Hej")
    talk.say("to York fra Leeds morgen", typed=True)
    assert talk.slots == {"origin": "Leeds", "destination": "York", "date": "2027-03-11"}
    assert "fra Leeds" in talk.reply.text
    assert "morgen" in talk.reply.text
