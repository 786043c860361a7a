"""Work out a turn ahead of time. A turn changes nothing, so a draft can be thrown away."""

import re
from collections.abc import Iterator
from concurrent.futures import Executor
from datetime import datetime
from itertools import chain, islice
from threading import Event
from typing import NamedTuple

from askback.acts import Hypothesis, Kind
from askback.agent.reply import Reply
from askback.agent.state import State
from askback.speech.interface import Clip, Samples
from askback.speech.spoken import SpokenAgent

_LAST_SENTENCE = re.compile(r"(.*[.?!])\s+(\S.*)", re.DOTALL)


class Speech(NamedTuple):
    body: Iterator[Clip]
    question: Iterator[Clip]  # What follows the last value of a recap.


class Answer(NamedTuple):
    state: State
    reply: Reply
    heard: list[Hypothesis]
    speech: Speech


def speech_of(spoken: SpokenAgent, state: State) -> Speech:
    """The state's reply, with its first piece already made."""
    body, question = state.text, ""
    # The stock recaps end on a sentence without values; the user's own may not.
    prompts = spoken.agent.domain.prompts.get(state.language, {})
    if any(act.kind is Kind.RECAP for act in state.acts) and not any("recap" in k for k in prompts):
        if parts := _LAST_SENTENCE.fullmatch(body):
            body, question = parts.groups()
    clips = iter(spoken.speak(body, state.language))
    asking = (clip for text in [question] if text for clip in spoken.speak(text, state.language))
    return Speech(chain(list(islice(clips, 1)), clips), asking)


def answer_to(
    spoken: SpokenAgent, state: State, heard: list[Hypothesis], now: datetime | str | None
) -> Answer:
    state, reply = spoken.agent.respond(state, heard, now=now)
    return Answer(state, reply, heard, speech_of(spoken, state))


class Draft:
    def __init__(
        self,
        worker: Executor,
        spoken: SpokenAgent,
        state: State,
        samples: Samples,
        now: datetime | str | None,
    ) -> None:
        self._dropped = Event()

        def work() -> Answer | None:
            heard = spoken.hear(state, samples)
            wanted = heard and not self._dropped.is_set()
            return answer_to(spoken, state, heard, now) if wanted else None

        self._future = worker.submit(work)

    def drop(self) -> None:
        self._dropped.set()
        self._future.cancel()

    def result(self) -> Answer | None:
        """Waits for it. None means that the sound held no words."""
        return self._future.result()
