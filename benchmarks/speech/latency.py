"""From the detected end of a 2 s utterance to the first audio of the reply, in a live call."""

import statistics
import time
from typing import Any

from askback import SpokenAgent
from askback.agent.expecting import expect
from askback.speech.interface import RATE
from askback.speech.live.call import Manners, converse
from askback.speech.live.scripted import Cue, ScriptedDevice
from benchmarks.common import markdown
from benchmarks.speech.plain import PlainWhisper
from benchmarks.speech.utterances import Test

UTTERANCES = 9
ROWS = {
    "default": "askback",
    "unspeculative": "askback, starting only at the detected end",
    "plain": "Plain faster-whisper, recognition alone",
}


def measure(tests: dict[str, Test]) -> dict[str, dict[str, float]]:
    figures = {}
    for name in ("clean", "noisy"):
        agent, state, _, utterances = tests[name]
        clips = sorted((u.samples for u in utterances), key=lambda s: abs(len(s) - 2 * RATE))
        plain, expected = PlainWhisper(), expect(agent.domain, state)
        seconds: dict[str, list[float]] = {row: [] for row in ROWS}
        for row in ("default", "unspeculative"):
            spoken = SpokenAgent(agent)  # Afresh, so that no reply's audio is cached.
            for samples in clips[:UTTERANCES]:
                device = ScriptedDevice([Cue(samples, wait=1.2, interrupts=True)])
                for turn in converse(spoken, device, manners=Manners(speculate=row == "default")):
                    if turn.latency is not None:
                        seconds[row].append(turn.latency)
                        break
        for samples in clips[:UTTERANCES]:
            started = time.perf_counter()
            plain.recognise(samples, expected)
            seconds["plain"].append(time.perf_counter() - started)
        figures[name] = {row: 1e3 * statistics.median(times) for row, times in seconds.items()}
    return figures


def table(figures: dict[str, Any]) -> str:
    rows = [(ROWS[row], *(f"{line[row]:.0f} ms" for line in figures.values())) for row in ROWS]
    return markdown(("Median time", "Clean", "8 kHz, 10 dB"), rows)
