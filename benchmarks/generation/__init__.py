"""Replies: the lattice on RNNLG, the ranker on people's ratings, and what each method costs."""

from pathlib import Path

from benchmarks.generation import ratings, rnnlg, timing

PARTS = {"ratings": ratings, "timing": timing}


def measure(data: Path) -> dict:
    """RNNLG's `restaurant` and `hotel` stand at the top level."""
    return rnnlg.measure(data) | {name: part.measure(data) for name, part in PARTS.items()}


def table(figures: dict) -> str:
    parts = (part.table(figures[name]) for name, part in PARTS.items())
    return "\n\n".join((rnnlg.table(figures), *parts))
