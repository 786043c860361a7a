"""Thresholds on the belief. On the one-best tracker, the same rules are a form-filler."""

from dataclasses import dataclass

import numpy as np

from askback.decide.allowed import ANSWERABLE
from askback.decide.view import View
from askback.numerics.kernel import Ints, Record, Records, kernel, record, subkernel
from askback.track.records import MOVES, Move
from askback.track.tracker import Tracker

# Each threshold, with the values that tuning tries; the first is where tuning starts.
THRESHOLDS = {
    "accept": (0.75, 0.0, 0.6, 0.85, 0.93),  # Check a value below this before answering.
    "accept_in_form": (0.6, 0.0, 0.75, 0.9),  # The same, where a recap is still to come.
    "reject": (0.45, 0.0, 0.3, 0.6, 0.7),  # Ask again for a value below this.
    "rival": (0.3, 0.15, 1.0),  # Offer a choice if the runner-up is above this.
    "recap": (0.6, 0.0, 0.45, 0.75, 0.9),  # Recap if all values together are below this.
    "review": (0.0, 0.3, 0.5, 0.7),  # The same, for a recap of just the doubtful ones.
    "unheld": (0.35, 0.2),  # Check a value above this that was perhaps not said at all.
    "open": (0.5, 0.9, 9.0),  # Ask openly for this many thirds of a slot.
    "narrow": (0.3, 0.0, 0.5, 0.8, 1.1),  # Narrow a search while `matches` is above this.
    "echo": (1.0, 0.0),  # Echo values while asking for others.
    "check_first": (0.0, 1.0),  # Check doubtful values before asking for missing ones.
    "commit": (0.6, 0.8, 0.9),  # Recap again if the yes is below this.
}
LIMITS = record(**dict.fromkeys(THRESHOLDS, np.float32))


def untuned_limits() -> Records:
    return np.array([tuple(tries[0] for tries in THRESHOLDS.values())], LIMITS)


@dataclass(frozen=True)
class RulePolicy:
    limits: Records  # (1,) of LIMITS
    tracker: Tracker

    def choose(self, view: View) -> Ints:
        choices = np.zeros(len(view.calls), np.int32)
        _follow_rules(self.limits, view.calls, view.slots, view.allowed, choices)
        return choices


@kernel
def _follow_rules(
    limits: Records, calls: Records, slots: Records, allowed: Ints, choices: Ints
) -> None:
    whole = slots.shape[1]
    for b in range(len(calls)):
        best = -np.inf
        for place in range(whole + 1):
            for move in range(MOVES if allowed[b, place] else 0):
                if allowed[b, place] >> move & 1:
                    if place == whole:
                        urgency = _call_urgency(limits[0], calls[b], move)
                    else:
                        urgency = _slot_urgency(limits[0], calls[b], slots[b, place], move)
                    if urgency > best:
                        best, choices[b] = urgency, place * MOVES + move


@subkernel
def _call_urgency(limit: Record, call: Record, move: int) -> float:
    """Giving a result is 2; whatever must come before it is higher."""
    if move == Move.COMMIT:
        return 20.0 if call.affirm >= limit.commit else 1.0
    if move == Move.CLOSE:
        return 10.0 if call.told else 0.0
    if move == Move.ASK:
        if call.disputed:
            return 3.0
        wanted = call.missing + (call.open if call.matches > limit.narrow else 0.0)
        return 7.5 if wanted >= limit.open and not call.repeats else 0.0
    if move == Move.REVIEW:
        return 5.6 if call.joint < limit.review else 0.0
    if move == Move.RECAP and not call.is_form:
        several_in_doubt = call.joint < 0.85 * call.weakest or call.weakest >= limit.accept
        return 5.5 if call.joint < limit.recap and several_in_doubt else 0.0
    return 2.0


@subkernel
def _slot_urgency(limit: Record, call: Record, slot: Record, move: int) -> float:
    if move == Move.RELAX:
        return 2.0
    accept = limit.accept_in_form if call.is_form or call.form_ahead else limit.accept
    doubtful = slot.first < accept or slot.first < ANSWERABLE or (call.disputed and slot.weakest)
    checking = (8.0 if limit.check_first else 4.0) + 1.0 - slot.first
    if move == Move.CONFIRM or move == Move.SELECT:
        if move == Move.SELECT and slot.second < limit.rival:
            return 0.0
        if slot.held and doubtful:
            return float(checking + 0.02 * (move == Move.SELECT))
        return 3.5 if not slot.held and slot.first > limit.unheld else 0.5
    echo = 0.01 if (move == Move.IMPLICIT) == (limit.echo > 0) else 0.0
    if slot.held:
        return float(checking + 0.005 + echo) if slot.first < limit.reject else 0.6
    if slot.narrowing and slot.other < 0.5:
        return (
            float(6.0 + echo - slot.requests)
            if call.matches > limit.narrow
            else float(1.0 - slot.requests / 2)
        )
    return 7.0 + echo
