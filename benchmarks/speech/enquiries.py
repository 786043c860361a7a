"""Whole spoken enquiries on a noisy line, and how well the simulated channel stands for it."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from askback import Agent
from askback.agent.core import TrainedAgent
from askback.domain.dialogues import Dialogue
from askback.domain.scaffold import create_agent
from askback.errors import DataError
from askback.learn.compare.contenders import line_up
from askback.learn.compare.ear import TelephoneEar
from askback.learn.compare.levels import InActs, unseen
from askback.learn.compare.tally import share_interval
from askback.simulate.channel import MAX_NOISE
from askback.simulate.conditions import Reference
from askback.simulate.fitting import Mimic
from askback.simulate.habits import STATISTICS, measure_habits
from askback.simulate.records import Confidences
from askback.simulate.worded import Scene, as_in_acts, caller_turns, misheard, run_in_words
from askback.speech.opening import open_recogniser
from askback.speech.voices import open_voice
from benchmarks.common import markdown, note
from benchmarks.speech.plain import PlainWhisper

FEED = "gtfs/caltrain-2017-07-24.zip"
VOICES = ("en_US-john-medium", "en_GB-cori-high", "espeak:en-gb")
SNR, SEED = 10.0, 0
_SIMULATED_CALLS = 2000
_PLAIN_CALLS = 20  # The first callers. Its calls are long, and its every turn is slow.
_OF_LINE = list(STATISTICS)[list(STATISTICS).index("wrong") :]
_OF_CONFIDENCE = ("doubt_if_wrong", "doubt_if_right", "unlisted")
_SYSTEMS = {
    "default": "The default agent and recogniser",
    "plain": "`form` on plain Whisper",
    "text": "The default agent, given the exact words",
}
_CHANNELS = {"audio": "audio", "reference": "reference channel", "fitted": "fitted channel"}


def measure(
    data: Path, calls: int = 50, voices: Sequence[str] = VOICES, seed: int = SEED, threads: int = 0
) -> dict[str, Any]:
    speakers = {name: open_voice("en", name, threads=threads) for name in voices}
    figures: dict[str, Any] = {"calls": calls, "voices": list(voices), "snr": SNR}
    with tempfile.TemporaryDirectory() as scratch:
        folder, clips = Path(scratch, "caltrain"), Path(scratch, "clips")
        create_agent(folder, str(data / FEED), "en")
        base = Agent.train(folder)
        domain = base.domain
        systems = {
            "default": (domain.policy, open_recogniser(base, threads=threads), Confidences.GOOD),
            "plain": ("form", PlainWhisper("base", threads), Confidences.NONE),
        }
        for name, (policy, recogniser, confidences) in systems.items():
            count = min(calls, _PLAIN_CALLS) if name == "plain" else calls
            note(f"speech: {count} enquiries, {name}")
            agent = TrainedAgent(domain, base.trained, policy)
            ear = TelephoneEar(domain, recogniser, speakers, SNR, clips)
            held = run_in_words(
                agent, "en", Reference(0.0), count, unseen(seed), scene=Scene(), ear=ear
            )
            figures[name] = _outcome(held) | {
                "channels": _channels(base, policy, confidences, held)
            }
        exact = run_in_words(base, "en", Reference(0.0), calls, unseen(seed), scene=Scene())
        figures["text"] = _outcome(exact)
    return figures


def table(figures: dict[str, Any]) -> str:
    header = [
        "System",
        "Calls",
        "Right train",
        "95% interval",
        "Failures",
        "Turns",
        "Turns misheard",
    ]
    outcomes = ([label, *_cells(figures[name])] for name, label in _SYSTEMS.items())
    columns = {
        f"{name.capitalize()}: {label}": figures[name]["channels"].get(channel, {})
        for name in ("default", "plain")
        for channel, label in _CHANNELS.items()
    }
    labels = {name: STATISTICS[name] for name in _OF_LINE} | {"success": "Calls that succeed"}
    statistics = (
        [label, *(f"{seen[name]:.2f}" if name in seen else "n/a" for seen in columns.values())]
        for name, label in labels.items()
    )
    return "\n\n".join(
        [
            f"Enquiries in synthetic voices, 8 kHz, {figures['snr']:g} dB:",
            markdown(header, outcomes),
            "Those calls, against calls in acts on the simulated channel:",
            markdown(["Statistic", *columns], statistics),
        ]
    )


def _outcome(calls: Sequence[Dialogue]) -> dict[str, Any]:
    won, turns = sum(bool(call.success) for call in calls), sum(map(caller_turns, calls))
    return {
        "calls": len(calls),
        "success": won / len(calls),
        "success_interval": share_interval(won / len(calls), len(calls)),
        "failures": len(calls) - won,
        "turns": turns / len(calls),
        "misheard": sum(map(misheard, calls)) / turns,
    }


def _channels(
    agent: TrainedAgent, policy: str, confidences: Confidences, calls: Sequence[Dialogue]
) -> dict[str, dict[str, float]]:
    """The reference channel is told only how often the top hypothesis is wrong."""
    calls = [as_in_acts(call) for call in calls]
    real = {name: mean for name, (mean, _) in measure_habits(calls, agent.domain.slots).items()}
    mimic, stage = Mimic(agent.domain), InActs(agent.domain, agent.trained, SEED, None)
    lines = {"reference": Reference(min(real["wrong"], MAX_NOISE), confidences)}
    try:
        lines["fitted"] = replace(mimic.fit(calls), confidences=confidences)
    except DataError as error:
        note(f"speech: {error}")
    found = {"audio": real | {"success": _outcome(calls)["success"]}}
    (who,) = line_up([policy], [])
    for name, line in lines.items():
        seen = mimic.statistics(line, _SIMULATED_CALLS, unseen(SEED))
        success = float(np.mean(stage.play(who, line, _SIMULATED_CALLS, 0, None).success))
        found[name] = {key: mean for key, (mean, _) in seen.items()} | {"success": success}
    moot = _OF_CONFIDENCE if confidences is Confidences.NONE else ()
    return {name: {k: v for k, v in seen.items() if k not in moot} for name, seen in found.items()}


def _cells(row: dict[str, Any]) -> list[str]:
    low, high = row["success_interval"]
    shares = [str(row["calls"]), f"{row['success']:.1%}", f"{low:.1%} to {high:.1%}"]
    return [*shares, str(row["failures"]), f"{row['turns']:.2f}", f"{row['misheard']:.1%}"]
