"""The level of words: callers speak sentences, with word errors, to the whole live agent."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from askback.acts import DONTCARE, TASK, Kind
from askback.agent.choosing import Paired
from askback.agent.core import TrainedAgent
from askback.agent.inputs import Heard
from askback.agent.reply import Reply
from askback.agent.state import State
from askback.agent.trained import Trained
from askback.domain.dialogues import Dialogue
from askback.domain.domain import Domain
from askback.domain.load import EMBEDDED, load_domain
from askback.learn.compare.contenders import Contender
from askback.learn.compare.levels import Stopwatch, Wanted, unseen
from askback.learn.compare.tally import Played
from askback.simulate.conditions import Conditions
from askback.simulate.worded import Ear, caller_turns, confirmations, corrections, run_in_words
from askback.track.layout import Layout


class _Watched(TrainedAgent):
    """Notes the values that it holds after each turn."""

    def __init__(self, domain: Domain, trained: Trained, policy: Paired) -> None:
        super().__init__(domain, trained, policy)
        self.held: list[dict[str, str]] = []

    def respond(self, state: State, heard: Heard, **options: Any) -> tuple[State, Reply]:
        state, reply = super().respond(state, heard, **options)
        self.held.append(state.belief.held())
        return state, reply


def _tracked(dialogue: Dialogue, held: Iterator[dict[str, str]], domain: Domain) -> int:
    """The turns after which the agent held just what the caller had said, or said yes to."""
    said: dict[str, str] = {}
    count, unsaid = 0, dict.fromkeys(domain.slots, DONTCARE) | {TASK: next(iter(domain.tasks))}
    for turn, holds in zip(dialogue.turns[:-1], held, strict=False):
        agreed = turn.agent if any(act.kind is Kind.AFFIRM for act in turn.caller) else ()
        for act in agreed:
            if act.kind in (Kind.CONFIRM, Kind.RELAX):
                said |= {slot: value or holds.get(slot, DONTCARE) for slot, value in act.items}
        for act in turn.caller:
            if act.kind is Kind.INFORM:
                said |= {slot: domain.canonical(slot, v) or v for slot, v in act.items if v}
        count += unsaid | said == unsaid | holds
    return count


class InWords:
    batch = 100

    def __init__(self, domain: Domain, trained: Trained, seed: int, language: str | None) -> None:
        self._domain, self._trained, self._seed = domain, trained, unseen(seed)
        self._language = TrainedAgent(domain, trained).start(language)[0].language

    def play(
        self, who: Contender, conditions: Conditions, count: int, first: int, wanted: Wanted | None
    ) -> Played:
        policy = who.open(self._trained, Layout.of(self._domain), None, [self._seed, first, 1])
        agent = _Watched(self._domain, self._trained, Paired(policy, policy.tracker))
        agent.decoder(self._language)  # Loads it before the clock runs.
        ear = self._ear(conditions)
        clock = self._stopwatch()
        dialogues = run_in_words(
            agent, self._language, conditions, count, self._seed, first, ear=ear
        )
        seconds = clock.seconds()
        success = np.array([bool(dialogue.success) for dialogue in dialogues])
        turns = np.array([caller_turns(dialogue) for dialogue in dialogues], np.int32)
        held = iter(agent.held)
        counts = self._count(dialogues)
        counts["tracked"] = sum(_tracked(dialogue, held, self._domain) for dialogue in dialogues)
        kept = {b: dialogues[b] for b in wanted(success)} if wanted else {}
        return Played(success, turns, seconds, counts, kept)

    def _ear(self, conditions: Conditions) -> Ear | None:
        return None

    def _stopwatch(self) -> Stopwatch:
        return Stopwatch()

    def _count(self, dialogues: Sequence[Dialogue]) -> Counter[str]:
        return Counter(
            confirmations=sum(map(confirmations, dialogues)),
            corrections=sum(map(corrections, dialogues)),
        )

    # A domain holds open files and the user's functions, so another process opens its own.
    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_domain": self._domain.folder.absolute()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _domain=_reopened(state["_domain"]))


@lru_cache(1)
def _reopened(folder: Path) -> Domain:
    return load_domain(None if folder == EMBEDDED.absolute() else folder)
