"""A second simulator that shares no code with the product's, to catch a policy that exploits ours.

Its callers work through an agenda, read every offer closely, and speak to a live agent in scored
acts. Its lists hold five hypotheses and sum to 1, and its errors also hit acts and slots.
"""

import random
from collections import Counter
from collections.abc import Mapping, Sequence

from askback import Agent, Reading
from askback.acts import DONTCARE, Act, Acts, Kind, act

SLOTS, FIELDS = ("food", "area", "pricerange"), ("phone", "addr", "postcode")
MAX_TURNS, PATIENCE, HYPOTHESES = 25, 4, 5
_BARE = (Kind.AFFIRM, Kind.NEGATE, Kind.NEXT, Kind.THANK, Kind.NULL, Kind.REPEAT)

Row = Mapping[str, str]


class Caller:
    def __init__(self, rows: Sequence[Row], draw: random.Random) -> None:
        self._rows, self._draw = rows, draw
        self.goal = dict.fromkeys(SLOTS, DONTCARE)
        one = draw.choice(rows)
        for slot in draw.sample(SLOTS, draw.randint(1, 3)):
            self.goal[slot] = (draw.choice(rows) if draw.random() < 0.15 else one)[slot]
        self._agenda = [slot for slot in SLOTS if self.goal[slot] != DONTCARE]
        self._curious = draw.sample(FIELDS, draw.randint(0, 3))
        self._browses, self._fickle = draw.random() < 0.15, draw.random() < 0.15
        self._row: Row | None = None
        self._told: dict[str, str | None] = {}  # Of that row. They know only what was said.

    def is_served(self) -> bool:
        told = self._told.keys() >= {*self._curious}
        return self._row is not None and self._fits(self._row) and told

    def answer(self, acts: Acts, rows: Sequence[Row]) -> Acts:
        said = {one.kind: one.items for one in acts}
        if Kind.OFFER in said:
            self._told = self._told if rows[0] == self._row else {}
            self._row = rows[0]
        self._told |= dict((*said.get(Kind.OFFER, ()), *said.get(Kind.INFORM, ())))
        checked = said.get(Kind.CONFIRM) or said.get(Kind.RECAP) or ()
        stated = (*checked, *said.get(Kind.IMPLICIT, ()), *said.get(Kind.NOMATCH, ()))
        if wrong := [i for i in stated if self.goal.get(i.slot, DONTCARE) != i.value]:
            return self._correct(*wrong[0], bool(checked))
        if checked:
            return Act(Kind.AFFIRM), *self._pop(0.1)
        if asked := said.get(Kind.REQUEST) or said.get(Kind.SELECT):
            return self._tell(asked[0].slot), *self._pop(0.3)
        if Kind.NOMATCH in said and not any(map(self._fits, self._rows)):
            return self._change(0.65)
        if Kind.RELAX in said:
            return Act(Kind.NEGATE), self._tell(said[Kind.RELAX][0].slot)
        if self._row is None:
            self._agenda = self._agenda or [s for s in SLOTS if self.goal[s] != DONTCARE]
            return (*self._pop(1.0), *self._pop(0.5)) or (self._tell(SLOTS[0]),)
        return self._follow_up()

    def _follow_up(self) -> Acts:
        if unmet := [s for s in SLOTS if self.goal[s] not in (DONTCARE, self._told.get(s))]:
            slot, way = self._draw.choice(unmet), self._draw.random()
            if slot not in self._told and way < 0.3:
                return (act(Kind.CHECK, slot, self.goal[slot]),)
            return *([Act(Kind.NEXT)] if way > 0.7 else []), self._tell(slot)
        if self._browses:
            self._browses = False
            return (Act(Kind.NEXT),)
        if self._fickle:
            self._fickle = False
            return Act(Kind.NEXT), *self._change(0.0)
        if untold := [field for field in self._curious if field not in self._told]:
            return tuple(act(Kind.REQUEST, f) for f in untold[: self._draw.randint(1, 2)])
        return (Act(Kind.BYE),)

    def _correct(self, slot: str, value: str | None, asked: bool) -> Acts:
        way = self._draw.random()
        if slot not in self.goal or 0.45 <= way < 0.7:
            return act(Kind.DENY, slot, value), *([self._tell(slot)] if slot in self.goal else [])
        if way < 0.45:
            return Act(Kind.NEGATE), self._tell(slot)
        return (Act(Kind.NEGATE) if asked and way < 0.85 else self._tell(slot),)

    def _change(self, waives: float) -> Acts:
        slot = self._draw.choice([s for s in SLOTS if self.goal[s] != DONTCARE] or SLOTS)
        waived = self._draw.random() < waives
        self.goal[slot] = DONTCARE if waived else self._draw.choice(self._rows)[slot]
        return (self._tell(slot),)

    def _tell(self, slot: str) -> Act:
        self._agenda = [other for other in self._agenda if other != slot]
        return act(Kind.INFORM, slot, self.goal.get(slot, DONTCARE))

    def _pop(self, chance: float) -> Acts:
        speaks = self._agenda and self._draw.random() < chance
        return (self._tell(self._draw.choice(self._agenda)),) if speaks else ()

    def _fits(self, row: Row) -> bool:
        return all(value in (DONTCARE, row.get(slot)) for slot, value in self.goal.items())


def _garble(acts: Acts, rows: Sequence[Row], draw: random.Random) -> Acts:
    at, way = draw.randrange(len(acts)), draw.random()
    slot, value = acts[at].items[0] if acts[at].items else (None, None)
    if value and slot in SLOTS and way < 0.8:
        slot = slot if way < 0.5 else draw.choice(SLOTS)
        heard = act(acts[at].kind, slot, draw.choice(rows)[slot])
    elif value and way < 0.9:
        heard = act(draw.choice((Kind.DENY, Kind.CHECK, Kind.INFORM)), slot, value)
    elif acts[at].kind is Kind.REQUEST and way < 0.6:
        heard = act(Kind.REQUEST, draw.choice(FIELDS))
    else:
        heard = Act(draw.choice(_BARE))
    return *acts[:at], heard, *acts[at + 1 :]


def _hear(acts: Acts, noise: float, rows: Sequence[Row], draw: random.Random) -> list[Reading]:
    scores, wrong = Counter[Acts](), draw.random() < noise
    for rank in range(HYPOTHESES):
        # A bad turn is bad all the way down its list.
        garbled = wrong if rank == 0 else draw.random() < (0.8 if wrong else noise)
        heard = _garble(acts, rows, draw) if garbled else acts
        scores[heard] += draw.gammavariate(8.0 if rank == 0 else 0.5, 1.0)
    return [Reading(heard, score / scores.total()) for heard, score in scores.most_common()]


def call(agent: Agent, rows: Sequence[Row], noise: float, seed: str) -> tuple[bool, int]:
    """Whether the call succeeded, and the caller's turns."""
    caller, line = Caller(rows, random.Random(seed)), random.Random(f"line {seed}")
    state, reply = agent.start()
    same = 0
    for turn in range(1, MAX_TURNS + 1):
        meant, before = caller.answer(reply.acts, reply.results), reply.acts
        state, reply = agent.respond(state, _hear(meant, noise, rows, line))
        same = same + 1 if reply.acts == before else 0
        if reply.ended or meant[0].kind is Kind.BYE or same + 1 >= PATIENCE:
            return meant[0].kind is Kind.BYE and caller.is_served(), turn
    return False, MAX_TURNS
