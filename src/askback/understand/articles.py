"""Tell the article of "the price of a ticket" from the count of "book a ticket"."""

from collections.abc import Sequence

from askback.domain.domain import Domain
from askback.domain.model import SlotType
from askback.language.language import Language
from askback.understand.sentences import COUNT, EDGE, Doubt
from askback.understand.spotting import Unit
from askback.understand.wording import Phrases


class Articles:
    def __init__(self, domain: Domain, language: Language) -> None:
        self._counted = {
            name: Phrases(slot.words.get(language.code, ()))
            for name, slot in domain.slots.items()
            if slot.type == SlotType.NUMBER
        }
        lists = language.data("phrases")["lists"]
        self._articles = Phrases(lists.get("articles", ()))
        self._uncounting = Phrases(lists.get("uncounting", ()))
        self._counting = Phrases(lists.get("counting", ()))

    def uncounted(self, units: Sequence[Unit]) -> list[Unit]:
        """With each article that counts nothing as an ordinary word."""
        return [
            unit._replace(mark=EDGE, doubt=Doubt.SURE, mentions={})
            if COUNT in unit.mentions and self._is_idle(units, at)
            else unit
            for at, unit in enumerate(units)
        ]

    def answer(self, units: Sequence[Unit], focus: str | None) -> int | None:
        """Where a turn ends in "una persona", and that count is under discussion: its article."""
        if focus not in self._counted or len(units) < 2 or not self._counted[focus].has(units[-1]):
            return None
        is_count = COUNT in units[-2].mentions and self._articles.has(units[-2])
        return len(units) - 2 if is_count else None

    def _is_idle(self, units: Sequence[Unit], at: int) -> bool:
        if not self._articles.has(units[at]) or self._counting.before(units, at):
            return False
        while at and not units[at].tokens[0].pause:
            if self._uncounting.before(units, at):
                return True
            at -= 1
        return False
