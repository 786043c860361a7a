"""The policy or tracker that a name, a `module:Class` or an object stands for."""

from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

import numpy as np

from askback.agent.trained import Trained
from askback.decide.plain import PlainPolicy
from askback.decide.policy import Policy
from askback.decide.view import View
from askback.domain.model import POLICIES
from askback.domain.plugins import find_class, is_reference, require_method
from askback.errors import InputError
from askback.numerics.kernel import Ints
from askback.track.focus import track_focus
from askback.track.layout import Layout
from askback.track.one_best import track_one_best
from askback.track.tracker import Tracker

TRACKERS = ("bayes", "one-best", "focus")


class Chooser(Protocol):
    def choose(self, turn: Any, /) -> Any:
        """One of `turn.moves`."""


PolicyLike: TypeAlias = str | Chooser | type


@dataclass(frozen=True)
class Paired:
    """A policy on another tracker than its own."""

    policy: Policy
    tracker: Tracker

    def choose(self, view: View) -> Ints:
        return self.policy.choose(view)


def find_policy(policy: PolicyLike) -> PolicyLike:
    """One of POLICIES, or the user's class or object. This needs no training, so it fails fast."""
    if not isinstance(policy, str):
        require_method(policy, "choose")
    elif is_reference(policy):
        return find_class(policy, "choose")
    elif policy not in POLICIES:
        raise _unknown("policy", policy, POLICIES)
    return policy


def find_tracker(tracker: str) -> str | type:
    if is_reference(tracker):
        return find_class(tracker, "update")
    if tracker not in TRACKERS:
        raise _unknown("tracker", tracker, TRACKERS)
    return tracker


def open_policy(
    policy: PolicyLike, layout: Layout, trained: Trained, seed: list[int] | None = None
) -> Policy:
    """`seed` is for the draws of a policy in plain Python."""
    found = find_policy(policy)
    if isinstance(found, str):
        return trained.policy(found)
    if isinstance(found, Paired | PlainPolicy):
        return found
    return PlainPolicy(found, layout, trained.tracker, np.random.default_rng(seed))


def named_trackers(trained: Trained) -> dict[str, Tracker]:
    return dict(zip(TRACKERS, (trained.tracker, track_one_best, track_focus), strict=True))


def _unknown(what: str, name: str, names: tuple[str, ...]) -> InputError:
    choices = f"choose from {', '.join(names)}, or write module:Class"
    return InputError(f"no {what} is called {name!r}; {choices}")
