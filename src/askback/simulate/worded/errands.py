"""Turn a goal drawn from the snapshot into one that the real data can meet."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np

from askback.acts import Acts, Item, Kind, Window, act
from askback.domain.domain import Domain
from askback.domain.model import UNLISTED, Role, SlotType, TaskKind
from askback.domain.source import Found
from askback.errors import InputError
from askback.language.language import Language
from askback.numerics.kernel import Ints
from askback.simulate.episodes import Batch
from askback.simulate.worded.values import Values, draw_value, hopeless_value
from askback.track.records import ANY, NONE

_TRIES = 12
_LONGEST_STAY = 4  # Days between the two halves of a round trip.


@dataclass(frozen=True)
class Scene:
    """A set errand at a timetable, in place of a drawn one. Places, days and times still vary."""

    fields: tuple[str, ...] = ()  # What the caller wants to know of each journey.
    round_trip: bool = False
    asks_first: bool = False  # For the fields along with the journey, and not once it is offered.


class Errand:
    """What the one caller of a batch wants. `settle` rewrites their wishes in place."""

    def __init__(
        self,
        domain: Domain,
        language: Language,
        now: datetime,
        batch: Batch,
        random: np.random.Generator,
    ) -> None:
        self._language, self._now, self._random = language, now, random
        self._caller, self._wishes = batch.callers[0], batch.wishes[0]
        self._slots = dict(enumerate(domain.slots.values(), 1))
        self._roles = {slot.role: s for s, slot in self._slots.items() if slot.role}
        self.values = Values(batch.world)
        self.task = list(domain.tasks.values())[self._caller["task"]]
        self.search = domain.tasks[self.task.after or self.task.name]
        self.fields = batch.world.fields[list(domain.tasks).index(self.search.name)]
        self.way_back: Ints | None = None
        self.first_questions: Acts = ()

    def settle(self, scene: Scene | None) -> bool:
        """False if the data cannot meet this goal, or it does not suit the scene."""
        # A lookup would need a real person's details, which no simulation may read.
        if self.search.kind is TaskKind.LOOKUP or self.task.first:
            return False
        if scene and not self._take_part(scene):
            return False
        caller, wishes = self._caller, self._wishes
        drawn, fallback = wishes.copy(), int(caller["fallback"])
        for _ in range(_TRIES):
            wishes[:], caller["fallback"] = drawn, fallback
            self._name_unlisted()
            if self._can_be_met() and (not scene or not scene.round_trip or self._plan_way_back()):
                return True
        return False

    def goal(self) -> dict[str, str]:
        return self._texts(self._wishes["value"])

    def turn_back(self) -> list[Item]:
        """Take up the second half of a round trip, and return what they say of it at once.

        That is any new day, which the agent could not know to ask for, and perhaps the time.
        """
        caller, wishes, back = self._caller, self._wishes, self.way_back
        assert back is not None
        news: list[Item] = []
        for s, slot in self._slots.items():
            if slot.type is SlotType.TIME:
                comes_up = not news or self._random.random() < caller["traits"]["open_rate"]
                says = wishes[s]["told"] = back[s] > ANY and comes_up
            else:
                says, wishes[s]["told"] = (
                    slot.type is SlotType.DATE and back[s] != wishes[s]["value"],
                    1,
                )
            news += [Item(slot.name, self.values.text(s, back[s]))] if says else []
        wishes["value"] = wishes["second"] = back
        wishes["shown"], wishes["disputed"] = NONE, False
        caller["content"] = caller["served"] = caller["byes"] = 0
        caller["hopeless"] = caller["change_turn"] = NONE
        self.way_back = None
        return news

    def _take_part(self, scene: Scene) -> bool:
        if self.task.kind is not TaskKind.TIMETABLE:
            return False
        if unknown := set(scene.fields) - set(self.fields):
            raise InputError(f"the timetable does not tell the {min(unknown)} of a journey")
        self._caller["curious"] = sum(1 << self.fields.index(name) for name in scene.fields)
        self._caller["browse"] = 0
        if scene.asks_first:
            self.first_questions = tuple(act(Kind.REQUEST, name) for name in scene.fields)
        return True

    def _name_unlisted(self) -> None:
        """The snapshot's dates, times and numbers are bare numbers."""
        for s, slot in self._slots.items():
            wish = self._wishes[s]
            if slot.type in UNLISTED and wish["value"] > ANY:
                changes = wish["second"] != wish["value"]
                wish["value"] = self._draw(s)
                if s == self._caller["hopeless"]:
                    if self._caller["fallback"] > ANY:
                        self._caller["fallback"] = wish["value"]
                    if late := hopeless_value(slot):
                        wish["value"] = self.values.number(s, late)
                wish["second"] = self._draw(s) if changes else wish["value"]

    def _draw(self, s: int) -> int:
        text = draw_value(self._slots[s], self._language, self._now, self._random)
        return self.values.number(s, text)

    def _can_be_met(self) -> bool:
        caller, wishes = self._caller, self._wishes
        if self.search.source is None:
            return True
        goals = [wishes["value"], wishes["second"]]
        if caller["hopeless"] != NONE:
            if self._find(goals[0]).matching:
                caller["hopeless"] = NONE  # Only the snapshot lacked it.
            else:
                goals = [self._last_goal()]
        found = [self._find(goal) for goal in goals]
        if not all(each.matching for each in found):
            return False
        if any(each.best + caller["browse"] >= len(each.rows) for each in found):
            caller["browse"] = 0
        return True

    def _last_goal(self) -> Ints:
        goal: Ints = self._wishes["second"].copy()
        if self._caller["hopeless"] != NONE:
            goal[self._caller["hopeless"]] = self._caller["fallback"]
        return goal

    def _plan_way_back(self) -> bool:
        out, back, roles = self._last_goal(), self._last_goal(), self._roles
        ends = [roles[Role.ORIGIN], roles[Role.DESTINATION]]
        back[ends] = [
            self.values.number(s, self.values.text(other, out[other]))
            for s, other in zip(ends, ends[::-1], strict=True)
        ]
        found = self._find(out)
        there = found.rows[found.best]
        stay = int(self._random.integers(_LONGEST_STAY + 1))
        back[roles[Role.ARRIVE]] = ANY
        timed = not stay or self._random.random() < 0.5
        back[roles[Role.DEPART]] = self._draw(roles[Role.DEPART]) if timed else ANY
        if stay:
            s = next(s for s, slot in self._slots.items() if slot.type is SlotType.DATE)
            day = date.fromisoformat(there["date"]) + timedelta(stay)
            back[s] = self.values.number(s, day.isoformat())
        self.way_back, found = back, self._find(back)
        if not found.matching:
            return False
        home = found.rows[found.best]
        arrival = there.get("arrival_date", there["date"]), there["arrives"]
        return bool((home["date"], home["departs"]) > arrival)

    def _find(self, goal: Ints) -> Found:
        assert self.search.source is not None
        wanted = {n: v for n, v in self._texts(goal).items() if n in self.search.slots}
        depart, arrive = (Window.parse(wanted.get(role, "")) for role in (Role.DEPART, Role.ARRIVE))
        if depart and arrive and (depart.start or 0) >= (arrive.end or 0):
            return Found()
        return self.search.source.search(wanted, self._now)

    def _texts(self, goal: Ints) -> dict[str, str]:
        slots = self._slots.items()
        return {slot.name: self.values.text(s, goal[s]) for s, slot in slots if goal[s] > ANY}
