"""Kills servers and crashes their database while callers book, then audits what was kept."""

import asyncio
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack, ExitStack
from pathlib import Path
from typing import Any

from benchmarks.serving import renfe
from benchmarks.serving.audit import audit
from benchmarks.serving.client import Client, StatusError
from benchmarks.serving.load import NATIVE
from benchmarks.serving.processes import Postgres, Server, postgres, serving

CALLERS = 24
BOOKING_SECONDS = 0.2  # Long enough that most kills land inside some booking.
PATIENCE = 60  # Seconds for which a caller retries one turn.
KILLS_PER_CRASH = 17


async def on_postgres(folder: Path, kills: int = 50) -> dict[str, int]:
    with postgres() as database:
        return await _drill(folder, kills, [database.url] * 2, database)


async def on_sqlite(folder: Path, kills: int = 6) -> dict[str, int]:
    with tempfile.TemporaryDirectory(dir=folder.parent) as home:
        return await _drill(folder, kills, [f"sqlite:///{home}/store.sqlite"], None)


class _Callers:
    def __init__(self, folder: Path, clients: list[Client]) -> None:
        self._supply, self._clients, self._draw = renfe.bookers(folder), clients, random.Random(0)
        self.begun: list[renfe.Booker] = []
        self.counts = Counter(retries=0, unanswered=0, status_500=0)
        self.closing = False

    async def call(self) -> None:
        while not self.closing:
            self.begun.append(booker := next(self._supply))
            try:
                for request in booker.requests():
                    await asyncio.sleep(self._draw.uniform(0, 0.2))
                    booker.answers.append(await asyncio.wait_for(self._insist(request), PATIENCE))
            except TimeoutError:
                self.counts["unanswered"] += 1

    async def _insist(self, request: dict[str, Any]) -> Any:
        """Each attempt goes to any server, with the same request id."""
        while True:
            try:
                return await self._draw.choice(self._clients).ask(NATIVE, request)
            except OSError as error:
                self.counts["retries"] += not isinstance(error, ConnectionRefusedError)
                self.counts["status_500"] += isinstance(error, StatusError) and error.status == 500
            await asyncio.sleep(0.1)


async def _drill(
    folder: Path, kills: int, stores: list[str], database: Postgres | None
) -> dict[str, int]:
    renfe.reset_bookings(folder, BOOKING_SECONDS)
    async with AsyncExitStack() as stack:
        servers = [await stack.enter_async_context(serving(folder, store)) for store in stores]
        connections = stack.enter_context(ExitStack())
        clients = [connections.enter_context(Client(server.url)) for server in servers]
        callers = _Callers(folder, clients)
        async with asyncio.TaskGroup() as group:
            for _ in range(CALLERS):
                group.create_task(callers.call())
            crashes = await _wreck(servers, kills, database)
            callers.closing = True
        histories = {one.name: await _history(clients[0], one.name) for one in callers.begun}
        listed = await _unconfirmed(clients[0])
    found = audit(callers.begun, histories, renfe.bookings(folder), listed)
    return {"kills": kills, "database_crashes": crashes, **callers.counts, **found}


async def _wreck(servers: list[Server], kills: int, database: Postgres | None) -> int:
    """Each server is killed on its own schedule, so at times none is up."""
    draw, crashes = random.Random(1), 0

    async def harass(server: Server, numbers: Iterator[int]) -> None:
        for _ in numbers:
            await asyncio.sleep(draw.uniform(0.5, 1.2))
            server.kill()
            await server.start()

    for first in range(0, kills, KILLS_PER_CRASH):
        numbers = iter(range(first, min(kills, first + KILLS_PER_CRASH)))
        async with asyncio.TaskGroup() as group:
            for server in servers:
                group.create_task(harass(server, numbers))
        if database:
            await asyncio.sleep(1)
            await asyncio.to_thread(database.crash)
            await asyncio.sleep(0.5)
            await asyncio.to_thread(database.start)
            await asyncio.sleep(1)  # The same servers must find it again.
            crashes += 1
    return crashes


async def _history(client: Client, name: str) -> list[str]:
    try:
        history = await client.ask(f"/v1/conversations/{name}")
    except StatusError as error:
        if error.status != 404:
            raise
        return []
    return [turn["reply"]["text"] for turn in history["turns"]]


async def _unconfirmed(client: Client) -> set[str]:
    return {entry["conversation"] for entry in await client.ask("/v1/unconfirmed")}
