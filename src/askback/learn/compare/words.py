"""The level of words: callers speak sentences, with word errors, to the whole live agent."""

from collections import Counter
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from askback.agent.choosing import Paired
from askback.agent.core import TrainedAgent
from askback.agent.trained import Trained
from askback.domain.domain import Domain
from askback.domain.load import EMBEDDED, load_domain
from askback.learn.compare.contenders import Contender
from askback.learn.compare.levels import Stopwatch, Wanted, unseen
from askback.learn.compare.tally import Played
from askback.simulate.conditions import Conditions
from askback.track.layout import Layout


class InWords:
    batch = 100

    def __init__(self, domain: Domain, trained: Trained, seed: int, language: str | None) -> None:
        self._domain, self._trained, self._seed = domain, trained, unseen(seed)
        self._language = TrainedAgent(domain, trained).start(language)[0].language

    def play(
        self, who: Contender, conditions: Conditions, count: int, first: int, wanted: Wanted | None
    ) -> Played:
        from askback.simulate.worded import confirmations, corrections, run_in_words

        policy = who.open(self._trained, Layout.of(self._domain), None, [self._seed, first, 1])
        agent = TrainedAgent(self._domain, self._trained, Paired(policy, policy.tracker))
        agent.decoder(self._language)  # Loads it before the clock runs.
        clock = Stopwatch()
        dialogues = run_in_words(agent, self._language, conditions, count, self._seed, first)
        seconds = clock.seconds()
        success = np.array([bool(dialogue.success) for dialogue in dialogues])
        turns = np.array([sum(bool(t.caller) for t in d.turns) for d in dialogues], np.int32)
        counts = Counter(
            confirmations=sum(map(confirmations, dialogues)),
            corrections=sum(map(corrections, dialogues)),
        )
        kept = {b: dialogues[b] for b in wanted(success)} if wanted else {}
        return Played(success, turns, seconds, counts, kept)

    # A domain holds open files and the user's functions, so another process opens its own.
    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_domain": self._domain.folder.absolute()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _domain=_reopened(state["_domain"]))


@lru_cache(1)
def _reopened(folder: Path) -> Domain:
    return load_domain(None if folder == EMBEDDED.absolute() else folder)
