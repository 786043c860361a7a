"""The levels at which callers speak to the agent. Each plays some calls of one seed."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Protocol

from askback.agent.trained import Trained
from askback.domain.domain import Domain
from askback.learn.compare.contenders import Contender
from askback.learn.compare.tally import Played
from askback.learn.training import MAX_SEED
from askback.numerics.kernel import Flags
from askback.simulate.accuracy import count_tracked
from askback.simulate.conditions import Conditions
from askback.simulate.episodes import BATCH, Batch, Simulator
from askback.simulate.snapshot import Snapshot
from askback.simulate.taking_down import Exchanges
from askback.simulate.transcripts import Recorder, Transcriber

Wanted = Callable[[Flags], Iterable[int]]  # Given which calls succeeded, those to spell out.


class Stage(Protocol):
    """A level, set up for one seed. It is sent to workers."""

    batch: int  # Calls are played in batches that start at multiples of this.

    def play(
        self, who: Contender, conditions: Conditions, count: int, first: int, wanted: Wanted | None
    ) -> Played: ...


def unseen(seed: int) -> int:
    """No training seed brings these callers."""
    return seed + MAX_SEED + 1


def decibels(noise: float) -> float | None:
    """The signal-to-noise ratio in audio, where `noise` is an amplitude against the speech's."""
    return -20 * math.log10(max(noise, 1e-12)) if noise else None


class Stopwatch:
    """The time of one core, however many others are at work."""

    def __init__(self, clock: Callable[[], float] = time.thread_time) -> None:
        self._clock, self._cpu, self._wall = clock, clock(), time.perf_counter()

    def seconds(self) -> float:
        # Some systems count a thread's time in steps longer than a small batch takes.
        return self._clock() - self._cpu or time.perf_counter() - self._wall


class InActs:
    batch = BATCH

    def __init__(self, domain: Domain, trained: Trained, seed: int, language: str | None) -> None:
        self.simulator = Simulator(Snapshot.of(domain, seed), domain.reward)
        self._transcriber = Transcriber(domain, self.simulator.snapshot)
        self._trained, self._seed = replace(trained, decoders={}), unseen(seed)

    def watch(
        self,
        who: Contender,
        conditions: Conditions,
        count: int,
        first: int,
        look: Callable[[Batch], None],
    ) -> tuple[Batch, float]:
        """Play a batch, and `look` at it after each move, off the clock."""
        layout = self.simulator.snapshot.layout
        policy = who.open(self._trained, layout, self._transcriber, [self._seed, first, 1])
        clock, aside = Stopwatch(), 0.0
        exchanges = Exchanges(self._trained.scribe(who.policy))
        batch = Batch(
            replace(self.simulator, exchanges=exchanges), conditions, count, self._seed, first
        )
        for view in batch.turns(policy.tracker):
            batch.move(policy.choose(view))
            paused = time.thread_time()
            look(batch)
            aside += time.thread_time() - paused
        seconds = clock.seconds()
        return batch, seconds - aside if aside < seconds else seconds

    def play(
        self, who: Contender, conditions: Conditions, count: int, first: int, wanted: Wanted | None
    ) -> Played:
        counts, recorder = Counter(tracked=0), None

        def look(batch: Batch) -> None:
            nonlocal recorder
            counts["tracked"] += count_tracked(batch.calls, batch.slots, batch.wishes)
            if wanted:
                recorder = recorder or Recorder(batch, self._transcriber)
                recorder.note()

        batch, seconds = self.watch(who, conditions, count, first, look)
        success, turns, *_ = batch.results()
        dialogues = (
            {b: recorder.dialogue(b) for b in wanted(success)} if wanted and recorder else {}
        )
        return Played(success, turns, seconds, counts, dialogues)
