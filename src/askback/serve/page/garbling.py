"""Typed text as a recogniser might hear it: the errors of simulated calls in words."""

import numpy as np

from askback.acts import Hypothesis
from askback.agent.core import TrainedAgent
from askback.agent.state import State
from askback.language.language import load_language
from askback.simulate.conditions import Reference
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.worded.confusions import Confusions
from askback.simulate.worded.mishearing import WordErrors

_REMEMBERED = 2000  # Sentences. Confusions keeps each word that it meets, so it is made anew.


class Garbler:
    """For one thread at a time."""

    def __init__(self, agent: TrainedAgent) -> None:
        self.agent = agent
        self._simulator = Simulator(Snapshot.of(agent.domain, 0), agent.domain.reward)
        self._confusions: dict[str, Confusions] = {}
        self._sentences = 0

    def mishear(self, text: str, state: State, noise: float, seed: int) -> list[Hypothesis]:
        self._sentences += 1
        if self._sentences % _REMEMBERED == 0:
            self._confusions.clear()
        if (code := state.language) not in self._confusions:
            self._confusions[code] = Confusions(self.agent.domain, load_language(code))
        ear = WordErrors(self._confusions[code], Batch(self._simulator, Reference(noise), 1, seed))
        heard = ear(text, state, np.random.default_rng(seed))
        return sorted(heard, key=lambda hypothesis: -(hypothesis.confidence or 0.0))
