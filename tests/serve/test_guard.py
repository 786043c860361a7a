"""The guard alone, around an application that answers everything."""

import asyncio
import json
import random
import uuid

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from fastapi.testclient import TestClient

from askback.errors import AskbackError
from askback.serve import guard
from askback.serve.app import OPERATOR_PATHS
from askback.serve.guard import bodies, rates
from askback.serve.guard.owners import is_random
from askback.serve.guard.refusal import RefusedError
from askback.serve.settings import Settings

TOKEN = "a-long+enough/token="
BEARER = {"Authorization": f"Bearer {TOKEN}"}
URL, SHOP = "https://agent.example", "https://shop.example"
RANDOM = "6f1c2a9e-4b7d-4e03-9a58-c3d2e1f0b7a4"


def guarded(**options):
    app = FastAPI()

    @app.api_route("/{rest:path}", methods=["GET", "POST", "DELETE"])
    async def echo(request: Request):
        request.path_params.clear()
        try:
            owner = guard.owner_of(request) if request.method == "POST" else ""
        except AskbackError as error:
            return JSONResponse({"error": str(error)}, 400)
        return {"size": len(await request.body()), "query": request.url.query, "owner": owner}

    return guard.protect(app, Settings(**options))


def client(**options):
    return TestClient(guarded(**options), "http://127.0.0.1:8000")


def status(headers=None, path="/v1/turns", method="POST", **options):
    return client(**options).request(method, path, headers=headers).status_code


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"host": "::1"},
        {"host": "localhost", "token": "short"},
        {"host": "0.0.0.0", "token": TOKEN},
        {"host": "0.0.0.0", "public": True},
        {"public_url": URL, "twilio_token": "t"},
        {"allowed_origins": (SHOP + "/", "http://localhost:3000")},
    ],
)
def test_safe_settings_start(options):
    assert guard.check(Settings(**options)) is None


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        *(({"host": h}, "ASKBACK_TOKEN") for h in ("0.0.0.0", "::", "", "127.0.0.1.example")),
        ({"host": "0.0.0.0", "token": ""}, "--public"),
        ({"host": "0.0.0.0", "twilio_token": "t", "public_url": URL}, "--public"),
        ({"host": "0.0.0.0", "token": "hunter2"}, "16 characters"),
        ({"public_url": URL}, "public URL"),
        ({"allowed_origins": ("*",)}, "every web site"),
        ({"token": "hunter2\n"}, "line ends"),
        ({"public": True, "public_url": "https://me:hunter2@agent.example"}, "must look like"),
        *(({"allowed_origins": (o,)}, "not an origin") for o in ("null", "a.b", SHOP + "/chat")),
        ({"allowed_hosts": (URL,)}, "not a host name"),
        *(({"rate": rate}, "above 0") for rate in (0, -1, float("nan"))),
    ],
)
def test_unsafe_settings_are_refused(options, cause):
    with pytest.raises(AskbackError, match=cause) as caught:
        guard.check(Settings(**options))
    assert "hunter2" not in str(caught.value)


def test_the_token_is_a_bearer_or_in_the_query():
    server = client(token=TOKEN)
    assert server.post("/v1/turns").headers["www-authenticate"] == "Bearer"
    for wrong in (b"Bearer", b"Bearer \xf1", f"Bearer {TOKEN}x", f"Basic {TOKEN}"):
        assert server.post("/v1/turns", headers={"Authorization": wrong}).status_code == 401
    assert server.post("/v1/turns", headers=BEARER).status_code == 200
    assert server.post("/hook", params={"a": 1, "token": TOKEN}).json()["query"] == "a=1"
    assert server.post("/hook?token=").status_code == 401


def test_only_the_page_health_and_twilio_need_no_token():
    server = client(token=TOKEN)
    for path in ("/", "/page/app.js", "/health", "/twilio/voice"):
        assert server.get(path).status_code == 200
    for path in ("/health?full=1", "/healthy", "/pages", "/twilio", "/openapi.json", "/metrics"):
        assert server.get(path).status_code == 401
    assert server.post("/twilio/voice", headers={"Host": "tunnel.example"}).status_code == 200


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ({"Host": "localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Origin": "http://127.0.0.1:8000", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.example:8000", "Origin": "http://rebound.example:8000"}, 403),
        ({"Host": "localhost.rebound.example"}, 403),
        ({"Host": "0.0.0.0:8000"}, 403),
        ({"Origin": SHOP}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"X-Forwarded-For": "192.0.2.1"}, 403),
    ],
)
def test_other_sites_cannot_drive_a_local_server(headers, expected):
    assert status(headers) == expected


def test_other_sites_may_link_to_the_page_but_not_frame_it():
    link = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert status(link, "/", "GET") == 200
    assert status(link, "/metrics", "GET") == 403
    assert status(link | {"Sec-Fetch-Dest": "iframe"}, "/", "GET") == 403


def test_a_tunnel_for_the_telephone_opens_nothing_else():
    options = {"public_url": URL, "twilio_token": "t"}
    assert status(None, "/twilio/voice", **options) == 200
    assert status(**options) == status({"Host": "agent.example"}, **options) == 403


def test_hosts_of_a_shared_server():
    assert status({"Host": "agent.example", "Origin": URL}, public=True, public_url=URL) == 200
    assert status({"Host": "192.0.2.1:8000"}, public=True) == 200
    assert status({"Host": "kiosk"}, public=True) == 403
    assert status({"Host": "kiosk:80"}, public=True, allowed_hosts=("Kiosk",)) == 200
    assert status({"Host": "kiosk"} | BEARER, token=TOKEN) == 200


def test_cors_is_only_for_allowed_origins():
    server = client(token=TOKEN, allowed_origins=("https://Shop.example:443/",))
    ask = {"Origin": SHOP, "Access-Control-Request-Headers": "authorization"}
    granted = server.options("/v1/turns", headers=ask).headers
    assert granted["access-control-allow-origin"] == SHOP
    assert granted["access-control-allow-headers"] == "authorization"
    refused = server.post("/v1/turns", headers={"Origin": SHOP})
    assert (refused.status_code, refused.headers["access-control-allow-origin"]) == (401, SHOP)
    other = server.options("/v1/turns", headers={"Origin": SHOP + ".test"} | BEARER)
    assert other.status_code == 403 and "access-control-allow-origin" not in other.headers


@pytest.mark.parametrize("path", [*OPERATOR_PATHS, f"/v1/conversations/{RANDOM}"])
def test_the_public_cannot_use_the_operators_routes(path):
    assert status(None, path, "GET", public=True) == 403
    assert status(None, path + "/", "DELETE", public=True, token=TOKEN) == 401
    assert status(BEARER, path, "GET", public=True, token=TOKEN) == 200


def test_the_public_cannot_set_the_clock():
    server = client(public=True, token=TOKEN)
    for body in (b'{"now": "x"}', b'{"n\\u006fw": "x"}', '{"now": "x"}'.encode("utf-16")):
        assert server.post("/v1/turns", content=body).status_code == 401
        assert server.post("/v1/turns", content=body, headers=BEARER).status_code == 200
    assert server.post("/v1/audio/turns?n%6fw=x").status_code == 401


def test_the_public_needs_random_ids():
    server = client(public=True, token=TOKEN)
    for body in (
        {"sender": ""},
        {"sender": "user"},
        {"sender": 7},
        {"sender": "a", "conversation": RANDOM},
    ):
        assert "random UUID" in server.post("/hook", json=body).json()["error"]
        assert server.post("/hook", json=body, headers=BEARER).json()["owner"] == ""
    for headers in ({}, BEARER):
        assert server.post("/hook", json={"sender": RANDOM}, headers=headers).json()["owner"]


def test_random_ids_are_told_from_guessable_ones():
    draw = random.Random(0)
    ids = [uuid.UUID(int=draw.getrandbits(128), version=4) for _ in range(2000)]
    assert all(is_random(f"web-{one}") and is_random(one.hex.upper()) for one in ids)
    guessable = [str(uuid.UUID(int=7)), "+34600123456", "customer-support-chat-widget-number-12"]
    assert not any(map(is_random, guessable))


def test_bodies_have_limits_of_size_and_depth():
    server, most = client(), b" " * bodies.MAX_BYTES
    assert server.post("/v1/turns", content=most).json()["size"] == bodies.MAX_BYTES
    assert server.post("/v1/turns", content=most + b" ").status_code == 413
    assert server.post("/twilio/voice", content=iter([most, b" "])).status_code == 413
    assert server.post("/v1/audio/turns", content=most * 16).status_code == 200
    assert server.post("/v1/audio/turns", content=most * 17).status_code == 413
    for depth, expected in ((32, 200), (33, 400), (100_000, 400)):
        assert server.post("/x", content="[" * depth + "]" * depth).status_code == expected
    assert server.post("/x", json={"text": "[" * 99, "wide": [{}] * 99}).status_code == 200


@pytest.mark.parametrize(("chunk", "expected"), [(b"x" * 400_000, 413), (None, 408)], ids=[1, 2])
def test_a_body_that_never_ends_is_refused(chunk, expected, monkeypatch):
    monkeypatch.setattr(bodies, "MAX_SECONDS", 10 if chunk else 0.01)
    sent = []

    async def receive():
        if chunk is None:
            await asyncio.Event().wait()
        return {"type": "http.request", "body": chunk, "more_body": True}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "POST", "path": "/v1/turns", "query_string": b""}
    asyncio.run(guarded()(scope | {"headers": [(b"host", b"localhost")]}, receive, send))
    assert sent[0]["status"] == expected and "body" in json.loads(sent[1]["body"])["error"]


def test_a_stranger_over_the_rate_does_not_hold_up_others():
    app = guarded(public=True, token=TOKEN, rate=0.01)
    one, other = (TestClient(app, "http://localhost", client=(c, 1)) for c in ("one", "other"))
    assert one.get("/").status_code == 200
    refused = one.get("/")
    assert refused.status_code == 429 and 50 < int(refused.headers["retry-after"]) <= 100
    assert other.get("/").status_code == one.get("/", headers=BEARER).status_code == 200


def test_a_stranger_pays_for_a_long_body():
    server = client(public=True, rate=1)
    assert [server.post("/x", content=" " * 900_000).status_code for _ in "ab"] == [200, 429]


def test_buckets_refill_share_an_ipv6_network_and_stay_few(monkeypatch):
    monkeypatch.setattr(rates, "MAX_CLIENTS", 10)
    buckets = rates.Buckets(2)
    for number in range(10):
        buckets.take(f"2001:db8::{number}", 1, 0)
    with pytest.raises(RefusedError):
        buckets.take("2001:db8::ff", 1, 0.4)
    buckets.take("2001:db8::ff", 1, 0.6)
    for number in range(100):
        buckets.take(f"::ffff:192.0.2.{number}", 10, 1)
    assert len(buckets._levels) == 10
