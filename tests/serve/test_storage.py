"""What a store promises, on SQLite and on PostgreSQL."""

import copy
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from askback import Done, Rejected, Unknown
from askback.serve import desk, ledger, records
from askback.serve.store import StoreError, effects, open_database
from askback.serve.store.keys import Keys
from askback.serve.store.turns import conversation_key

ORDER = "two large ham pizzas"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for module, name in ((ledger, "RENEWAL"), (ledger, "RETRY"), (ledger, "GRACE")):
        monkeypatch.setattr(module, name, 0.02)
    monkeypatch.setattr(desk, "GRACE", 0.02)


@pytest.fixture
def kitchen(pizza):
    """The pizza agent, with a function that counts its calls and can be held up."""
    agent = copy.copy(pizza)
    agent.orders, agent.outcome = [], Done("417")
    agent.started, agent.free = threading.Event(), threading.Event()
    agent.free.set()

    def run(effect):
        agent.orders.append(effect)
        agent.started.set()
        agent.free.wait(30)
        return agent.outcome

    agent.run = run
    yield agent
    agent.free.set()


def post(client, text, conversation="a", **more):
    turn = {"conversation": conversation, "text": text, "typed": True}
    return client.post("/v1/turns", json=turn | more)


def say(client, text, conversation="a", **more):
    return post(client, text, conversation, **more).raise_for_status().json()


def history(client, conversation="a"):
    return client.get(f"/v1/conversations/{conversation}").json()["turns"]


def die_after_yes(client, monkeypatch, claimed=True):
    """Leave the store as a server does that is killed on the turn that books."""

    async def die(self, claim, run):
        if claimed:
            self._effects.claim(claim, holder=1)
        raise StoreError("killed")

    say(client, ORDER)
    with monkeypatch.context() as patch:
        patch.setattr(effects, "LEASE", -1.0)
        patch.setattr(ledger.Ledger, "commit", die)
        assert post(client, "yes", request_id="y").status_code == 503


def test_another_server_carries_on_and_repeats_the_reply(client_for, kitchen, store):
    one, two = client_for(kitchen, store=store), client_for(kitchen, store=store)
    say(one, ORDER)
    booked = say(two, "yes", request_id="y")
    assert "outcome=done,reference=417" in booked["acts"]
    say(two, "thanks")
    assert say(one, "yes", request_id="y") == booked
    assert len(kitchen.orders) == 1
    assert [turn["request"]["text"] for turn in history(one)] == [ORDER, "yes", "thanks"]
    assert history(one)[1]["reply"]["text"] == booked["text"]


def test_racing_turns_are_each_applied_once_and_in_some_order(client_for, pizza, store, call):
    clients = [client_for(pizza, store=store) for _ in range(2)]
    texts = ["large", "ham", "no, small", "tuna", "help", "three", "medium", "mushroom"]
    with ThreadPoolExecutor(16) as pool:
        sent = [pool.submit(say, c, text, request_id=text) for text in texts for c in clients]
    assert [each.result() for each in sent[::2]] == [each.result() for each in sent[1::2]]
    turns, alone = history(clients[0]), call(pizza)
    assert sorted(turn["request"]["text"] for turn in turns) == sorted(texts)
    for turn in turns:
        assert alone.say(turn["request"]["text"], typed=True).acts == turn["reply"]["acts"]


def test_a_slow_booking_starts_once_and_holds_up_nobody_else(client_for, kitchen, store):
    one, two = client_for(kitchen, store=store), client_for(kitchen, store=store)
    say(one, ORDER)
    kitchen.free.clear()
    with ThreadPoolExecutor() as pool:
        sent = [pool.submit(say, client, "yes", request_id="y") for client in (one, two, one)]
        assert kitchen.started.wait(10)
        assert say(one, ORDER, "b")["acts"].startswith("recap")
        assert one.get("/v1/unconfirmed").json() == []
        kitchen.free.set()
    assert all("reference=417" in each.result()["acts"] for each in sent)
    assert len(kitchen.orders) == 1


def test_patience_gives_one_moment_and_later_the_reply(client_for, kitchen):
    one, two = client_for(kitchen, language="es"), client_for(kitchen, language="es")

    def turn(client, patience):
        yes = {"acts": "affirm()", "typed": True, "request_id": "y"}
        return client.portal.call(partial(client.app.state.desk.turn, "a", yes, patience=patience))

    say(one, "dos pizzas grandes de jamón")
    kitchen.free.clear()
    for client in (one, two):
        waiting = turn(client, 0.02)
        assert waiting.waiting and waiting.answer["text"] == "Un momento, por favor."
    kitchen.free.set()
    assert turn(two, 10).state.receipt.reference == "417"
    assert len(kitchen.orders) == 1


@pytest.mark.parametrize("retry", [{"request_id": "y"}, {"request_id": "z"}, {}])
def test_a_booking_cut_short_is_unconfirmed_and_never_started_again(
    client_for, kitchen, store, monkeypatch, retry
):
    client = client_for(kitchen, store=store)
    die_after_yes(client, monkeypatch)
    assert "outcome=unknown" in say(client, "yes", **retry)["acts"]
    assert "outcome=unknown" in say(client, "yes", request_id="y")["acts"]
    say(client, ORDER)
    assert "outcome=unknown" in say(client, "yes")["acts"]
    assert kitchen.orders == []
    (listed,) = client.get("/v1/unconfirmed").json()
    assert (listed["conversation"], listed["values"]["topping"]) == ("a", "ham")
    assert client.delete("/v1/unconfirmed", params={"key": listed["key"]}).status_code == 204
    assert client.get("/v1/unconfirmed").json() == []


@pytest.mark.parametrize(
    ("claimed", "idle", "told", "orders"),
    [
        (False, 600, "outcome=done", 1),
        (False, 1e-9, "request(size)", 0),
        (True, 1e-9, "=unknown", 0),
    ],
)
def test_a_yes_that_was_stored_is_acted_on_only_while_fresh(
    client_for, kitchen, monkeypatch, claimed, idle, told, orders
):
    die_after_yes(client_for(kitchen), monkeypatch, claimed)
    assert told in say(client_for(kitchen, idle_seconds=idle), "hello")["acts"]
    assert len(kitchen.orders) == orders


def test_only_a_rejected_booking_may_be_tried_again(client_for, kitchen, store):
    client = client_for(kitchen, store=store)
    say(client, ORDER)
    kitchen.outcome = Rejected("The oven is full.")
    for _ in range(2):
        assert "The oven is full." in say(client, "yes", request_id="y")["text"]
    kitchen.outcome = Unknown("no answer")
    for _ in range(2):
        say(client, f"order {ORDER}")
        assert "outcome=unknown" in say(client, "yes")["acts"]
    assert len(kitchen.orders) == 2
    assert [entry["cause"] for entry in client.get("/v1/unconfirmed").json()] == ["no answer"]


def test_a_database_restart_loses_nothing(client_for, kitchen, postgres, postgres_store):
    client, quiet = (client_for(kitchen, store=postgres_store) for _ in range(2))
    say(quiet, ORDER)
    kitchen.free.clear()
    with ThreadPoolExecutor() as pool:
        booking = pool.submit(post, client, "yes", request_id="y")
        assert kitchen.started.wait(10)
        with postgres.crashed():
            kitchen.free.set()
            assert booking.result().status_code == post(client, "hi", "b").status_code == 503
            health = client.get("/health")
            assert (health.status_code, health.json()["store"]) == (503, "unreachable")
    assert "reference=417" in say(quiet, "yes", request_id="y")["acts"]
    assert len(kitchen.orders) == 1
    assert client.get("/health").status_code == 200


def test_a_write_that_is_sent_twice_is_one_turn(client_for, pizza, store, monkeypatch):
    client = client_for(pizza, store=store)
    database = client.app.state.desk.records._database
    write = database.write
    monkeypatch.setattr(database, "write", lambda *args: [write(*args), write(*args)][1])
    say(client, ORDER)
    assert "outcome=done" in say(client, "yes")["acts"]
    assert len(history(client)) == 2


def test_a_locked_store_does_not_freeze_health(client_for, pizza, tmp_path, monkeypatch):
    monkeypatch.setattr(records, "PROBE_TIMEOUT", 0.05)
    client, other = client_for(pizza), sqlite3.connect(tmp_path / "store.sqlite")
    other.execute("BEGIN IMMEDIATE")
    with ThreadPoolExecutor() as pool:
        turn = pool.submit(say, client, ORDER)
        assert client.get("/health").status_code == 503
        assert not turn.done()
        other.close()
    assert turn.result()["acts"].startswith("recap")


def test_deletion_leaves_no_text_in_the_files(client_for, kitchen, tmp_path):
    client, kitchen.outcome = client_for(kitchen), Unknown("no pepperoni")
    for text in ("this is Wilhelmina", "two large pepperoni pizzas", "yes"):
        say(client, text, "private-id")
    say(client, "a tuna pizza", "b")
    files = list(tmp_path.glob("store.sqlite*"))
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
    assert b"Wilhelmina" in b"".join(file.read_bytes() for file in files)
    assert client.delete("/v1/conversations/private-id").status_code == 204
    left = b"".join(file.read_bytes() for file in files)
    assert [w for w in (b"Wilhelmina", b"pepperoni", b"private-id", b"tuna") if w in left] == [
        b"tuna"
    ]
    assert client.get("/v1/conversations/private-id").status_code == 404
    assert client.get("/v1/unconfirmed").json()[0].keys() == {"key", "task", "at"}


def test_a_turn_in_hand_does_not_bring_back_a_deleted_conversation(client_for, pizza, store):
    client = client_for(pizza, store=store)
    say(client, ORDER)
    turns = client.app.state.desk.records.turns
    last = turns.last(conversation_key("", "a"))
    client.delete("/v1/conversations/a")
    assert not turns.append(last._replace(number=2, stamp=2), last)


def test_an_idle_conversation_ends_so_a_late_yes_books_nothing(client_for, kitchen):
    client = client_for(kitchen, idle_seconds=1e-9)
    say(client, ORDER)
    assert client.get("/v1/conversations/a").json()["ended"]
    assert say(client, "yes")["slots"] == {}
    assert kitchen.orders == []


def test_old_records_are_purged_but_a_key_is_still_spent(client_for, kitchen, store):
    client = client_for(kitchen, store=store, keep_days=2)
    say(client, ORDER), say(client, "yes")
    desk, database = client.app.state.desk, open_database(store, None)
    for table in ("askback_turns", "askback_effects"):
        database.write(f"UPDATE {table} SET at = ?", time.time() - 2.1 * 86400)
    say(client, ORDER, "b")
    desk.records.purge()
    assert client.get("/v1/conversations/a").status_code == 404
    assert len(history(client, "b")) == 1
    assert database.read("SELECT effect, detail FROM askback_effects") == [(None, None)]
    assert client.portal.call(desk.commit, kitchen.orders[0], "a") == Done()
    assert len(kitchen.orders) == 1
    database.close()


def test_servers_may_start_together_and_refuse_a_newer_format(store):
    with ThreadPoolExecutor() as pool:
        databases = list(pool.map(open_database, [store] * 4, [None] * 4))
    databases[0].write("UPDATE askback_format SET version = 3")
    for database in databases:
        database.close()
    with pytest.raises(StoreError, match=r"has format 3.*upgrade askback"):
        open_database(store, None)


def test_servers_of_one_store_share_a_key_and_a_missing_table_is_made(store, tmp_path):
    first = open_database(store, tmp_path)
    first.write("DROP TABLE askback_secrets")
    second = open_database(store, tmp_path)
    assert Keys(first).named("a") == Keys(second).named("a") != Keys(second).named("b")
    first.close()
    second.close()
