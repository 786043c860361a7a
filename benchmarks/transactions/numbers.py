"""Ten-digit numbers in real voices, through the recogniser and an agent, to the exchange's end."""

import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from askback import Agent
from askback.acts import Hypothesis
from askback.acts.dictation import Ask, Question
from askback.agent.expecting import expect
from askback.agent.state import State
from askback.domain.shape import Pattern, symbols_of
from askback.speech.audio import joined, resample
from askback.speech.interface import Samples
from askback.speech.voices import open_voice
from askback.speech.whisper.recogniser import WhisperRecogniser
from benchmarks.common import markdown, note
from benchmarks.speech.utterances import VOICES
from benchmarks.transactions.takes import SPEAKERS, TAKES, Speaker

CALLS = 200
ARMS = {"learned": "askback", "form": "`form`: read it all back, ask for it all again"}
_PATTERN = "999 999 9999"
_MAX_TURNS = 30
_SEEDS = {"report": 1_000_000, "tune": 0}
# The second slot is there so that the agent has something to go on to.
_AGENT = f"""\
tasks: {{order: {{function: "order.py:order", ask: [phone, size], words: [order]}}}}
slots:
  phone: {{type: digits, pattern: {_PATTERN}, words: [phone number, number]}}
  size: {{values: [small, large]}}
"""

Hear = Callable[[State, Samples], list[Hypothesis]]


class Call(NamedTuple):
    right: bool
    gave_up: bool
    first_right: bool  # The recogniser's best guess at the first telling.
    asked: tuple[Ask, ...]  # One for each of the caller's turns.


def measure(data: Path, split: str = "report", calls: int = CALLS) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "agent.yaml").write_text(_AGENT)
        Path(scratch, "order.py").write_text("def order(effect):\n    return None\n")
        agents = {"learned": Agent.train(scratch), "form": Agent.load(scratch, policy="form")}
    hear = _shared_ear(agents["form"])
    voices = VOICES["report" if split == "report" else "study"]["en"]
    done: dict[str, list[Call]] = {arm: [] for arm in agents}
    for n in range(calls):
        seed, name = _SEEDS[split] + n, SPEAKERS[n % len(SPEAKERS)]
        number = "".join(map(str, np.random.default_rng(seed).integers(0, 10, 10)))
        voice = voices[n // len(SPEAKERS) % len(voices)]
        for arm, agent in agents.items():
            caller = _Caller(number, Speaker(data, name, TAKES[split], seed), voice)
            done[arm].append(_call(agent, caller, hear))
        if n % 20 == 19:
            note(f"numbers: {n + 1} of {calls} calls")
    figures = {arm: _summary(each) for arm, each in done.items()}
    return figures | {
        "calls": calls,
        "numbers_right": figures["learned"]["right"],
        "turn_ratio": figures["learned"]["turns"] / figures["form"]["turns"],
        "first_telling_right": float(np.mean([call.first_right for call in done["form"]])),
    }


def table(figures: dict[str, Any]) -> str:
    rows = [
        (
            label,
            figures["calls"],
            *(f"{figures[arm][key]:.1%}" for key in ("right", "gave_up", "read_back")),
            f"{figures[arm]['turns']:.2f}",
            ", ".join(f"{who} {share:.0%}" for who, share in figures[arm]["by_speaker"].items()),
        )
        for arm, label in ARMS.items()
    ]
    header = ("Policy", "Calls", "Right", "Gave up", "Read back", "Turns", "Right, by speaker")
    return (
        f"{markdown(header, rows)}\n\nTurns, as a share of `form`'s: {figures['turn_ratio']:.3f}. "
        f"Right as first heard: {figures['first_telling_right']:.1%}."
    )


class _Caller:
    """Knows the number and answers what is asked. FSDD has no yes or no: `voice` says those."""

    def __init__(self, number: str, speaker: Speaker, voice: str) -> None:
        self.number, self._speaker, self._voice = number, speaker, voice

    def answer(self, question: Question) -> Samples:
        ask, held, start, end, _ = question
        size = len(self.number)
        if ask is not Ask.READ_BACK:
            spans = {Ask.WHOLE: (0, size), Ask.REST: (min(start, size - 1), size)}
            return self._digits(*spans.get(ask, (start, end or size)))
        if held[start:end] == self.number[start:end]:
            return _word(self._voice, "Yes.")
        no = _word(self._voice, "No.")
        return no if end - start >= size else np.concatenate([no, self._digits(start, end)])

    def _digits(self, start: int, end: int) -> Samples:
        cuts = [start, *(at for at in Pattern.parse(_PATTERN).ends if start < at < end), end]
        return self._speaker.say(self.number[a:b] for a, b in pairwise(cuts))


def _call(agent: Agent, caller: _Caller, hear: Hear) -> Call:
    state, reply = agent.respond(agent.start()[0], "I'd like to order", typed=True)
    assert state.dictating, f"the agent did not ask for the number: {reply.text}"
    asked: list[Ask] = []
    first = ""
    while state.dictating and not state.ended and len(asked) < _MAX_TURNS:
        question = state.dictating[1]
        heard = hear(state, caller.answer(question))
        if not asked and heard:
            first = "".join(filter(str.isdigit, heard[0].text))
        asked.append(question.ask)
        state, reply = agent.respond(state, heard)
    held = None if state.dictating else state.belief.held().get("phone")
    right = held is not None and symbols_of(held) == caller.number
    return Call(right, held is None, first == caller.number, tuple(asked))


def _shared_ear(agent: Agent) -> Hear:
    """The same audio in answer to the same question is recognised once, for both policies."""
    recogniser, known = WhisperRecogniser(threads=1), dict[object, list[Hypothesis]]()

    def hear(state: State, samples: Samples) -> list[Hypothesis]:
        expected = expect(agent.domain, state)
        key = expected.dictation, sha256(samples.tobytes()).digest()
        if key not in known:
            known[key] = recogniser.recognise(samples, expected)
        return known[key]

    return hear


@cache
def _word(voice: str, text: str) -> Samples:
    return resample(joined(open_voice("en", voice, threads=1).speak(text)))


def _summary(calls: list[Call]) -> dict[str, Any]:
    right = np.array([call.right for call in calls])
    return {
        "right": float(right.mean()),
        "gave_up": float(np.mean([call.gave_up for call in calls])),
        "read_back": float(np.mean([Ask.READ_BACK in call.asked for call in calls])),
        "turns": float(np.mean([len(call.asked) for call in calls])),
        "questions": dict(Counter(ask.name.lower() for call in calls for ask in call.asked)),
        "by_speaker": {s: float(right[n :: len(SPEAKERS)].mean()) for n, s in enumerate(SPEAKERS)},
    }
