"""The caller's two models: how their goal moves, and what they say."""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from askback.simulate.flat.form import NO, YES, Action, Form, Goal, Item, Utterance
from askback.track.records import Move, Said

Habits = Mapping[str, float]


class User(NamedTuple):
    goal: Goal
    changed: bool = False  # In this very turn.


def user_transition_model(
    form: Form, habits: Habits, goal: Goal, action: Action
) -> Iterator[tuple[User, float]]:
    """P(S'u | As, Su) of eq. 67. A caller may change one value on hearing the right recap."""
    right = action.move == Move.RECAP and not _wrong(goal, action)
    change = habits["change_rate"] if right else 0.0
    yield User(goal), 1.0 - change
    others = [(s, v) for s in form.places for v in form.values(s) if v != goal[s - 1]]
    weights = [1 / len(form.values(s)) for s, _ in others]  # A slot is drawn, then a value.
    for (s, value), weight in zip(others if change else (), weights, strict=False):
        yield User((*goal[: s - 1], value, *goal[s:]), True), change * weight / sum(weights)


def user_output_model(
    habits: Habits, user: User, action: Action
) -> Iterator[tuple[Utterance, float]]:
    """P(X' | S'u, As) of eq. 64, for a caller who does not remember what they have said."""
    goal, move = user.goal, action.move
    wrong = _wrong(goal, action)
    corrects = habits["correct_rate"]
    if user.changed:
        yield _telling(goal, *wrong), 1.0
    elif move == Move.ASK:
        yield from _open_answers(goal, habits["open_rate"])
    elif move <= Move.IMPLICIT:
        notices = habits["notice_rate"] if wrong else 0.0
        for answer, chance in _direct_answers(goal, action, habits):
            yield answer, (1.0 - notices) * chance
        if wrong:
            denials = tuple(Item(Said.DENY, s, value) for s, value in action.stated if s in wrong)
            yield (NO, *_telling(goal, *wrong)), notices * corrects
            yield denials, notices * (1.0 - corrects)
    elif move == Move.SELECT and len(wrong) < len(action.stated):
        yield _telling(goal, action.subject), 1.0
    elif wrong:
        yield (NO, *_telling(goal, *wrong)), corrects
        yield (NO,), 1.0 - corrects
    else:
        yield (YES,), 1.0


def _open_answers(goal: Goal, rate: float) -> Iterator[tuple[Utterance, float]]:
    slots = len(goal)
    something = 1.0 - (1.0 - rate) ** slots
    for count in range(1, slots + 1):
        for told in combinations(range(1, slots + 1), count):
            yield _telling(goal, *told), rate**count * (1.0 - rate) ** (slots - count) / something


def _direct_answers(
    goal: Goal, action: Action, habits: Habits
) -> Iterator[tuple[Utterance, float]]:
    spoken = {action.subject, *dict(action.stated)}
    extras = [s for s in range(1, len(goal) + 1) if s not in spoken]
    rate = 0.0
    if extras:
        # They add only a value not yet given, and the greeting has drawn at least one.
        untold = (1.0 - habits["open_rate"]) ** len(extras)
        rate = habits["extra_rate"] * (untold if action.stated else _some_left(habits, len(extras)))
    yield _telling(goal, action.subject), 1.0 - rate
    for extra in extras if rate else ():
        yield _telling(goal, action.subject, extra), rate / len(extras)


def _some_left(habits: Habits, slots: int) -> float:
    """That an open question drew only some of these slots' values, given that it drew any."""
    every, none = habits["open_rate"] ** slots, (1.0 - habits["open_rate"]) ** slots
    return round(1.0 - every / (1.0 - none), 12)


def _wrong(goal: Goal, action: Action) -> list[int]:
    return [s for s, value in action.stated if goal[s - 1] != value]


def _telling(goal: Goal, *slots: int) -> Utterance:
    return tuple(Item(Said.INFORM, s, goal[s - 1]) for s in sorted(set(slots)))
