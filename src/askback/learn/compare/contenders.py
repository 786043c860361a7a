"""A policy with a tracker: one row of a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

from askback.agent.choosing import (
    Paired,
    PolicyLike,
    find_policy,
    find_tracker,
    named_trackers,
    open_policy,
)
from askback.agent.trained import Trained
from askback.decide.policy import Policy
from askback.simulate.plain_tracker import PlainTracker
from askback.simulate.transcripts import Transcriber
from askback.track.layout import Layout


@dataclass(frozen=True)
class Contender:
    """Holds names and the user's classes, never kernels, so that it can be sent to a worker."""

    name: str
    policy: PolicyLike
    tracker_name: str | None = None  # None is the policy's own.
    tracker: str | type | None = None

    @property
    def is_plain(self) -> bool:
        """It runs in Python, a call at a time, and so is given fewer calls at once."""
        in_kernels = isinstance(self.policy, str) and self.policy != "corpus"
        return not in_kernels or isinstance(self.tracker, type)

    def open(
        self, trained: Trained, layout: Layout, transcriber: Transcriber | None, seed: list[int]
    ) -> Policy:
        """For one batch. The user's classes start afresh, so where it runs makes no difference."""
        policy = open_policy(self.policy, layout, trained, seed)
        if isinstance(self.tracker, type):
            assert transcriber
            return Paired(policy, PlainTracker(self.tracker, transcriber))
        return Paired(policy, named_trackers(trained)[self.tracker]) if self.tracker else policy

    def tracked_by(self, trained: Trained) -> str:
        if self.tracker_name or not isinstance(self.policy, str):
            return self.tracker_name or "bayes"
        own = trained.policy(self.policy).tracker
        return next((name for name, t in named_trackers(trained).items() if t is own), "bayes")


def line_up(policies: Sequence[str], trackers: Sequence[str]) -> list[Contender]:
    """Each policy with each tracker, or with its own if none is named."""
    found: dict[str | None, str | type | None] = {name: find_tracker(name) for name in trackers}
    return [
        Contender(name, find_policy(name), *tracker)
        for name in dict.fromkeys(policies)
        for tracker in (found or {None: None}).items()
    ]
