"""`askback serve` on Renfe: speed, memory, a failure drill and fuzzing."""

import asyncio
import os
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.common import markdown, note
from benchmarks.serving import drill, fuzzing, load
from benchmarks.serving.processes import postgres_programs
from benchmarks.serving.renfe import make_agent

PARTS = {
    "throughput": load.throughput,
    "latency": load.latency,
    "slow_bookings": load.beside_slow_bookings,
    "memory": load.memory,
    "drill_postgres": drill.on_postgres,
    "drill_sqlite": drill.on_sqlite,
    "schemathesis": fuzzing.fuzz,
}
STATED_RASA = {"turns_per_cpu_second": 42, "median_ms": 40, "mb": 557}  # 3.6.21, lightest pipeline.
_DRILL_ROWS = {
    "kills": "Hard kills",
    "database_crashes": "Database crashes",
    "turns": "Turns answered",
    "retries": "Requests that failed once sent, and were sent again",
    "status_500": "Of those, answered with status 500",
    "bookings": "Bookings started",
    "unconfirmed": "Bookings told as unconfirmed",
    "unlisted": "Of those, not listed for the operator",
    "unanswered": "Turns never answered",
    "lost": "Answered turns lost",
    "mixed": "Conversations mixed or out of step",
    "started_twice": "Bookings started twice",
    "told_wrongly": "Bookings told as done that were not",
}


def measure(data: Path) -> dict[str, Any]:
    postgres_programs()  # Fail now, not after five minutes.
    figures: dict[str, Any] = {}
    with tempfile.TemporaryDirectory() as scratch:
        folder = make_agent(data, Path(scratch, "renfe"))
        if url := os.environ.get("RASA_URL"):
            pid, supply = int(os.environ.get("RASA_PID", 0)), load.calls(folder, load.RASA)
            figures["rasa"] = asyncio.run(load.pace(url, pid, load.RASA, supply, 50, 1))
        asyncio.run(_run_all(folder, figures))
    return figures


async def _run_all(folder: Path, figures: dict[str, Any]) -> None:
    async def run(*names: str) -> None:
        for name in names:
            figures[name] = await PARTS[name](folder)
            note(f"{name}: {figures[name]}")

    await run("throughput", "latency", "slow_bookings")
    # Nothing else is timed, so the rest share the machine.
    await asyncio.gather(run("memory"), run("drill_postgres", "drill_sqlite", "schemathesis"))


def table(figures: dict[str, Any]) -> str:
    def rasa(key: str, unit: str = "") -> str:
        if key in figures.get("rasa", {}):
            return f"{figures['rasa'][key]:.0f}{unit}"
        return f"{STATED_RASA[key]}{unit} (stated)"

    def waits(part: dict[str, float]) -> str:
        failed = f"; {part['failed']} failed" if part.get("failed") else ""
        return f"{part['median_ms']:.1f} ms, {part['p99_ms']:.1f} ms{failed}"

    pace, slow, fuzzed = figures["throughput"], figures["slow_bookings"], figures["schemathesis"]
    rates = {name: f"{part['turns_per_cpu_second']:,.0f}" for name, part in pace.items()}
    held = figures["memory"]["mb"]
    rows = [
        (
            "Turns per CPU-second, stored durably: Rasa's channel, one caller",
            rates["rasa_one_caller"],
            rasa("turns_per_cpu_second"),
        ),
        (f"The same, {load.CALLERS} callers", rates["rasa"], ""),
        (f"The same through `/v1/turns`, {load.CALLERS} callers", rates["native"], ""),
        (
            "One caller's turn: median, 99th percentile",
            waits(pace["rasa_one_caller"]),
            rasa("median_ms", " ms"),
        ),
        ("The same at 200 turns a second over 1,000 conversations", waits(figures["latency"]), ""),
        (
            f"The same beside {slow['bookings']} slow bookings ({slow['done']} done)",
            waits(slow),
            "",
        ),
        (
            f"Memory after {', '.join(f'{int(size):,}' for size in held)} conversations",
            f"{', '.join(f'{mb:.0f}' for mb in held.values())} MB",
            rasa("mb", " MB"),
        ),
        (
            "Schemathesis: server errors",
            f"{fuzzed['server_errors']} in {fuzzed['requests']:,} requests",
            "",
        ),
    ]
    drills = figures["drill_postgres"], figures["drill_sqlite"]
    outcomes = [(what, *(f"{one[key]:,}" for one in drills)) for key, what in _DRILL_ROWS.items()]
    return "\n\n".join(
        (
            markdown(("What", "askback", "Rasa"), rows),
            markdown(("Failure drill", "Two servers, PostgreSQL", "One server, SQLite"), outcomes),
        )
    )
