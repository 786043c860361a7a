"""Hold simulated calls with a live agent, one at a time."""

from dataclasses import replace

import numpy as np

from askback.acts import TASK, Hypothesis, Kind
from askback.agent.core import TrainedAgent
from askback.agent.inputs import Heard, normalise
from askback.domain.dialogues import Dialogue, Exchange
from askback.domain.effect import Done
from askback.errors import DataError
from askback.language.language import load_language
from askback.simulate.conditions import Conditions
from askback.simulate.episodes import Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.worded.clock import clock_for
from askback.simulate.worded.confusions import Confusions
from askback.simulate.worded.errands import Errand, Scene
from askback.simulate.worded.listening import Caller
from askback.simulate.worded.mishearing import Ear, WordErrors
from askback.simulate.worded.speaking import Speaker

_GOALS_TRIED = 60
_APART = 1 << 32  # A call whose goal cannot be met takes that of the caller this much later.


def run_in_words(
    agent: TrainedAgent,
    language: str,
    conditions: Conditions,
    count: int,
    seed: int,
    first: int = 0,
    *,
    scene: Scene | None = None,
    ear: Ear | None = None,
) -> list[Dialogue]:
    """Calls `first` to `first + count` of a seed. No form's function is run.

    `ear` replaces the word errors that the conditions ask for.
    """
    callers = _Callers(agent, language, conditions, seed, scene, ear)
    return [callers.call(number) for number in range(first, first + count)]


class _Callers:
    def __init__(
        self,
        agent: TrainedAgent,
        code: str,
        conditions: Conditions,
        seed: int,
        scene: Scene | None,
        ear: Ear | None,
    ) -> None:
        self._agent, self._domain, self._conditions = agent, agent.domain, conditions
        self._seed, self._scene, self._ear = seed, scene, ear
        self._now = clock_for(agent.domain)
        self._greeting = agent.start(code, now=self._now)
        self._language = load_language(code)
        self._simulator = Simulator(Snapshot.of(agent.domain, seed), agent.domain.reward)
        self._speaker = Speaker(agent.domain, self._language, self._now.date())
        self._confusions = Confusions(agent.domain, self._language)

    def call(self, number: int) -> Dialogue:
        agent, now = self._agent, self._now
        # Apart, so that callers want the same on any line.
        wanting, wording, hearing = np.random.default_rng([self._seed, number]).spawn(3)
        batch, errand = self._draw(number, wanting)
        caller = Caller(self._domain, now, batch, errand)
        ear = self._ear or WordErrors(self._confusions, batch)
        state, reply = self._greeting
        turns: list[Exchange] = []
        while (meant := caller.answer(state)) is not None:
            name, question = state.dictating or ("", None)
            if question and (value := errand.goal().get(name)):
                slot = self._domain.slots[name]
                meant, sentence = self._speaker.dictator.answer(slot, value, question, wording)
            else:
                sentence = self._speaker.say(meant, reply.acts, wording)
            heard = ear(sentence, state, hearing)
            state, answer = agent.respond(state, heard, now=now)
            texts = reply.text, sentence, _top_text(heard)
            turns.append(Exchange(reply.acts, meant, answer.readings, *texts))
            reply = answer
        if reply.effect:
            _, outcome = agent.resolve(state, Done(), now=now)
            commit = (act for act in reply.acts if act.kind is Kind.COMMIT)
            reply = replace(outcome, acts=(*commit, *outcome.acts))
        turns.append(Exchange(reply.acts, agent_text=reply.text))
        return Dialogue(tuple(turns), caller.succeeded, {TASK: errand.task.name} | errand.goal())

    def _draw(self, number: int, random: np.random.Generator) -> tuple[Batch, Errand]:
        for attempt in range(_GOALS_TRIED):
            place = number + attempt * _APART
            batch = Batch(self._simulator, self._conditions, 1, self._seed, place)
            errand = Errand(self._domain, self._language, self._now, batch, random)
            if errand.settle(self._scene):
                return batch, errand
        wanted = "a journey for this scene" if self._scene else "anything for a caller to want"
        raise DataError(f"the data does not hold {wanted} in the weeks from {self._now.date()}")


def _top_text(heard: Heard) -> str:
    hypotheses, _, _ = normalise(heard, False, 0.0)
    return next(iter(hypotheses), Hypothesis("")).text
