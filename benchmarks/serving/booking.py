"""The benchmark agent's booking function. It is not idempotent, and notes each start and end."""

import json
import time
from pathlib import Path

from askback.domain.effect import Effect


def book(effect: Effect) -> str:
    folder, reference = Path(__file__).parent, effect.key[:8]

    def note(event: str) -> None:
        line = json.dumps({"event": event, "row": effect.row, "reference": reference})
        with (folder / "bookings.jsonl").open("a") as file:
            file.write(line + "\n")

    note("started")
    time.sleep(float((folder / "booking-seconds").read_text()))
    note("finished")
    return reference
