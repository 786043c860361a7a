"""What the benchmarks share: running the command line, and printing tables."""

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from scipy import stats


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def markdown(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def mean_and_interval(by_seed: Sequence[float]) -> tuple[float, float]:
    """The mean, and half the width of its 95% interval."""
    spread = stats.t.ppf(0.975, len(by_seed) - 1) * stats.sem(by_seed)
    return sum(by_seed) / len(by_seed), float(spread)


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "askback", *map(str, arguments)]


def timed_command(*arguments: object, stdin: str = "", cache: Path | None = None) -> float:
    """Seconds on the clock from starting `askback` to its exit."""
    environment = os.environ | ({"ASKBACK_CACHE": str(cache)} if cache else {})
    started = time.perf_counter()
    subprocess.run(
        command(*arguments),
        input=stdin,
        text=True,
        env=environment,
        capture_output=True,
        check=True,
    )
    return time.perf_counter() - started


def peak_megabytes(pid: int) -> float:
    """The most memory that a running process has held (Linux)."""
    status = dict(
        line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
    )
    return int(status["VmHWM"].split()[0]) * 1024 / 1e6
