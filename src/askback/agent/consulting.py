"""Ask the data about the values held, and tell the policy what it says."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from askback.acts import Item
from askback.agent.browsing import find_again
from askback.agent.state import Offer
from askback.domain.domain import Domain
from askback.domain.model import Need, Task
from askback.domain.source import Found
from askback.track.history import History
from askback.track.records import NONE
from askback.track.sheet import Sheet


def consult(
    domain: Domain, sheet: Sheet, offer: Offer | None, excluded: Sequence[Item], now: datetime
) -> Found | None:
    """None in a form, and until the search has the values that it needs."""
    task = domain.tasks[sheet.task]
    sheet.call["matches"] = NONE
    search = domain.tasks[task.after or task.name]
    found = _search(search, History.constraints(sheet, search), excluded, now)
    if sheet.call["offered"] and (
        found is None or offer is None or find_again(found, offer) is None
    ):
        # The train has left, or the row has gone or been turned down: it must not be acted on.
        sheet.call["told"] = sheet.call["offered"] = sheet.call["accepted"] = False
        sheet.take_up(search.name)
    if found is None or sheet.task != search.name:
        return None
    sheet.call["matches"] = len(found.matching)
    for name in found.relaxations:
        sheet.row[sheet.place[name]]["frees"] = search.slots[name] is not Need.REQUIRED
    return found


def _search(
    task: Task, constraints: Mapping[str, str], excluded: Sequence[Item], now: datetime
) -> Found | None:
    required = (name for name, need in task.slots.items() if need is Need.REQUIRED)
    if task.source is None or not all(name in constraints for name in required):
        return None
    without = [(name, value) for name, value in excluded if name in task.slots and value]
    return task.source.search(constraints, now, without)
