"""Against a real PostgreSQL."""

import uuid
from datetime import datetime
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from askback import Agent
from askback.domain.load import load_domain
from askback.domain.model import SlotType
from askback.domain.scaffold import create_agent
from askback.domain.table import Table, open_store
from askback.domain.table.url import expand, masked, without_passwords
from askback.errors import DataError

NOW = datetime(2027, 3, 10, 9)


@pytest.fixture
def url(postgres):
    return postgres.url


@pytest.fixture
def schema(url):
    """The name of a schema with a table `Shops`, and a way to run statements in it."""
    name = f"askback_{uuid.uuid4().hex}"
    with psycopg.connect(url.replace("+psycopg", ""), autocommit=True) as connection:
        connection.execute(f"""CREATE SCHEMA {name}; SET search_path = {name};
            CREATE TABLE "Shops" (id int PRIMARY KEY, name text, "Area %" text, price numeric,
                                  vegan bool, opens time, password text);
            INSERT INTO "Shops" VALUES (2, 'Koi', 'north', 9.5, true, '09:30', 'x'),
                                       (1, 'Café', 'North ', NULL, false, NULL, 'y')""")
        yield name, connection.execute
        connection.execute(f"DROP SCHEMA {name} CASCADE")


def test_an_agent_from_a_url_keeps_no_password(url, schema, tmp_path, monkeypatch):
    notes = create_agent(tmp_path, url, None, f"{schema[0]}.shops")
    if password := make_url(url).password:
        assert f":{password}@" not in (tmp_path / "agent.yaml").read_text() + str(notes)
        monkeypatch.delenv("ASKBACK_DB_PASSWORD", raising=False)
        with pytest.raises(DataError, match=r"agent.yaml:\d+: .*variable ASKBACK_DB_PASSWORD"):
            load_domain(tmp_path)
        monkeypatch.setenv("ASKBACK_DB_PASSWORD", password)
    found = load_domain(tmp_path).tasks["find"].source.search({"Area %": "north"}, NOW)
    assert list(found.rows) == [
        {"id": 1, "name": "Café", "Area %": "North", "vegan": "no"},
        {"id": 2, "name": "Koi", "Area %": "North", "vegan": "yes", "price": 9.5, "opens": "09:30"},
    ]


def test_new_rows_show_up_and_an_outage_keeps_the_old(url, schema, monkeypatch):
    monkeypatch.setattr("askback.domain.table.table._PATIENCE", 60)
    (name, execute), now = schema, [0.0]
    store = open_store(Path(), url, f"{name}.Shops")
    table = Table(store, "name", {"name": SlotType.NAME}, clock=lambda: now[0])
    for statement in ("""INSERT INTO "Shops" VALUES (3, 'Bo')""", 'DROP TABLE "Shops"'):
        execute(statement)
        now[0] += 3
        assert [entry.value for entry in table.entries("name")] == ["Café", "Koi", "Bo"]


def test_a_conversation_leaves_the_table_as_it_was(url, schema, tmp_path, monkeypatch, call):
    name, execute = schema
    monkeypatch.setenv("ASKBACK_DB_PASSWORD", make_url(url).password or "")
    versions = 'SELECT xmin::text, xmax::text, * FROM "Shops" ORDER BY id'
    before = execute(versions).fetchall()
    create_agent(tmp_path, url, None, f"{name}.Shops")
    talk = call(Agent.train(tmp_path)).say("tell me about Koi", typed=True)
    assert talk.say("request(vegan)").reply.text == "Yes, it's vegan."
    talk.say('\'; drop table "Shops"; --', typed=True)
    assert execute(versions).fetchall() == before


def test_reading_cannot_write(url, schema):
    name, execute = schema
    execute("CREATE SEQUENCE counter; CREATE VIEW counting AS SELECT nextval('counter') AS name")
    with pytest.raises(DataError, match="read-only transaction"):
        open_store(Path(), url, f"{name}.counting").read(None)


def test_a_refused_login_shows_no_password(url, tmp_path):
    wrong = make_url(url).set(username="nobody", password="hunter2").render_as_string(False)
    with pytest.raises(DataError, match="nobody") as failure:
        create_agent(tmp_path / "a", wrong, None)
    assert "hunter2" not in str(failure.value)
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("password", ["plain", "p@ss", "a/b", "a?b", "a:b#", "12/ab", "é x"])
@pytest.mark.parametrize("tail", ["db.invalid:5432/shop", "db.invalid/shop?options=a@b"])
def test_passwords_are_found_as_people_paste_them(password, tail, monkeypatch):
    pasted = f"postgresql://me:{password}@{tail}"
    assert masked(pasted) == f"postgresql://me:***@{tail}"
    saved, (variable,) = without_passwords(pasted)
    monkeypatch.setenv(variable, password)
    assert expand(saved) == expand(pasted)
    assert make_url(expand(saved)).password == password


def test_a_password_among_the_options_is_found():
    saved, _ = without_passwords("postgresql://db.invalid:5432/shop?user=a@b&password=x&port=1")
    assert saved.endswith("5432/shop?user=a@b&password=${ASKBACK_DB_PASSWORD}&port=1")
