"""Compare policies and trackers on the same simulated callers, over settings and seeds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, BinaryIO, NamedTuple

from askback.agent.trained import Trained
from askback.domain.dialogues import Dialogue
from askback.domain.domain import Domain
from askback.errors import InputError
from askback.learn.compare.audio import InAudio, check_audio
from askback.learn.compare.cluster import on_cluster
from askback.learn.compare.contenders import line_up
from askback.learn.compare.cores import on_cores
from askback.learn.compare.levels import InActs, Stage
from askback.learn.compare.pieces import Piece
from askback.learn.compare.scores import Score, score_of
from askback.learn.compare.tally import Tally
from askback.learn.compare.words import InWords
from askback.learn.training import check_seed
from askback.simulate.conditions import conditions_for

MAX_DIALOGUES = 10_000_000
MAX_SEEDS = 1000
_QUICK_BATCHES = 16  # In a piece that runs wholly in kernels.


class Level(NamedTuple):
    stage: Callable[[Domain, Trained, int, str | None], Stage]
    batch: int
    dialogues: int  # Unless the user says.
    live: bool  # It runs the whole agent, which needs its folder.
    check: Callable[[Sequence[str]], None] | None = None  # That it can run with these callers.


LEVELS = {
    "acts": Level(InActs, InActs.batch, 10_000, live=False),
    "words": Level(InWords, InWords.batch, 200, live=True),
    "audio": Level(InAudio, InAudio.batch, 10, live=True, check=check_audio),
}


@dataclass(frozen=True)
class Plan:
    """Every policy with every tracker, for each kind of caller, noise and seed."""

    policies: Sequence[str]
    noises: Sequence[float]
    dialogues: int | None = None  # For each of those.
    seeds: Sequence[int] = (0,)
    trackers: Sequence[str] = ()  # Without any, each policy has its own.
    callers: Sequence[str] = ("reference",)
    level: str = "acts"
    language: str | None = None


class Comparison:
    """Checks a plan at once, so that a mistake in it does not wait for training."""

    def __init__(self, domain: Domain, plan: Plan) -> None:
        if plan.level not in LEVELS:
            raise InputError(f"no level is called {plan.level!r}; choose from {', '.join(LEVELS)}")
        self.domain, self.plan, self.level = domain, plan, LEVELS[plan.level]
        self._dialogues = self.level.dialogues if plan.dialogues is None else plan.dialogues
        if not 1 <= self._dialogues <= MAX_DIALOGUES:
            raise InputError(f"dialogues must be from 1 to {MAX_DIALOGUES:,}, not {plan.dialogues}")
        if not 1 <= len(plan.seeds) <= MAX_SEEDS:
            raise InputError(f"a comparison has from 1 to {MAX_SEEDS:,} seeds")
        self._seeds = list(dict.fromkeys(plan.seeds))
        for seed in self._seeds:
            check_seed(seed)
        self.contenders = line_up(plan.policies, plan.trackers)
        if self.level.live and any(isinstance(who.tracker, type) for who in self.contenders):
            raise InputError("a tracker in plain Python runs only at --level acts")
        if plan.language is not None and not self.level.live:
            raise InputError("--language goes with --level words or audio, or --understanding")
        if self.level.check:
            self.level.check(plan.callers)
        self._settings = {
            (callers, noise): conditions_for(callers, noise, domain)
            for callers, noise in product(plan.callers, plan.noises)
        }

    def check_for_cluster(self) -> None:
        if self.level.live:
            raise InputError(f"--level {self.plan.level} needs the agent's data, so no --cluster")

    def run(
        self,
        trained: Trained,
        *,
        export: BinaryIO | None = None,
        failures: bool = False,
        cores: int | None = None,
        cluster: Any = None,
        progress: Callable[[float], None] | None = None,
    ) -> list[Score]:
        """`cluster` is a Dask client. Only the speeds depend on where the calls are played."""
        names = [{"policy": w.name, "tracker": w.tracked_by(trained)} for w in self.contenders]
        labels = {
            (callers, noise): [
                name | {"callers": callers, "noise": noise, "level": self.plan.level}
                for name in names
            ]
            for callers, noise in self._settings
        }
        slow = export or self.level.live or any(who.is_plain for who in self.contenders)
        size, calls = self.level.batch * (1 if slow else _QUICK_BATCHES), range(self._dialogues)
        parts = [calls[first : first + size] for first in calls[::size]]

        def pieces() -> Iterator[Piece]:
            for seed in self._seeds:
                stage = self.level.stage(self.domain, trained, seed, self.plan.language)
                for (setting, conditions), part in product(self._settings.items(), parts):
                    seeded = [label | {"seed": seed} for label in labels[setting]]
                    keeps = failures and seed == self._seeds[0] and part.start == 0
                    yield Piece(
                        stage, self.contenders, seeded, conditions, part, bool(export), keeps
                    )

        count = len(self._seeds) * len(self._settings) * len(parts)
        results = on_cluster(cluster, pieces()) if cluster else on_cores(pieces(), count, cores)
        tallies: dict[Any, dict[int, Tally]] = defaultdict(lambda: defaultdict(Tally))
        failed: dict[Any, list[Dialogue]] = defaultdict(list)
        places = zip(product(self._seeds, self._settings, parts), results, strict=True)
        for done, ((seed, setting, _), shares) in enumerate(places, 1):
            for c, share in enumerate(shares):
                tallies[c, setting][seed] += share.tally
                failed[c, setting] += share.failures
                if export:
                    export.writelines(f"{line}\n".encode() for line in share.lines)
            if progress:
                progress(done / count)
        return [
            score_of(labels[at][c], tallies[c, at], self.domain.reward, failed[c, at])
            for c, at in product(range(len(names)), self._settings)
        ]


def evaluate(
    domain: Domain,
    trained: Trained,
    policies: Sequence[str],
    noises: Sequence[float],
    dialogues: int,
    seed: int,
) -> list[Score]:
    """One seed of the reference conditions, on one core."""
    return Comparison(domain, Plan(policies, noises, dialogues, [seed])).run(trained, cores=1)
