"""Replay logged dialogues through the tracker, to see the state that each move was made in."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import pairwise

import numpy as np

from askback.acts import DONTCARE, TASK, Acts, Kind
from askback.decide.live import force
from askback.decide.summary import action_of, summarise
from askback.decide.view import Register, View
from askback.domain.dialogues import Dialogue, Exchange, read_dialogues
from askback.domain.domain import Domain
from askback.domain.model import Need, TaskKind
from askback.domain.teaching.written import located
from askback.errors import InputError
from askback.learn.control import Played
from askback.track.belief import Belief
from askback.track.hearing import Hearing, recall
from askback.track.history import History
from askback.track.layout import Layout
from askback.track.progress import note_progress
from askback.track.records import NONE, Move
from askback.track.sheet import Sheet
from askback.track.tracker import Tracker

_ENDINGS = {Kind.COMMIT: Move.COMMIT, Kind.HANDOVER: Move.HANDOVER, Kind.BYE: Move.CLOSE}
_QUESTIONS = {Kind.REQUEST, Kind.CONFIRM, Kind.SELECT, Kind.IMPLICIT, Kind.RECAP, Kind.RELAX}


def replay_logs(domain: Domain, tracker: Tracker, levels: tuple[float, float]) -> Played | None:
    """The domain's dialogues that say whether they succeeded; None if they hold no move."""
    replay, parts = _Replay(domain, tracker, levels), []
    for path in domain.dialogues:
        for dialogue in read_dialogues(path):
            if dialogue.success is not None:
                with located(dialogue.where):
                    parts.append(replay.of(dialogue))
    return Played.joined(parts) if any(len(part.keys) for part in parts) else None


class _Replay:
    def __init__(self, domain: Domain, tracker: Tracker, levels: tuple[float, float]) -> None:
        self._domain, self._tracker, self._levels = domain, tracker, levels
        self._layout = Layout.of(domain)
        self._searched: dict[tuple[object, ...], tuple[int, set[str]]] = {}

    def of(self, dialogue: Dialogue) -> Played:
        """A move that this agent may not make is no choice: its cost goes to the one before."""
        keys, actions, rewards = [], [], [0.0]
        for key, action, answered in self._moves(dialogue):
            if key >> action & 1:
                keys.append(key)
                actions.append(action)
                rewards.append(0.0)
            rewards[-1] += self._domain.reward.turn * answered
        rewards[-1] += self._domain.reward.success * bool(dialogue.success)
        last = np.arange(len(keys)) == len(keys) - 1
        return Played(
            np.array(keys, np.int64), np.array(actions, np.int32), np.array(rewards[1:]), last
        )

    def _moves(self, dialogue: Dialogue) -> Iterator[tuple[int, int, bool]]:
        """Up to the first commit or goodbye: the state, the action, and whether it was answered."""
        sheet = Sheet(self._layout, Belief())
        hearing = Hearing(sheet, self._domain, date.min)
        self._check(dialogue.turns[0].agent)
        recall(sheet, self._domain, dialogue.turns[0].agent)
        for before, turn in pairwise(dialogue.turns):
            self._check(turn.agent)
            self._hear(sheet, hearing, before)
            move, subject = self._move_of(sheet, turn.agent)
            self._consult(sheet, move, subject)
            view = View.of(Register(sheet.calls, sheet.slots, sheet.heard, ()))
            view.refresh(sheet.calls, sheet.slots, self._layout.rules)
            key = int(summarise(view, self._levels).keys[0])
            may_recap, may_review = (key >> each & 1 for each in (Move.RECAP, Move.REVIEW))
            if move is Move.RECAP and may_review:
                if not may_recap or self._leaves_values_out(sheet, turn.agent):
                    move = Move.REVIEW
            ends = move in _ENDINGS.values()
            answered = not ends and (turn is not dialogue.turns[-1] or bool(turn.readings()))
            yield key, action_of(move.value, subject in sheet.held()), answered
            if ends:
                return
            force(sheet, move, subject)
            if self._states_other_values(sheet, turn.agent):
                recall(sheet, self._domain, turn.agent)

    def _check(self, acts: Acts) -> None:
        """An offer or an answer may name any field of a row, but a question is about a slot."""
        for slot in (item.slot for act in acts if act.kind in _QUESTIONS for item in act.items):
            if slot not in self._layout.slots:
                raise InputError(f"no slot is called {slot!r}; use {', '.join(self._layout.slots)}")

    def _hear(self, sheet: Sheet, hearing: Hearing, turn: Exchange) -> None:
        sheet.heard = hearing.records(turn.readings())
        self._tracker(sheet.calls, sheet.slots, sheet.heard)
        note_progress(sheet.calls, sheet.slots, sheet.heard, self._layout.rules)

    def _move_of(self, sheet: Sheet, acts: Acts) -> tuple[Move, str | None]:
        kinds = {act.kind for act in acts}
        if ending := next((move for kind, move in _ENDINGS.items() if kind in kinds), None):
            return ending, None
        scratch = Sheet(self._layout, Belief())
        recall(scratch, self._domain, acts)
        move, task = scratch.move, self._domain.tasks[sheet.task]
        if move is Move.CONFIRM and scratch.subject == TASK and Kind.INFORM in kinds:
            return Move.ANSWER, None  # "It costs five pounds. Shall I book it?"
        if move is Move.ANSWER and task.kind is TaskKind.FORM:
            return Move.ASK, None
        return move, scratch.subject if move <= Move.RELAX else None

    def _leaves_values_out(self, sheet: Sheet, acts: Acts) -> bool:
        """A review is written as a recap, of fewer values."""
        full = Sheet(self._layout, sheet.belief())
        force(full, Move.RECAP)
        named = {item.slot for act in acts if act.kind is Kind.RECAP for item in act.items}
        return any(
            full.read(name).stated not in (None, DONTCARE) for name in full.held().keys() - named
        )

    def _consult(self, sheet: Sheet, move: Move, subject: str | None) -> None:
        """The data has changed since, so the log has the last word on whether anything matched."""
        matches, freeing = self._search(sheet)
        if move in (Move.OFFER, Move.ANSWER):
            matches = max(matches, 1)
        elif move in (Move.NOMATCH, Move.RELAX):
            matches, freeing = 0, {*freeing, subject} if subject else set()
        elif sheet.call["told"] and not sheet.call["offered"]:
            matches = 0
        sheet.call["matches"] = matches
        sheet.row["frees"] = [name in freeing for name in self._layout.slots]

    def _search(self, sheet: Sheet) -> tuple[int, set[str]]:
        """The rows, and the slots to relax if none. A log has no clock to search a timetable by."""
        task = self._domain.tasks[sheet.task]
        given = History.constraints(sheet, task)
        required = {name for name, need in task.slots.items() if need is Need.REQUIRED}
        if task.kind is not TaskKind.SEARCH or task.source is None or required - given.keys():
            return NONE, set()
        search = (task.name, *given.items())
        if search not in self._searched:
            found = task.source.search(given, datetime.min)
            self._searched[search] = len(found.matching), found.relaxations.keys() - required
        return self._searched[search]

    def _states_other_values(self, sheet: Sheet, acts: Acts) -> bool:
        """The agent that was logged believed otherwise than this tracker does."""
        for name, value in (item for act in acts if act.kind in _QUESTIONS for item in act.items):
            slot = sheet.read(name)
            if value and slot.stated and value not in (slot.stated, slot.rival):
                return True
        return False
