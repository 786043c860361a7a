"""`init` on tables of people, and on public tables that look a little like them."""

import csv
import io

import pytest

from askback.domain.scaffold import create_agent
from askback.domain.scaffold.column import Column
from askback.domain.scaffold.personal import personal_columns
from askback.errors import DataError

PEOPLE = ("Ana Ruiz", "Tom Okafor", "Yusuf Demir")
PHONES = ("01632 960001", "01632 960002", "+34 600 000 003")
SHOPS = ("Charlie Chan", "The Copper Kettle", "Koi", "Frank's Grill")
KINDS = ("nurse", "dentist", "nurse")
STREETS = ("1 Mill Road", "Calle Mayor 3", "22 High St")


@pytest.mark.parametrize(
    ("title", "table", "private"),
    [
        ("restaurants", {"name": SHOPS, "phone": PHONES, "address": STREETS}, ""),
        ("restaurants", {"name": SHOPS, "owner": PEOPLE, "phone": PHONES}, "owner"),
        ("hotels", {"name": SHOPS, "phone": PHONES, "built": ("1901-01-01",) * 3}, ""),
        ("books", {"title": ("Emma", "Dune", "Ulysses"), "author": PEOPLE}, ""),
        ("doctors", {"name": PEOPLE, "speciality": KINDS, "phone": PHONES}, ""),
        ("list", {"name": PEOPLE, "extension": ("21", "22", "23")}, ""),
        ("data", {"name": PEOPLE, "phone": PHONES, "kind": KINDS}, "name phone"),
        ("data", {"a": PEOPLE, "b": PHONES, "c": KINDS, "d": STREETS}, "a b d"),
        ("data", {"a": ("Ruiz, Ana", "Okafor, Tom"), "b": ("1980-03-04", "1975-01-02")}, "a b"),
        ("data", {"a": PEOPLE, "day": ("2027-03-04", "2027-03-05")}, "a"),
        ("orders", {"customer": ("Xu Li", "Oyo Ade"), "address": STREETS}, "customer address"),
        ("hoja", {"nombre_paciente": ("Xu Li",), "móvil": PHONES}, "nombre_paciente móvil"),
        ("citas", {"nombre": ("Xu",), "motivo": ("tos",), "médico": PEOPLE}, "nombre motivo"),
        ("datos", {"tipo": KINDS, "doc": ("X1234567L", "12345678-Z")}, "doc"),
    ],
)
def test_which_columns_look_personal(title, table, private):
    columns = [Column(name, cells) for name, cells in table.items()]
    assert personal_columns(columns, title)[0] == private.split()


def write(path, **table):
    text = io.StringIO()
    csv.writer(text).writerows([table, *zip(*table.values(), strict=True)])
    path.write_text(text.getvalue())
    return str(path)


def test_they_are_only_comments_and_the_user_is_told_how_to_change_that(tmp_path):
    source = write(tmp_path / "data.csv", whom=PEOPLE, reach=PHONES, service=KINDS)
    notes = " ".join(create_agent(tmp_path / "agent", source, None))
    assert "personal or secret: whom, reach." in notes and "remove its #" in notes
    lines = (tmp_path / "agent" / "agent.yaml").read_text().splitlines()
    active = " ".join(line.partition("#")[0] for line in lines)
    assert "key: service" in active and "whom" not in active and "reach" not in active


def test_a_table_with_nothing_else_is_refused(tmp_path):
    source = write(tmp_path / "data.csv", whom=PEOPLE, reach=PHONES)
    with pytest.raises(DataError, match=r"whom, reach look personal.*name its `key`"):
        create_agent(tmp_path / "agent", source, None)
