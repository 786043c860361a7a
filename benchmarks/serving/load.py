"""Speed and memory under load."""

import asyncio
import random
import time
import uuid
from collections import deque
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import peak_megabytes
from benchmarks.serving import renfe
from benchmarks.serving.client import Client
from benchmarks.serving.processes import cpu_seconds, megabytes, serving

NATIVE, RASA = "/v1/turns", "/webhooks/rest/webhook"
CALLERS, WARM_UP = 16, 50
SLOW_SECONDS = 2.5

Call = deque[dict[str, str]]  # The requests that are still to be sent.


def calls(folder: Path, path: str = NATIVE, turns: int = 4) -> Iterator[Call]:
    for opening in cycle(renfe.enquiries(folder)):
        name, texts = uuid.uuid4().hex, (opening, *renfe.FOLLOW_UPS)[:turns]
        yield deque(
            {"sender": name, "message": text}
            if path == RASA
            else {"conversation": name, "request_id": str(number), "text": text}
            for number, text in enumerate(texts)
        )


async def _closed_loop(url: str, path: str, some: Iterator[Call], callers: int) -> list[float]:
    """Seconds for each turn, where each caller speaks as soon as it is answered."""
    seconds = []

    async def caller(client: Client) -> None:
        for call in some:
            for request in call:
                started = time.perf_counter()
                await client.ask(path, request)
                seconds.append(time.perf_counter() - started)

    with Client(url) as client:
        await asyncio.gather(*(caller(client) for _ in range(callers)))
    return seconds


async def pace(
    url: str, pid: int | None, path: str, supply: Iterator[Call], size: int, callers: int
) -> dict[str, float]:
    await _closed_loop(url, path, islice(supply, min(size, WARM_UP)), callers)
    before = cpu_seconds(pid) if pid else 0
    seconds = await _closed_loop(url, path, islice(supply, size), callers)
    if not pid:
        return _quantiles(seconds)
    rate = len(seconds) / (cpu_seconds(pid) - before)
    return _quantiles(seconds) | {"turns_per_cpu_second": rate, "mb": megabytes(pid)}


async def throughput(folder: Path, size: int = 600) -> dict[str, Any]:
    """`size` conversations for each figure; no enquiry is sent twice."""
    async with serving(folder) as server:
        url, pid, supply = server.url, server.pid, calls(folder, RASA)
        native = islice(calls(folder), 2 * (size + WARM_UP), None)
        return {
            "rasa_one_caller": await pace(url, pid, RASA, supply, size, 1),
            "rasa": await pace(url, pid, RASA, supply, size, CALLERS),
            "native": await pace(url, pid, NATIVE, native, size, CALLERS),
        }


async def _open_loop(
    client: Client, live: deque[Call], supply: Iterator[Call], seconds: float, rate: float
) -> dict[str, float]:
    """Turns arrive at random whether or not others are answered, and are timed from when due."""
    draw, waits, failures = random.Random(0), [], []

    async def turn(due: float) -> None:
        call = live.popleft() if live else next(supply)
        try:
            await client.ask(NATIVE, call.popleft())
        except OSError as error:
            failures.append(error)
        waits.append(time.perf_counter() - due)
        live.append(call or next(supply))

    async with asyncio.TaskGroup() as turns:
        due = time.perf_counter()
        for _ in range(round(seconds * rate)):
            due += draw.expovariate(rate)
            await asyncio.sleep(due - time.perf_counter())
            turns.create_task(turn(due))
    return _quantiles(waits) | {"turns": len(waits), "failed": len(failures)}


async def _under_way(url: str, supply: Iterator[Call], size: int) -> deque[Call]:
    """Conversations that have begun, evenly spread over their turns."""
    live = deque(islice(supply, size))
    said = (deque(c.popleft() for _ in range(1 + n % 3)) for n, c in enumerate(live))
    await _closed_loop(url, NATIVE, said, CALLERS)
    return live


async def latency(
    folder: Path, seconds: float = 25, size: int = 1000, rate: float = 200
) -> dict[str, float]:
    supply = calls(folder)
    async with serving(folder) as server:
        live = await _under_way(server.url, supply, size)
        with Client(server.url) as client:
            return await _open_loop(client, live, supply, seconds, rate)


async def beside_slow_bookings(folder: Path, size: int = 50, rate: float = 200) -> dict[str, float]:
    """Other callers' waits while `size` bookings each take SLOW_SECONDS."""
    renfe.reset_bookings(folder, SLOW_SECONDS)
    supply = calls(folder)
    scripts = [list(booker.requests()) for booker in islice(renfe.bookers(folder), size)]
    async with serving(folder) as server:
        live = await _under_way(server.url, supply, WARM_UP)
        await _closed_loop(server.url, NATIVE, (deque(s[:-1]) for s in scripts), CALLERS)
        with Client(server.url) as client:
            booked = asyncio.gather(*(client.ask(NATIVE, script[-1]) for script in scripts))
            await asyncio.sleep(0.25)  # The burst of yeses is load, not a slow booking.
            others = await _open_loop(client, live, supply, SLOW_SECONDS - 0.5, rate)
            done = sum("outcome=done" in answer["acts"] for answer in await booked)
    return others | {"bookings": size, "done": done}


async def memory(folder: Path, size: int = 100_000, readings: int = 5) -> dict[str, Any]:
    """All are left open. One in four makes an enquiry, and the rest only hear the greeting."""
    greetings = (deque([{"conversation": uuid.uuid4().hex}]) for _ in count())
    supply = map(next, cycle([calls(folder, turns=1), *[greetings] * 3]))
    step, held = size // readings, {}
    async with serving(folder) as server:
        for reading in range(1, readings + 1):
            await _closed_loop(server.url, NATIVE, islice(supply, step), 2 * CALLERS)
            held[reading * step] = megabytes(server.pid)
        return {"mb": held, "peak_mb": peak_megabytes(server.pid)}


def _quantiles(seconds: list[float]) -> dict[str, float]:
    median, p99 = 1e3 * np.quantile(seconds, [0.5, 0.99])
    return {"median_ms": float(median), "p99_ms": float(p99)}
