import socket
import threading
import time
import uuid
from contextlib import ExitStack
from dataclasses import replace

import psycopg
import pytest
import uvicorn
from fastapi.testclient import TestClient

from askback.serve.app import create_app
from askback.serve.settings import Settings

NOW = "2027-03-10T09:00"


@pytest.fixture
def settings_for(tmp_path):
    """Settings with a fixed clock and a store that all the servers of one test share."""

    def settings_for(settings=None, **options):
        settings = replace(settings or Settings(now=NOW), **options)
        return replace(settings, store=settings.store or f"sqlite:///{tmp_path}/store.sqlite")

    return settings_for


@pytest.fixture
def client_for(settings_for):
    """`client_for(agent, token="...")` is an in-process client; `.app.state.desk` is its desk."""
    with ExitStack() as stack:

        def client_for(agent, settings=None, **options):
            settings = settings_for(settings, **options)
            address = f"http://127.0.0.1:{settings.port}"
            client = TestClient(create_app(settings, agent), address, client=("127.0.0.1", 50000))
            return stack.enter_context(client)

        yield client_for


@pytest.fixture
def server_for(settings_for):
    """`server_for(agent, token="...")` is the URL of a real server, on a thread."""
    with ExitStack() as stack:

        def server_for(agent, settings=None, **options):
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            port = listener.getsockname()[1]
            app = create_app(settings_for(settings, **options, port=port), agent)
            config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=2)
            server = uvicorn.Server(config)
            thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(setattr, server, "should_exit", True)
            while not server.started:
                assert thread.is_alive(), "the server did not start"
                time.sleep(0.005)
            return f"http://127.0.0.1:{port}"

        yield server_for


@pytest.fixture
def postgres_store(postgres):
    """The URL of an empty schema."""
    name, url = f"askback_{uuid.uuid4().hex}", postgres.url.replace("+psycopg", "")
    with psycopg.connect(url) as connection:
        connection.execute(f"CREATE SCHEMA {name}")
    yield f"{url}{'&' if '?' in url else '?'}options=-csearch_path%3D{name}"
    with psycopg.connect(url) as connection:
        connection.execute(f"DROP SCHEMA {name} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, settings_for):
    is_file = request.param == "sqlite"
    return settings_for().store if is_file else request.getfixturevalue("postgres_store")
