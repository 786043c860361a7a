"""The POMDP solvers on public problems, and dialogue policies against the optimum."""

from pathlib import Path

from benchmarks.pomdp import dialogues, methods, solvers

PARTS = {"solvers": solvers, "methods": methods, "dialogues": dialogues}


def measure(data: Path) -> dict:
    return {name: part.measure(data) for name, part in PARTS.items()}


def table(figures: dict) -> str:
    return "\n\n".join(part.table(figures[name]) for name, part in PARTS.items())
