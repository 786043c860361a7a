"""Dictated numbers, wrong bookings, and what is left of private values after a call."""

from pathlib import Path

from benchmarks.transactions import bookings, dictation, numbers, planted

PARTS = {"numbers": numbers, "dictation": dictation, "bookings": bookings, "planted": planted}


def measure(data: Path) -> dict:
    figures = {name: part.measure(data) for name, part in PARTS.items()}
    return {
        "numbers_right": figures["numbers"]["numbers_right"],
        "wrong_bookings": figures["bookings"]["learned"]["wrong"],
        "form_wrong_bookings": figures["bookings"]["form"]["wrong"],
        **figures,
    }


def table(figures: dict) -> str:
    return "\n\n".join(part.table(figures[name]) for name, part in PARTS.items())
