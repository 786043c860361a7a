"""From the sentence that a caller says to what the agent hears."""

from typing import Protocol

import numpy as np

from askback.acts import Hypothesis
from askback.agent.inputs import Heard
from askback.agent.state import State
from askback.simulate.channel import transmit
from askback.simulate.episodes import Batch
from askback.simulate.worded.confusions import Confusions
from askback.track.records import READING, Line, Said

_TRIES = 4

# Any error changes a lone yes, so sending one shows which places of the list are wrong.
_PROBE = np.zeros(1, READING)
_PROBE["count"], _PROBE["kind"][0, 0] = 1, Said.AFFIRM


class Ear(Protocol):
    def __call__(self, sentence: str, state: State, random: np.random.Generator, /) -> Heard:
        """What `Agent.respond` is given for a sentence that is said in this state."""


class WordErrors:
    """The line of a batch's one call decides the confidences, and where the truth stands."""

    def __init__(self, confusions: Confusions, batch: Batch) -> None:
        self._confusions, self._batch = confusions, batch
        self._scored = batch.calls[0]["line"] == Line.SCORED

    def __call__(
        self, sentence: str, state: State, random: np.random.Generator, /
    ) -> list[Hypothesis]:
        batch, world = self._batch, self._batch.world
        transmit(batch.calls, batch.lines, _PROBE, batch.heard, world.slots, world.alikes)
        weak = random.random()
        listed: dict[str, float] = {}
        for reading in batch.heard[0][batch.heard[0]["confidence"] > 0]:
            right = reading["count"] == 1 and reading["kind"][0] == Said.AFFIRM
            text = sentence
            for _ in range(0 if right else _TRIES):
                text = self._confusions.garble(sentence, weak, random)
                if text not in listed:
                    break
            listed[text] = listed.get(text, 0.0) + float(reading["confidence"])
        return [Hypothesis(text, p if self._scored else None) for text, p in listed.items()]
