"""Recognition guided by the dialogue state, beside plain Whisper."""

import tempfile
from pathlib import Path
from typing import Any

from benchmarks.common import note
from benchmarks.speech import answers, enquiries, latency
from benchmarks.speech.utterances import tests

UTTERANCES = 200


def measure(data: Path) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        note("speech: making the utterances")
        sets = tests(data, Path(scratch), "report", UTTERANCES)
        figures = {"answers": answers.measure(sets), "latency": latency.measure(sets)}
    return figures | {"enquiries": enquiries.measure(data)}


def table(figures: dict[str, Any]) -> str:
    parts = {"answers": answers, "latency": latency, "enquiries": enquiries}
    return "\n\n".join(part.table(figures[name]) for name, part in parts.items())
