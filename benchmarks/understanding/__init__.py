"""Every concept decoder and act detector, on public corpora and in an agent."""

from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.common import note

PARTS = ("discriminative", "markov", "structured", "bootstrapping", "in_agent")


def measure(data: Path) -> dict[str, Any]:
    figures = {}
    for part in PARTS:
        note(part)
        figures[part] = import_module(f"{__name__}.{part}").measure(data)
    return figures


def table(figures: dict[str, Any]) -> str:
    return "\n\n".join(import_module(f"{__name__}.{part}").table(figures[part]) for part in PARTS)
