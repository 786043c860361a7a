"""What each method costs, on the messages of simulated calls with three agents."""

import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from askback import Agent
from askback.domain.load import EMBEDDED
from askback.domain.wording import METHODS, TEMPLATES
from askback.generate.message import Message
from askback.generate.methods import load_generator, train_generator
from askback.simulate.conditions import Reference
from askback.simulate.worded import run_in_words
from benchmarks.common import markdown, note

CALLS, NOISE = 100, 0.25  # For each agent and language.
_EXAMPLES = Path(__file__).parents[2] / "examples"
AGENTS = (EMBEDDED, _EXAMPLES / "restaurant", _EXAMPLES / "pizza")


class _Recorder:
    def __init__(self, generator) -> None:
        self.generator, self.messages = generator, []

    def say(self, message: Message) -> str:
        self.messages.append(message)
        return self.generator.say(message)


def messages_of(agent: Agent, language: str, calls: int, seed: int = 0) -> list[Message]:
    """All that the agent has to say in so many simulated calls, in order."""
    recorder = agent.generators[language] = _Recorder(agent.generators[language])
    try:
        run_in_words(agent, language, Reference(NOISE), calls, seed)
    finally:
        agent.generators[language] = recorder.generator
    return recorder.messages


def measure(data: Path) -> dict:
    heard = []
    with tempfile.TemporaryDirectory() as scratch:
        for source in AGENTS:
            note(f"Simulating calls with {source.name}")
            folder = Path(scratch) / source.name
            shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".askback"))
            agent = Agent.train(folder)
            languages = agent.domain.languages
            heard.append((agent.domain, {c: messages_of(agent, c, CALLS) for c in languages}))
        return {method: time_method(method, heard) for method in METHODS}


def time_method(method: str, heard: list) -> dict:
    """Caches start empty, so the first reply of each shape is among those timed."""
    trainings, times, texts, fallbacks, lengths = [], [], [], 0, []
    for domain, by_language in heard:
        domain = replace(domain, generation=replace(domain.generation, method=method))
        started = time.process_time()
        arrays = {language: train_generator(domain, language, 0) for language in by_language}
        trainings.append(time.process_time() - started)
        for language, messages in by_language.items():
            generator, text = load_generator(domain, language, arrays[language], 0), ""
            for message in messages:
                message = replace(message, previous_text=text if message.turn > 1 else "")
                started = time.thread_time()
                if method == TEMPLATES:
                    text, is_fallback = generator.say(message), False
                else:
                    text, is_fallback = generator.word(message)
                times.append(1000 * (time.thread_time() - started))
                fallbacks += is_fallback
                texts.append(text)
                lengths.append(len(text.split()))
    return {
        "replies": len(times),
        "training_seconds": max(trainings),
        "median_ms": float(np.median(times)),
        "p99_ms": float(np.percentile(times, 99)),
        "fallback_rate": fallbacks / len(times),
        "distinct": len(set(texts)),
        "mean_words": float(np.mean(lengths)),
        "most_words": max(lengths),
    }


def table(figures: dict) -> str:
    header = ("Method", "Training, s", "Median reply, ms", "99th percentile, ms", "Fallbacks")
    rows = [
        (
            f"`{method}`",
            f"{own['training_seconds']:.2f}",
            f"{own['median_ms']:.2f}",
            f"{own['p99_ms']:.2f}",
            f"{own['fallback_rate']:.1%}",
            f"{own['distinct']} of {own['replies']}",
            f"{own['mean_words']:.1f}, {own['most_words']}",
        )
        for method, own in figures.items()
    ]
    return markdown((*header, "Distinct replies", "Words: mean, most"), rows)
