"""The policy `corpus`: follow the dialogue model through each reading of the caller's turn."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from askback.acts import format_acts, parse_acts
from askback.decide.allowed import MAX_SILENCES
from askback.decide.corpus.doubts import weigh_doubts
from askback.decide.corpus.generalising import Devices
from askback.decide.corpus.labels import Label, Step, as_acts, from_acts
from askback.decide.corpus.menu import ANY_ACT, Menu
from askback.decide.corpus.model import CACHED, DialogueModel, Route, fitting
from askback.decide.corpus.register import Context, Names, contexts, outlines
from askback.decide.view import View
from askback.numerics.kernel import Ints
from askback.track.records import NONE, Move
from askback.track.tracker import Tracker

NEGLIGIBLE = 0.05  # A reading below this, unless it is the best, has no say.

_Open = tuple[tuple[int, ...], int]  # The moves that are open, and the check that is due.


class CorpusPolicy:
    """`routes` counts how each move so far was found; it has no bearing on any move."""

    def __init__(
        self,
        steps: Mapping[Step, int],
        slots: Sequence[str],
        tasks: Sequence[str],
        tracker: Tracker,
        devices: Devices,
    ) -> None:
        self.tracker, self.routes = tracker, Counter[Route]()
        self._slots, self._tasks, self._devices = tuple(slots), tuple(tasks), devices
        self._places = {name: place for place, name in enumerate(slots)}
        self._model = DialogueModel(steps, devices)
        self._recover = lru_cache(CACHED)(self._find_way_out)
        self._caller = lru_cache(CACHED)(Names.caller)
        self._replies = lru_cache(CACHED)(self._find_replies)
        self._follow = lru_cache(CACHED)(self._follow_model)
        self._fit = lru_cache(CACHED)(lambda moves, state: Menu(self._places, *moves).fit(state))

    @property
    def lockouts(self) -> int:
        return self.routes[Route.LOCKOUT]

    def choose(self, view: View) -> Ints:
        register, choices = view.register, np.zeros(len(view.calls), np.int32)
        if register is None:
            raise ValueError("the corpus policy needs a view with a register")
        live = np.flatnonzero(view.allowed.any(axis=1)).astype(np.int32)
        if not len(live):
            return choices
        heard = register.heard[live]
        weights = heard["posterior"] * (heard["confidence"] > 0)
        if self._devices.confidences:
            menus, checks = weigh_doubts(view)
        else:
            menus, checks = view.allowed, np.full(len(choices), NONE, np.int32)
            weights = np.zeros_like(weights)
        fields = [tuple(names) for names in register.fields]
        choices[live] = [
            self._decide(context, fields[context.task], readings, chances, (tuple(menu), check))
            for context, readings, chances, menu, check in zip(
                contexts(register, live),
                outlines(register, live),
                weights.tolist(),
                menus[live].tolist(),
                checks[live].tolist(),
                strict=True,
            )
        ]
        return choices

    def _decide(
        self,
        context: Context,
        fields: tuple[str, ...],
        readings: list[bytes],
        chances: list[float],
        moves: _Open,
    ) -> int:
        if moves[0][-1] == 1 << Move.HANDOVER or context.silences >= MAX_SILENCES:
            self.routes[Route.RULED] += 1
            return Menu(self._places, *moves).first()
        votes: dict[int, float] = defaultdict(float)
        route = Route.LOCKOUT
        ranked = sorted(zip(chances, readings, strict=True), key=lambda pair: -pair[0])
        is_idle = not (ranked[0][1] or context.fresh or context.wants)
        if is_idle and (again := self._ask_again(context, moves)) is not None:
            self.routes[Route.RULED] += 1
            return again
        for rank, (chance, outline) in enumerate(ranked):
            if rank and chance < NEGLIGIBLE:
                break
            replies, found = self._replies(context, fields, outline, moves)
            route = found if route is Route.LOCKOUT else route
            for choice, share in replies.items():
                votes[choice] += share * max(chance, NEGLIGIBLE)
        choice, route = (
            (max(votes, key=votes.__getitem__), route) if votes else self._recover(moves)
        )
        self.routes[route] += 1
        return choice

    def _ask_again(self, context: Context, moves: _Open) -> int | None:
        """Nothing was understood, so the model takes no step."""
        return Menu(self._places, *moves).again(Move(context.move), context.subject)

    def _find_replies(
        self, context: Context, fields: tuple[str, ...], outline: bytes, moves: _Open
    ) -> tuple[dict[int, float], Route]:
        names = Names(self._slots, self._tasks, fields)
        before, caller = names.before(context), self._caller(names, outline)
        if self._devices.ellipsis and not (caller and self._follow(before, caller, moves)[0]):
            caller = names.spelled_out(context, before, caller)
        return self._follow(before, caller, moves)

    def _follow_model(
        self, before: Label, caller: Label, moves: _Open
    ) -> tuple[dict[int, float], Route]:
        return self._model.follow(before, caller, lambda state: self._fit(moves, state))

    def _find_way_out(self, moves: _Open) -> tuple[int, Route]:
        """With no transition, make the check that is due, or the commonest move that is open."""
        if (check := moves[1]) != NONE:
            return check, Route.DOUBT
        states = [*self._model.states, *ANY_ACT]
        choice = next(fitting(states, lambda state: self._fit(moves, state)), None)
        choice = Menu(self._places, *moves).first() if choice is None else choice
        return choice, Route.LOCKOUT


def corpus_parts(
    steps: Mapping[Step, int], slots: Sequence[str], tasks: Sequence[str]
) -> dict[str, NDArray[Any]]:
    """What `load_corpus` reads. It holds no value that a caller gave."""
    numbers: dict[Label, int] = {}
    rows = [[numbers.setdefault(label, len(numbers)) for label in step] for step in steps]
    return {
        "slots": np.array(slots),
        "tasks": np.array(tasks),
        "labels": np.array([format_acts(as_acts(label)) for label in numbers]),
        "steps": np.array(rows, np.int32),
        "counts": np.array(list(steps.values()), np.int32),
    }


def load_corpus(
    parts: Mapping[str, NDArray[Any]], tracker: Tracker, devices: Devices | None = None
) -> CorpusPolicy:
    labels = [from_acts(parse_acts(text)) for text in parts["labels"].tolist()]
    rows = zip(parts["steps"].tolist(), parts["counts"].tolist(), strict=True)
    steps = {Step(*(labels[number] for number in row)): count for row, count in rows}
    slots, tasks = parts["slots"].tolist(), parts["tasks"].tolist()
    return CorpusPolicy(steps, slots, tasks, tracker, devices or Devices())
