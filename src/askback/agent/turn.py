"""One live turn: scored acts in, the agent's message out, through the simulator's own kernels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from askback.acts import TASK, Act, Acts, Item, Kind, Reading
from askback.agent.composing import Composer
from askback.agent.state import State
from askback.decide.allowed import MAX_SILENCES
from askback.decide.moves import make_moves
from askback.decide.policy import Policy
from askback.decide.view import View
from askback.domain.domain import Domain
from askback.domain.effect import Done, Outcome, Rejected
from askback.domain.model import Need, TaskKind
from askback.domain.source import Found
from askback.generate.message import Cue, Message
from askback.track.belief import Belief, SlotBelief
from askback.track.hearing import heard_records, recall
from askback.track.history import History
from askback.track.layout import Layout
from askback.track.progress import note_progress
from askback.track.records import MOVES, NONE, Line, Move
from askback.track.sheet import Sheet
from askback.track.tracker import TRACKERS

_LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Decision:
    state: State  # All but the words of the reply.
    message: Message
    readings: tuple[Reading, ...] = ()


def asides(readings: Sequence[Reading]) -> set[Kind]:
    """The kinds of act that most of the list agrees on."""
    support: dict[Kind, float] = {}
    for acts, confidence in readings:
        for kind in {act.kind for act in acts}:
            support[kind] = support.get(kind, 0.0) + confidence
    needed = max(_LIKELY * sum(reading.confidence for reading in readings), 0.3)
    return {kind for kind, confidence in support.items() if confidence > needed}


class Manager:
    def __init__(self, domain: Domain, policy: Policy) -> None:
        self._domain, self._policy = domain, policy
        self._layout, self._history = Layout.of(domain), History(domain)
        self._tracker = TRACKERS[policy.tracker]

    def decide(
        self,
        state: State,
        readings: Sequence[Reading],
        line: Line,
        now: datetime,
        after: Acts | None = None,
    ) -> Decision:
        said = asides(readings)
        sheet = Sheet(self._layout, Belief() if Kind.RESTART in said else state.belief)
        sheet.call["line"] = line
        if after is not None:
            recall(sheet, self._domain, after)
        if Kind.RETURN in said:
            self._history.turn_back(sheet)
        asked = sheet.move
        dropped = self._backs_out(sheet, readings)
        refused, ranked = self._track(sheet, readings, dropped)
        if said & {Kind.HELP, Kind.REPEAT}:
            sheet.call["affirm"] = 0  # A yes from someone who is lost is no consent.
        found = self._consult(sheet, now)
        forced = Move.HANDOVER if Kind.HANDOVER in said else None
        if dropped and not said & {Kind.INFORM, Kind.BYE, Kind.NEXT, Kind.PREVIOUS}:
            forced = forced or Move.MORE
        offer = state.offer if sheet.call["offered"] else None
        checks = {i.slot: i.value for i in _items(ranked[:1], Kind.CHECK) if i.value is not None}
        state = replace(state, checks={**state.checks, **checks})
        composer = Composer(self._domain, sheet, state, now, offer, found)
        composer.step, composer.refused = int(sheet.call["step"]), refused
        disputed = self._move(sheet, forced)
        message = composer.compose()
        cue = _cue(sheet, said, asked, dropped, disputed)
        unheard = sheet.call["chatter"] > _LIKELY and said <= {Kind.NULL} and sheet.call["turn"] > 1
        if (unheard or cue is Cue.SILENCE) and sheet.move < Move.CLOSE:
            message = replace(message, acts=(Act(Kind.REPEAT), *message.acts))
        belief = sheet.belief()
        state = replace(
            state,
            belief=belief,
            offer=composer.offer,
            effect=composer.effect,
            checks={name: value for name, value in state.checks.items() if name in belief.wants},
            ended=sheet.move >= Move.CLOSE,
        )
        return Decision(state, replace(message, cue=cue), ranked)

    def conclude(self, state: State, task: str, outcome: Outcome, now: datetime) -> Decision:
        """Tell what came of a commit. Only a rejected value leaves the form open."""
        sheet = Sheet(self._layout, state.belief)
        news = [Item("outcome", type(outcome).__name__.lower())]
        if isinstance(outcome, Done) and outcome.reference:
            news.append(Item("reference", outcome.reference))
        slot = outcome.slot if isinstance(outcome, Rejected) else None
        if slot is not None and slot in self._domain.slots:
            sheet.write(slot, SlotBelief(other=1.0, unsaid=0.0, answered=sheet.read(slot).answered))
            self._make(sheet, sheet.place[slot], Move.REQUEST)
            question = Act(Kind.REQUEST, (Item(slot),))
        else:
            self._history.drop_form(sheet, task)
            self._make(sheet, len(sheet.place), Move.MORE)
            question = Act(Kind.MORE)
        message = Message((Act(Kind.INFORM, tuple(news)), question), task, now, outcome=outcome)
        return Decision(replace(state, belief=sheet.belief(), effect=None), message)

    def _backs_out(self, sheet: Sheet, readings: Sequence[Reading]) -> str | None:
        """The form that the caller no longer wants, if any."""
        wanted = sheet.held().get(TASK, sheet.task)
        if self._domain.tasks[wanted].kind is not TaskKind.FORM:
            return None
        denial = Item(TASK, wanted)
        denied = sum(r.confidence for r in readings if denial in _items([r], Kind.DENY))
        return wanted if denied > _LIKELY * sum(r.confidence for r in readings) else None

    def _track(
        self, sheet: Sheet, readings: Sequence[Reading], dropped: str | None
    ) -> tuple[dict[str, str], tuple[Reading, ...]]:
        before = sheet.held()
        heard = heard_records(sheet, self._domain, readings)
        self._tracker(sheet.calls, sheet.slots, heard)
        posteriors = zip(readings, heard["posterior"][0].tolist(), strict=False)
        ranked = sorted((r._replace(confidence=p) for r, p in posteriors), key=lambda r: -r[1])
        refused = self._history.refuse(sheet, self._unusable(sheet, readings))
        given = {item.slot for item in _items(ranked[:1], Kind.INFORM)}
        self._history.follow_changes(sheet, before, given)
        if dropped:
            self._history.drop_form(sheet, dropped)
        note_progress(sheet.calls, sheet.slots, heard, self._layout.rules)
        self._history.leave_named_row(sheet)
        return refused, tuple(ranked)

    def _unusable(self, sheet: Sheet, readings: Sequence[Reading]) -> dict[str, set[str]]:
        """The values just heard, or held since before the data changed, that cannot be used."""
        heard = dict.fromkeys(_items(readings, Kind.INFORM, Kind.DENY, Kind.CHECK))
        unusable: dict[str, set[str]] = {}
        for name, value in dict.fromkeys([*heard, *sheet.held().items()]):
            if value and name in sheet.place and not self._domain.canonical(name, value):
                unusable.setdefault(name, set()).add(value)
        return unusable

    def _consult(self, sheet: Sheet, now: datetime) -> Found | None:
        """Tell the policy what the data says to the values held."""
        task, held = self._domain.tasks[sheet.task], sheet.held()
        sheet.call["matches"] = NONE
        required = {name for name, need in task.slots.items() if need is Need.REQUIRED}
        if task.source is None or not required <= held.keys():
            return None
        found = task.source.search({name: held[name] for name in task.slots if name in held}, now)
        sheet.call["matches"] = len(found.matching)
        for name in found.relaxations:
            sheet.row[sheet.place[name]]["frees"] = task.slots[name] is not Need.REQUIRED
        return found

    def _move(self, sheet: Sheet, forced: Move | None) -> bool:
        """Make the policy's move, or the forced one. Return whether the caller was disputing."""
        view = View.empty(1, len(sheet.place))
        view.refresh(sheet.calls, sheet.slots, self._layout.rules)
        if forced is None:
            self._make(sheet, *divmod(int(self._policy.choose(view)[0]), MOVES))
        else:
            self._make(sheet, len(sheet.place), forced)
        return bool(view.calls["disputed"][0])

    def _make(self, sheet: Sheet, place: int, move: int) -> None:
        choices = np.array([place * MOVES + move], np.int32)
        make_moves(sheet.calls, sheet.slots, self._layout.rules, choices)


def _items(readings: Sequence[Reading], *kinds: Kind) -> list[Item]:
    return [item for r in readings for act in r.acts if act.kind in kinds for item in act.items]


def _cue(
    sheet: Sheet, said: set[Kind], asked: Move, dropped: str | None, disputed: bool
) -> Cue | None:
    call, move = sheet.call, sheet.move
    if move is Move.HANDOVER:
        return None if Kind.HANDOVER in said else Cue.STUCK
    if move is Move.CLOSE:
        return Cue.SILENCE if call["silences"] >= MAX_SILENCES else None
    cues = {
        Cue.SILENCE: call["silences"],
        Cue.RESTART: Kind.RESTART in said,
        Cue.HELP: Kind.HELP in said,
        Cue.DROPPED: dropped,
        Cue.DISPUTE: move is Move.ASK and disputed,
        Cue.ANOTHER: move is Move.ASK and asked is Move.MORE and call["affirm"] > _LIKELY,
        Cue.THANKS: move is Move.MORE and call["thank"] > _LIKELY,
    }
    return next((cue for cue, applies in cues.items() if applies), None)
