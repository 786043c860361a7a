"""Text for the numbers that one simulated caller knows values by."""

from datetime import datetime, timedelta

import numpy as np

from askback.acts import DONTCARE, Window
from askback.domain.model import DICTATED, Role, Slot, SlotType
from askback.language.language import Language
from askback.simulate.snapshot import Snapshot
from askback.simulate.worded.dictating import draw_dictated
from askback.track.records import ANY, NONE

_DAYS_AHEAD = 14
_PART_OF_DAY = 0.35  # Of the departure times.
_HALF_HOURS = {Role.DEPART: (14, 41), Role.ARRIVE: (18, 45), None: (16, 43)}
_HOPELESS = {Role.DEPART: Window(23 * 60 + 30, None), Role.ARRIVE: Window(None, 5 * 60)}
_MOST = 30


class Values:
    """Listed values keep the snapshot's numbers. Any other gets one when it is first met."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.texts = [list(names) or [DONTCARE] for names in snapshot.names]

    def text(self, s: int, number: int) -> str:
        return self.texts[s][max(number, ANY)]

    def number(self, s: int, text: str | None) -> int:
        if text is None:
            return NONE
        if text not in self.texts[s]:
            self.texts[s].append(text)
        return self.texts[s].index(text)


def draw_value(slot: Slot, language: Language, now: datetime, random: np.random.Generator) -> str:
    """A value that no list holds, and that someone might want."""
    if slot.type in DICTATED:
        return draw_dictated(slot, language, now.date(), random)
    if slot.type is SlotType.DATE:
        return (now.date() + timedelta(int(random.integers(_DAYS_AHEAD)))).isoformat()
    if slot.type is SlotType.NUMBER:
        least = max(slot.minimum, min(1, slot.maximum))
        return str(random.integers(least, min(slot.maximum + 1, least + _MOST)))
    if slot.role is Role.DEPART and random.random() < _PART_OF_DAY:
        parts = [part["window"] for part in language.data("calendar")["parts"] if "say" in part]
        by_day = [window for window in parts if not window.startswith("00:00")]
        return str(random.choice(by_day))
    minute = 30 * int(random.integers(*_HALF_HOURS[slot.role]))
    return str(Window(minute, minute).in_role(slot.role))


def hopeless_value(slot: Slot) -> str | None:
    """A time at which little runs."""
    return str(_HOPELESS[slot.role]) if slot.role in _HOPELESS else None
