import shutil
from pathlib import Path

import pytest

from askback.acts import format_acts
from askback.domain.effect import Done, Effect, Rejected
from askback.domain.load import load_domain
from askback.domain.model import Need, SlotType
from askback.domain.words import words_for
from askback.errors import DomainError

EXAMPLES = Path(__file__).parents[2] / "examples"
AGENT = """\
language: [en, es]
tasks:
  find:
    table: rows.csv
    key: name
    search: [food, part.of town]
    required: [food]
    tell: [addr]
  book:
    function: act.py:book
    after: find
    ask: [people, day, at, extra]
slots:
  food:
    values: [Welsh, thai]
    spoken: {thai: {es: tailandesa}}
    aliases: {thai: Siamese}
  people: {min: 1, max: 8, resets: at}
  day: {type: date}
  at: {role: arrive}
  extra: {values: [yes, no, 10:30, 007, 1.10], default: NO}
examples:
  - I fancy {food}
  - {say: something spicy, acts: inform(food=siamese)}
prompts:
  greet: {es: Hola.}
  bye: Ciao.
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "rows.csv").write_text("name,food,part.of town,addr\nKoi,Thai,north,1 Road\n")
    (tmp_path / "act.py").write_text("def book(effect):\n    return 'A1'\n")

    def load(old="", new=""):
        assert old in AGENT
        (tmp_path / "agent.yaml").write_text(AGENT.replace(old, new, 1))
        return load_domain(tmp_path)

    return load


def test_tasks_slots_examples_and_prompts(load):
    domain = load()
    find, book = domain.tasks.values()
    assert find.slots == {"food": "required", "part.of town": "narrowing", "name": "optional"}
    assert domain.slots["name"].type is SlotType.NAME
    assert [field.name for field in find.fields] == ["food", "part.of town", "addr"]
    assert (book.slots["extra"], domain.slots["extra"].default) == (Need.OPTIONAL, "no")
    assert format_acts(domain.examples[1].acts) == "inform(food=Thai)"
    assert domain.prompts == {"en": {"bye": "Ciao."}, "es": {"greet": "Hola.", "bye": "Ciao."}}
    assert domain.where("prompts", "greet", "es").endswith("agent.yaml:26")
    assert domain.warnings == ()


@pytest.mark.parametrize(
    ("slot", "value", "canonical"),
    [
        ("food", " THAI", "Thai"),
        ("food", "tailandesa", "Thai"),
        ("food", "welsh", "Welsh"),
        ("food", "Greek", None),
        ("food", "dontcare", None),
        ("part.of town", "dontcare", "dontcare"),
        ("people", "08", "8"),
        ("people", "9", None),
        ("people", "dontcare", None),
        ("people", "9" * 50, None),
        ("day", "2027-03-11", "2027-03-11"),
        ("day", "2027-04-31", None),
        ("day", "20270311", None),
        ("at", "9:00", "..09:00"),
        ("at", "soon", None),
        ("extra", "1.10", "1.10"),
        ("task", "Book", "book"),
        ("task", "fly", None),
        ("nothing", "x", None),
    ],
)
def test_canonical(load, slot, value, canonical):
    assert load().canonical(slot, value) == canonical


def test_a_catalog_is_the_same_object_until_its_values_change(load, tmp_path):
    domain = load()
    before = domain.catalog("food")
    assert domain.catalog("food") is before
    with (tmp_path / "rows.csv").open("a") as file:
        file.write("Bo,Greek,south,2 Road\n")
    assert [entry.value for entry in domain.catalog("food").entries] == ["Thai", "Greek", "Welsh"]
    assert domain.canonical("food", "siamese") == "Thai"


def test_an_alias_for_a_lost_row_is_only_a_warning(load):
    (warning,) = load("{thai: Siamese}", "{tai: Siamese}").warnings
    assert warning.endswith("agent.yaml:17: 'food' has no value 'tai'; did you mean 'Thai'?")


def test_the_fingerprint_follows_what_training_depends_on(load):
    fingerprint = load().fingerprint
    assert load("Ciao", "Bye").fingerprint == load("Welsh", "Cuban").fingerprint == fingerprint
    assert load("fancy", "want").fingerprint != fingerprint != load("max: 8", "max: 9").fingerprint


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("language", "langauge", ":1: unknown key 'langauge'; did you mean 'language'"),
        ("language: [en, es]", "format: 2\nnew: x", ":1: this askback reads format 1"),
        ("[en, es]", "[en, fr]", ":1: no language 'fr'"),
        ("aliases", "alias", ":17: unknown key 'alias'; did you mean 'aliases'"),
        ("{es: tai", "{sp: tai", ":16: no language 'sp'"),
        ("[addr]", "[adr]", ":8: .*no column 'adr'; did you mean 'addr'"),
        ("[addr]", "[[addr]]", ":8: .*should list names"),
        ("key: name", "key: nmae", ":5: .*no column 'nmae'"),
        ("key: name", "ask: name", ":5: a task with `table` has no `ask`"),
        ("required: [food]", "required: [fod]", ":7: .*did you mean 'food'"),
        ("after: find", "after: fnd", ":11: .*did you mean 'find'"),
        ("act.py", "acts.py", ":10: no file 'acts.py'.*did you mean 'act.py'"),
        ("py:book", "py:boook", ":10: act.py has no function 'boook'; did you mean 'book'"),
        ("[people,", "[peeple,", ":12: .*did you mean 'people'"),
        ("[people,", "[", ":18: no task uses the slot 'people'"),
        ("min: 1", "min: one", ":18: `slots.people.min` should be a whole number"),
        ("min: 1", "min: 9", ":18: `min` is above `max`"),
        ("resets: at", "resets: att", ":18: .*did you mean 'at'"),
        ("{type: date}", "{type: day}", ":19: .*cannot be 'day'; choose 'place'"),
        ("{type: date}", "", ":19: 'day' needs `values`"),
        ("{type: date}", "{type: name}", ":19: 'day' is a name, .*give it `values`"),
        ("{type: date}", "{type: choice}", ":19: 'day' is a choice, .*give it `values`"),
        ("{type: date}", "{role: origin}", ":19: 'day' is a place, .*give it `values`"),
        ("default: NO", "default: maybe", ":21: 'maybe' is not a value"),
        ("default: NO", "aliases: {yess: yep}", ":21: .*no value 'yess'; did you mean 'yes'"),
        ("{food}", "{foods}", ":23: no slot is called 'foods'"),
        ("I fancy {food}", "{food}", ":23: .*put it in quotes"),
        ("inform(", "infrom(", ":24: no act is called 'infrom'"),
        ("Ciao.", "{name}", ":27: .*in quotes"),
        (AGENT, "", ":1: `tasks` is missing"),
    ],
    ids=lambda value: value[:15],
)
def test_errors_name_the_line_and_remedy(load, old, new, message):
    with pytest.raises(DomainError, match=f"agent.yaml{message}"):
        load(old, new)


def test_too_many_slots(load):
    with pytest.raises(DomainError, match="40 slots at most"):
        load("[food, part.of town]", str([f"c{i}" for i in range(41)]))


def test_a_folder_without_an_agent(tmp_path):
    with pytest.raises(DomainError, match="askback init"):
        load_domain(tmp_path)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("pricerange", "price range"),
        ("price_range", "price range"),
        ("priceRange", "price range"),
        ("addr", "address"),
        ("shoeSize", "shoe size"),
        ("trainID", "train id"),
    ],
)
def test_default_words(name, words):
    assert words_for(name, {}, ["en"])["en"][0] == words


def test_the_embedded_agent(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKBACK_CACHE", str(tmp_path))
    domain = load_domain(None)
    assert domain.output.is_relative_to(tmp_path)
    assert domain.warnings == ()
    assert domain.catalog("origin") is domain.catalog("destination")
    assert domain.canonical("destination", "seville") == "Sevilla"
    assert not domain.slots["origin"].words

    def book(passengers):
        values = {"passengers": passengers, "class": "first"}
        return domain.tasks["book"].run(Effect("book", values, {}, "key", "es"))

    assert isinstance(book("2"), Done)
    assert book("2") == book("2")
    assert isinstance(book("5"), Rejected)
    assert book("5").slot == "class"


@pytest.mark.parametrize("name", ["pizza", "restaurant"])
def test_the_examples_have_words_in_both_languages(name, tmp_path):
    domain = load_domain(shutil.copytree(EXAMPLES / name, tmp_path / name))
    assert domain.warnings == ()
    assert all(set(slot.words) == {"en", "es"} for slot in domain.slots.values())
