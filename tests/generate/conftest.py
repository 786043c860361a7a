from dataclasses import replace
from datetime import datetime

import pytest

from askback.acts import parse_acts
from askback.domain.catalog import Catalog, Entry
from askback.domain.domain import Domain
from askback.domain.model import Field, Need, Role, Slot, SlotType, Task, TaskKind
from askback.generate.message import Message
from askback.generate.templates import Templates


def words(english, spanish):
    return {"en": tuple(english.split("/")), "es": tuple(spanish.split("/"))}


def choice(name, english, spanish):
    return Slot(name, SlotType.CHOICE, words=words(english, spanish))


def catalog(name, values):
    return Catalog(name, [Entry(value) for value in values.split("/")])


SLOTS = (
    Slot("origin", SlotType.PLACE, Role.ORIGIN, catalog="stops"),
    Slot("destination", SlotType.PLACE, Role.DESTINATION, catalog="stops"),
    Slot("date", SlotType.DATE),
    Slot("depart", SlotType.TIME, Role.DEPART),
    Slot("arrive", SlotType.TIME, Role.ARRIVE),
    Slot("passengers", SlotType.NUMBER, None, words("passengers", "pasajeros"), None, 1, 9),
    Slot("name", SlotType.NAME),
    choice("class", "class", "clase"),
    choice("food", "food", "comida"),
    choice("area", "area", "zona"),
    choice("parking", "parking", "aparcamiento"),
)
STOPS = catalog("stops", "Leeds/York/Hull/Whitby/Boston/Bolton/London")
CATALOGS = (
    Catalog("stops", [*STOPS.entries, Entry("LONDON KX", spoken={"": "King's Cross"})]),
    Catalog("class", [Entry("first", spoken={"es": "primera clase"}), Entry("standard")]),
    catalog("name", "Zizzi/Lotus"),
    catalog("food", "Thai/Italian"),
    catalog("area", "north/south"),
    catalog("parking", "yes/no"),
)
TASKS = (
    Task(
        "enquire",
        TaskKind.TIMETABLE,
        dict.fromkeys(("origin", "destination", "date", "depart", "arrive"), Need.OPTIONAL),
        noun=words("train/trains", "tren/trenes"),
        fields=(Field("departs"), Field("arrives"), Field("price")),
    ),
    Task(
        "book",
        TaskKind.FORM,
        dict.fromkeys(("passengers", "class"), Need.REQUIRED),
        words("book a ticket", "reservar un billete"),
        after="enquire",
    ),
    Task(
        "find",
        TaskKind.SEARCH,
        dict.fromkeys(("name", "food", "area", "parking"), Need.NARROWING),
        noun=words("restaurant/restaurants", "restaurante/restaurantes"),
        key="name",
        fields=(Field("phone"), Field("vegetarian")),
    ),
)
DOMAIN = Domain(
    "test",
    ("en", "es"),
    {slot.name: slot for slot in SLOTS},
    {task.name: task for task in TASKS},
    listed={listed.name: listed for listed in CATALOGS},
)


@pytest.fixture(scope="session")
def say():
    def say(acts, task="enquire", language="en", prompts=None, **details):
        templates = Templates(replace(DOMAIN, prompts={language: prompts or {}}), language)
        acts = parse_acts(acts) if isinstance(acts, str) else acts
        return templates.say(Message(acts, task, datetime(2027, 3, 10, 9), **details))

    return say
