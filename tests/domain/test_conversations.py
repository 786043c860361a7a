"""The user's files, from `init` to a conversation."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from askback import Agent
from askback.domain.load import load_domain
from askback.domain.scaffold import create_agent

ODD = ["{origin}", "'; drop table x; --", "<b>", "=1+1"]
BOOKS = (
    "\ufeffLibrary list;;;;\r\n\r\ntitle;author;genre;price;shelf\r\n"
    "Salt Road;Ann Pike;Travel;9,50;x\r\n;;;;\r\nFar Islands;Ann Pike;travel ;12,25;x\r\n"
    "Night Ferry;Tom Reed;Crime;7,00;x\r\n"
)
FORM = """tasks:
  order: {function: "shop.py:order", ask: [wrapping, state, collection, model]}
slots:
  wrapping: {values: [yes, no]}
  state: {values: [NO, ON]}
  collection: {values: [09:15, 10:30]}
  model: {values: [007, 1.10]}
"""


def init(folder, name, text, language=None):
    (folder / name).write_text(text, encoding="utf-8", newline="")
    create_agent(folder / "agent", str(folder / name), language)
    return folder / "agent"


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    return Agent.train(init(tmp_path_factory.mktemp("books"), "books.csv", BOOKS))


@pytest.fixture(scope="module")
def form(tmp_path_factory):
    folder = tmp_path_factory.mktemp("form")
    (folder / "agent.yaml").write_text(FORM)
    (folder / "shop.py").write_text("def order(effect): pass")
    return Agent.train(folder)


@pytest.fixture
def with_feed(bus, tmp_path):
    """The bus agent with some files of its feed rewritten. It needs no new training."""

    def load(**files):
        folder = shutil.copytree(bus.domain.folder, tmp_path / "bus")
        for name, edit in files.items():
            path = folder / "bus" / f"{name}.txt"
            text = edit(path.read_text() if path.exists() else "")
            path.write_text(text, encoding="utf-8") if text else path.unlink()
        return Agent.load(folder)

    return load


def test_a_spreadsheets_table(books, call):
    talk = call(books)
    assert talk.reply.text.endswith("What kind of book are you looking for?")
    assert "2 books in the Travel genre" in talk.say("inform(genre=Travel)").reply.text
    assert talk.say("request(price)").reply.text == "The price is 9.50."
    assert talk.say("request(author)").reply.text == "It's by Ann Pike."


@pytest.mark.parametrize("cell", ODD)
def test_a_cell_stays_text(books, call, tmp_path, cell):
    folder = shutil.copytree(books.domain.folder, tmp_path / "books")
    with (folder / "books.csv").open("a", newline="") as table:
        table.write(f'"{cell}";Eva Ruiz;Poetry;1,00;"{cell}"\r\n')
    talk = call(Agent.load(folder)).say("inform(genre=Poetry)")
    assert cell in talk.reply.text
    assert talk.say("request(shelf)").reply.text.startswith(f"It's on shelf {cell}")


def test_training_killed_while_saving_leaves_the_earlier_one(books, call, tmp_path):
    folder = shutil.copytree(books.domain.folder, tmp_path / "books")
    dying = "import os, sys, askback; os.fsync = lambda _: os._exit(9)\n"
    dying += "askback.Agent.train(sys.argv[1], seed=5)"
    assert subprocess.run([sys.executable, "-c", dying, folder]).returncode == 9
    saved = Path(".askback", "trained.npz")
    assert (folder / saved).read_bytes() == (books.domain.folder / saved).read_bytes()
    assert call(Agent.load(folder)).say("inform(genre=Crime)").row["title"] == "Night Ferry"


@pytest.mark.parametrize(
    ("slot", "said", "value"),
    [
        ("wrapping", "yes", "yes"),
        ("wrapping", "no thanks", "no"),
        ("state", "NO", "NO"),
        ("state", "on", "ON"),
        ("collection", "10:30", "10:30"),
        ("collection", "nine fifteen", "09:15"),
        ("model", "007", "007"),
        ("model", "1.10", "1.10"),
    ],
)
def test_values_that_look_like_other_types_can_be_chosen(form, call, slot, said, value):
    others = {"wrapping": "yes", "state": "ON", "collection": "10:30", "model": "007"}
    talk = call(form).say("&".join(f"inform({s}={v})" for s, v in others.items() if s != slot))
    while f"request({slot})" not in talk.acts and talk.kinds[-1] in ("confirm", "recap"):
        talk.say("affirm()")
    assert talk.say(said, typed=True).slots.get(slot) == value


def test_values_that_look_like_other_types_are_said_as_typed(form, call):
    acts = "inform(wrapping=no)&inform(state=NO)&inform(collection=10:30)&inform(model=1.10)"
    said = call(form).say(acts).reply.text
    assert "without wrapping, state NO, collection 10:30, model 1.10" in said


@pytest.mark.parametrize(
    ("name", "header", "language", "noun"),
    [
        ("LibraryBooks2027.csv", "title", "en", ("book", "books")),
        ("recetas_caseras.csv", "nombre", "es", ("receta", "recetas")),
        ("prices.csv", "product", "en", ("product", "products")),
        ("results.csv", "name", "en", ("option", "options")),
        ("staff.csv", "name", "en", ("person", "people")),
    ],
)
def test_the_noun_comes_from_the_tables_name(tmp_path, name, header, language, noun):
    text = f"{header},category,shelf\nFirst one,sales,21\nSecond one,legal,22\n"
    if "person" in noun:
        text = f"{header},category,extension\nAnn Pike,sales,21\nTom Reed,legal,22\n"
    task = load_domain(init(tmp_path, name, text, language)).tasks["find"]
    assert (task.noun[language], task.key) == (noun, header)


def test_an_agencys_legal_name_is_not_the_agents(bus):
    assert bus.domain.name == "bus"


def test_departures_with_no_destination(bus, call):
    talk = call(bus).say("inform(origin=Mill Rd)&inform(destination=dontcare)")
    assert "route 110 towards Gull Point, is scheduled to leave at 9:18 am" in talk.reply.text
    assert "towards Harbour Quay, leaves at 9:22 am" in talk.say("next()").reply.text
    assert talk.say("request(price)").reply.text.startswith("To its last stop, Harbour Quay")
    talk.say("inform(origin=Harbour Quay)&inform(destination=dontcare)&inform(route=120)")
    assert talk.row["departs"] == "09:40"


def test_a_follow_up_plans_nothing_again(bus, call):
    planner = bus.domain.tasks["enquire"].source._searcher._planner
    talk = call(bus).say("inform(origin=Mill Rd)&inform(destination=Windmill Green)")
    plans = planner.direct, planner.with_changes, planner.possible_days
    before = [plan.cache_info().misses for plan in plans]
    talk.say("next()", "previous()", "request(price)")
    assert "£4" in talk.reply.text
    assert [plan.cache_info().misses for plan in plans] == before


JOURNEY = "inform(origin=Mill Rd)&inform(destination=Gull Point)"


def test_an_expired_feed_says_its_dates(with_feed, call):
    agent = with_feed(calendar=lambda text: text.replace("2027", "2019"))
    assert "2019-01-01 to 2019-12-31, which is past" in agent.domain.warnings[0]
    said = call(agent).say(JOURNEY).reply.text
    assert "from Tuesday 1 January 2019 to Tuesday 31 December 2019" in said


@pytest.mark.parametrize("day", ["2027-03-28", "2027-10-31"])
def test_the_day_the_clocks_change(with_feed, call, day):
    agent = with_feed(
        calendar=lambda _: "",
        calendar_dates=lambda _: (
            f"\ufeffservice_id,date,exception_type\nweek,{day.replace('-', '')},1"
        ),
    )
    talk = call(agent, now=f"{day}T00:30").say(JOURNEY)
    assert (talk.row["date"], talk.row["departs"], talk.row["duration"]) == (day, "09:18", 17)
    assert "today" in talk.reply.text


def test_headways_and_missing_times_are_said_to_be_rough(with_feed, call):
    agent = with_feed(
        stop_times=lambda text: text.replace("09:18:00,09:18:00", ","),
        frequencies=lambda _: (
            "trip_id,start_time,end_time,headway_secs\nout9,09:00:00,09:30:00,600"
        ),
    )
    talk = call(agent).say(JOURNEY)
    assert "at about 9:07 am" in talk.reply.text
    assert talk.say("next()").row["departs"] == "09:17"
