"""One live turn: scored acts in, the agent's message out, through the simulator's own kernels."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from askback.acts import DONTCARE, TASK, Act, Acts, Item, Kind, Reading
from askback.agent.composing import Composer
from askback.agent.concluding import conclude
from askback.agent.consulting import consult, keep_first_row, settle_half_day
from askback.agent.cues import cue_for, form_under_way
from askback.agent.said import Said
from askback.agent.state import State
from askback.agent.verdicts import backs_out, reread_verdict
from askback.decide.allowed import MAX_STALLED
from askback.decide.live import follow, force
from askback.decide.policy import Policy
from askback.domain.domain import Domain
from askback.domain.effect import Outcome
from askback.domain.model import TaskKind
from askback.domain.source import Gap
from askback.generate.message import Cue, Message
from askback.track.hearing import Hearing, recall
from askback.track.history import History
from askback.track.layout import Layout
from askback.track.progress import note_progress
from askback.track.records import NEXT, Line, Move
from askback.track.sheet import Sheet

_LIKELY = 0.5
_SURE_OFFER = 0.1  # The chance of a wrong value below which a no rejects the row itself.
_MAX_EXCLUDED = 50
_GOES_ON = {Kind.INFORM, Kind.BYE, Kind.NEXT, Kind.PREVIOUS}
_NO_ANSWER = Act(Kind.NOMATCH)


class Decision(NamedTuple):
    state: State  # All but the words of the reply.
    message: Message
    readings: tuple[Reading, ...] = ()


class Manager:
    def __init__(self, domain: Domain, policy: Policy) -> None:
        self._domain, self._policy = domain, policy
        self._layout, self._history = Layout.of(domain), History(domain)

    def decide(
        self,
        state: State,
        readings: Sequence[Reading],
        said: Said,
        line: Line,
        now: datetime,
        after: Acts | None = None,
        dictated: Mapping[str, tuple[str, float]] | None = None,
    ) -> Decision:
        """`dictated`: the values just taken down, with their probabilities."""
        if Kind.RESTART in said.kinds:
            kept = State(state.conversation, state.language, receipt=state.receipt)
            state = replace(kept, failed_lookups=state.failed_lookups)
        sheet = Sheet(self._layout, state.belief)
        if dictated:
            readings = _with_values(readings, dictated, 1.0 - float(sheet.call["noise"]))
            said = Said(readings)
        sheet.call["line"], sheet.call["luck"] = line, zlib.crc32(state.conversation.encode())
        if after is not None:
            recall(sheet, self._domain, after)
        if reread := reread_verdict(self._domain, sheet, state, readings, said, now):
            readings, said = reread, Said(reread)
        asked, undone = sheet.move, backs_out(self._domain, said)
        too_late = undone and self._is_submitted(sheet, state, undone)
        if undone and not too_late and undone != sheet.held().get(TASK, sheet.task):
            undone = None  # There was nothing to back out of.
        refused, ranked = self._track(sheet, readings, said, undone, now, dictated or {})
        state = replace(state, rows=keep_first_row(self._domain, sheet, state))
        # A yes is no consent from someone who is lost, or to a recap that this agent did not give.
        if said.kinds & {Kind.HELP, Kind.REPEAT} or (
            asked is Move.RECAP and after not in (None, state.acts)
        ):
            sheet.call["affirm"] = sheet.call["consent"] = 0
        excluded = self._exclusions(state, said)
        found, failure, gone = consult(self._domain, sheet, state.offer, excluded, now)
        failed_lookups = state.failed_lookups + (failure is Gap.NOT_FOUND)
        locked = (
            failure is Gap.NOT_FOUND and failed_lookups >= self._domain.tasks[sheet.task].attempts
        )
        still_down = failure is Gap.UNAVAILABLE and state.acts == (_NO_ANSWER,)
        self._turn_down(sheet, asked)

        checks = {**state.checks, **{slot: v for slot, v in said.items(Kind.CHECK) if v}}
        composer = Composer(self._domain, sheet, state, now, found, refused, checks)
        disputed = False
        exhausted = state.belief.counters.get("stalled", 0) >= MAX_STALLED and after is None
        gives_up = too_late or locked or (exhausted and sheet.call["step"] == NEXT)
        if Kind.HANDOVER in said.kinds or gives_up:
            force(sheet, Move.HANDOVER)
        elif failure is Gap.UNAVAILABLE:
            force(
                sheet,
                Move.CLOSE if Kind.BYE in said.kinds else Move.HANDOVER if still_down else Move.ASK,
            )
        elif (undone and not said.kinds & _GOES_ON) or self._only_asks_about_receipt(sheet, state):
            force(sheet, Move.MORE)
        else:
            disputed = follow(sheet, self._policy).calls["disputed"][0]
        dropped = bool(undone) or (sheet.move is Move.CLOSE and form_under_way(self._domain, sheet))
        cues = {
            Cue.TOO_LATE: too_late,
            Cue.LOCKED: locked,
            Cue.GONE: gone and sheet.move < Move.CLOSE,
        }
        cue = next(filter(cues.get, cues), None) or cue_for(sheet, said, asked, dropped, disputed)
        unheard = sheet.call["chatter"] > _LIKELY and said.kinds <= {Kind.NULL}
        again = cue is Cue.SILENCE or (unheard and sheet.call["turn"] > 1)
        lost = state.offer.row if gone and state.offer else None
        message = composer.compose(cue, again and sheet.move < Move.CLOSE, lost)
        if failure and sheet.move is not Move.CLOSE:
            retries = failure is Gap.UNAVAILABLE and sheet.move is Move.ASK
            acts = (_NO_ANSWER,) if retries else (_NO_ANSWER, *message.acts)
            message = replace(message, acts=acts, gap=failure, attempt=0)
        belief = sheet.belief()
        state = replace(
            state,
            belief=belief,
            offer=composer.offer or state.offer,
            checks={name: value for name, value in checks.items() if name in belief.wants},
            excluded=excluded,
            effect=composer.effect,
            failed_lookups=failed_lookups,
            ended=belief.move in (Move.CLOSE.name, Move.HANDOVER.name),
        )
        return Decision(state, message, ranked)

    def resolve(self, state: State, task: str, outcome: Outcome, now: datetime) -> Decision:
        sheet = Sheet(self._layout, state.belief)
        # A form that the agent has lost since still has its outcome told.
        form = self._domain.tasks.get(task) or self._domain.tasks[sheet.task]
        return Decision(*conclude(self._domain, sheet, state, form, outcome, now))

    def reopen(self, state: State, slot: str) -> State:
        """The caller wants another value for the slot, and is being asked for it."""
        sheet = Sheet(self._layout, state.belief)
        self._history.reopen(sheet, slot)
        force(sheet, Move.REQUEST, slot)
        sheet.call["consent"] = 0
        return replace(state, belief=sheet.belief())

    def hand_over(self, state: State, now: datetime, cue: Cue | None = None) -> Decision:
        sheet = Sheet(self._layout, state.belief)
        force(sheet, Move.HANDOVER)
        message = Message((Act(Kind.HANDOVER),), sheet.task, now, cue=cue)
        return Decision(replace(state, belief=sheet.belief(), ended=True), message)

    def _track(
        self,
        sheet: Sheet,
        readings: Sequence[Reading],
        said: Said,
        undone: str | None,
        now: datetime,
        dictated: Mapping[str, tuple[str, float]],
    ) -> tuple[dict[str, str], tuple[Reading, ...]]:
        history = self._history
        if Kind.RETURN in said.kinds:
            history.turn_back(sheet)
        before = sheet.held()
        hearing = Hearing(sheet, self._domain, now.date())
        heard = sheet.heard = hearing.records(readings)
        self._policy.tracker(sheet.calls, sheet.slots, heard)
        for name, (taken, probability) in dictated.items():
            sheet.take_down(name, taken, probability)
        posteriors = zip(readings, heard["posterior"][0].tolist(), strict=False)
        ranked = sorted([Reading(r.acts, p) for r, p in posteriors], key=lambda r: -r.confidence)
        for name, value in said.items(Kind.DENY):
            # "The date", or a no to a default, which the belief does not hold.
            if name != TASK and value in (None, self._domain.slots[name].default):
                if value is None or name not in sheet.held():
                    history.reopen(sheet, name)
        refused = history.refuse(sheet, hearing.unusable())
        settle_half_day(self._domain, sheet, now)
        best = ranked[0].acts if ranked else ()
        given = {item.slot for act in best if act.kind is Kind.INFORM for item in act.items}
        history.follow_changes(sheet, before, given)
        if undone:
            history.drop_form(sheet, undone)
        note_progress(sheet.calls, sheet.slots, heard, self._layout.rules)
        history.leave_named_row(sheet)
        return refused, tuple(ranked)

    def _is_submitted(self, sheet: Sheet, state: State, task: str) -> bool:
        """The form went to its function, and no new one has been begun."""
        begun = sheet.held().keys() & {TASK, *self._domain.tasks[task].slots}
        return state.receipt is not None and state.receipt.task == task and not begun

    def _only_asks_about_receipt(self, sheet: Sheet, state: State) -> bool:
        return bool(sheet.call["wants"]) and self._is_submitted(sheet, state, sheet.task)

    def _exclusions(self, state: State, said: Said) -> tuple[Item, ...]:
        """Values that the caller has ruled out of a search, and has not asked for since."""
        if not state.excluded and Kind.DENY not in said.kinds:
            return ()

        def canonical(kind: Kind) -> list[Item]:
            return [Item(n, v and self._domain.canonical(n, v)) for n, v in said.items(kind)]

        tasks = self._domain.tasks.values()
        searched = {name for task in tasks if task.kind is TaskKind.SEARCH for name in task.slots}
        denied = [item for item in canonical(Kind.DENY) if item.value and item.slot in searched]
        wanted = canonical(Kind.INFORM)
        kept = [
            item
            for item in (*state.excluded, *denied)
            if {item, Item(item.slot, DONTCARE)}.isdisjoint(wanted)
        ]
        return tuple(dict.fromkeys(kept))[-_MAX_EXCLUDED:]

    def _turn_down(self, sheet: Sheet, asked: Move) -> None:
        """A bare no to a row that meets sure values asks for another row."""
        call = sheet.call
        if asked is Move.OFFER and call["offered"] and call["expected"] < _SURE_OFFER:
            is_search = self._domain.tasks[sheet.task].kind is TaskKind.SEARCH
            if is_search and min(call["negate"], call["objection"]) > _LIKELY:
                call["step"], call["negate"], call["stalled"] = NEXT, 0, 0


def _with_values(
    readings: Sequence[Reading], dictated: Mapping[str, tuple[str, float]], confidence: float
) -> list[Reading]:
    given = tuple(Act(Kind.INFORM, (Item(name, value),)) for name, (value, _) in dictated.items())
    return [
        Reading((*(act for act in acts if act.kind is not Kind.NULL), *given), weight)
        for acts, weight in readings or [Reading((), confidence)]
    ]
