"""The value that each recogniser makes of one spoken answer."""

import re
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import cpu_count
from threading import local
from typing import Any

import numpy as np

from askback.agent.expecting import expect
from askback.language.language import load_language
from askback.language.tokens import fold
from askback.speech.interface import Recogniser
from askback.speech.sphinx import SphinxRecogniser
from askback.speech.whisper.recogniser import WhisperRecogniser
from benchmarks.common import markdown, note
from benchmarks.speech.plain import PlainWhisper
from benchmarks.speech.utterances import Test, Utterance

ROWS = {
    "clean": "Right Caltrain station, clean",
    "noisy": "The same at 8 kHz and 10 dB",
    "renfe": "Right Renfe station among all, in Spanish",
    "none": "A station invented where none was said",
    "digits": "FSDD digits (real voices)",
}
SYSTEMS = {"whisper": "askback", "plain": "Plain Whisper, exact matching", "sphinx": "`sphinx`"}
_BANDS = (0.0, 0.5, 0.7, 0.9)

Outcome = tuple[str | None, float]  # The value, and the belief in it.


def measure(tests: dict[str, Test]) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    beliefs: list[tuple[float, bool]] = []
    for name, test in tests.items():
        systems = {
            "whisper": (partial(WhisperRecogniser, threads=1), _believed),
            "plain": (partial(PlainWhisper, threads=1), _matched),
        }
        if test.state.language == "en":
            systems["sphinx"] = (partial(SphinxRecogniser, test.agent.domain), _believed)
        row = figures[name] = {"utterances": len(test.utterances)}
        for system, (make, read) in systems.items():
            started = time.process_time()
            outcomes = list(zip(_each(test, make, read), test.utterances, strict=True))
            by_voice: dict[str, list[bool]] = {}
            for (value, belief), said in outcomes:
                counted = value is not None if name == "none" else value == said.right
                by_voice.setdefault(said.voice, []).append(counted)
                if system == "whisper" and value is not None:
                    beliefs.append((belief, value == said.right))
            row[system] = float(np.concatenate(list(by_voice.values())).mean())
            row[f"{system}_by_voice"] = {v: float(np.mean(by_voice[v])) for v in sorted(by_voice)}
            row[f"{system}_cpu_s"] = (time.process_time() - started) / len(outcomes)
            note(f"speech: {name}, {system}: {row[system]:.1%} {row[f'{system}_by_voice']}")
    belief, right = np.array(beliefs).T
    bands = np.digitize(belief, _BANDS)
    figures["calibration"] = [
        (int((bands == b).sum()), belief[bands == b].mean(), right[bands == b].mean())
        for b in np.unique(bands)
    ]
    return figures


def table(figures: dict[str, Any]) -> str:
    def cell(row: dict[str, Any], system: str) -> str:
        return f"{row[system]:.1%}" if system in row else "n/a"

    rows = [
        (
            label,
            figures[name]["utterances"],
            *(cell(figures[name], system) for system in SYSTEMS),
            ", ".join(f"{v} {share:.0%}" for v, share in figures[name]["whisper_by_voice"].items()),
        )
        for name, label in ROWS.items()
    ]
    bands = [(n, f"{belief:.2f}", f"{right:.2f}") for n, belief, right in figures["calibration"]]
    return "\n\n".join(
        (
            markdown(("What", "Utterances", *SYSTEMS.values(), "askback, by voice"), rows),
            markdown(("Values held", "Mean belief", "Share right"), bands),
        )
    )


def _each(
    test: Test, make: Callable[[], Recogniser], read: Callable[[Test, Any], Outcome]
) -> list[Outcome]:
    own, expected = local(), expect(test.agent.domain, test.state)

    def one(said: Utterance) -> Outcome:
        if not hasattr(own, "recogniser"):
            own.recogniser = make()
        return read(test, list(own.recogniser.recognise(said.samples, expected)))

    with ThreadPoolExecutor(cpu_count()) as cores:
        return list(cores.map(one, test.utterances))


def _believed(test: Test, heard: Any) -> Outcome:
    """What the agent then holds for the slot. A new value for another place counts as wrong."""
    before = test.state.belief.held()
    slots = test.agent.respond(test.state, heard)[1].slots
    for name in (test.slot, "origin"):
        if name in slots and slots[name].value not in ("dontcare", before.get(name)):
            return slots[name].value if name == test.slot else "", slots[name].probability
    return None, 0.0


def _matched(test: Test, heard: Any) -> Outcome:
    """The longest name that the transcript holds, whatever its case, accents and punctuation."""
    code = test.state.language
    if test.slot == "number":
        words = load_language(code).data("names")["numbers"]["cardinals"]
        names = {way: digit for digit in "0123456789" for way in (digit, words[digit])}
    else:
        entries = test.agent.domain.catalog(test.slot).entries
        names = {name: entry.value for entry in entries for name in entry.names(code)}
    text = _spaced(heard[0].text if heard else "")
    found = [name for name in names if _spaced(name) in text]
    return (names[max(found, key=len)] if found else None), 1.0


def _spaced(text: str) -> str:
    return " {} ".format(" ".join(re.findall(r"\w+", fold(text))))
