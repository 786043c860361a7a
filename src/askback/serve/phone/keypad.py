"""What the keys of a telephone mean after the agent's last question."""

from typing import Any, NamedTuple

from askback.acts import DONTCARE, TASK, Act, Item, Kind, act, format_acts
from askback.agent.expecting import Expectation
from askback.domain.domain import Domain
from askback.domain.model import SlotType
from askback.language.language import load_language
from askback.language.saying import Sayer
from askback.serve.wording import channel_says, prompts_of
from askback.understand.sentences import Mood

_YES_OR_NO = {Mood.CONFIRM, Mood.RECAP, Mood.PROPOSE, Mood.RELAX, Mood.MORE}
_ALWAYS = {"0": Act(Kind.HANDOVER), "*": Act(Kind.REPEAT)}
_MAX_CHOICES = 9


class Choice(NamedTuple):
    meaning: Act
    name: str | None  # As it is spoken, if it has a name of its own.


class Keypad:
    def __init__(self, domain: Domain, expected: Expectation) -> None:
        self._domain, self._expected = domain, expected
        asked = expected.asked if expected.mood is Mood.REQUEST else None
        self._number = asked if asked and asked.type is SlotType.NUMBER else None
        self._choices = {str(key): choice for key, choice in enumerate(self._offered(), 1)}

    @property
    def most_digits(self) -> int:
        return len(str(self._number.maximum)) if self._number else 1

    def turn(self, digits: str) -> dict[str, Any]:
        """As a request. Keys are never misheard."""
        number, meaning = self._number, _ALWAYS.get(digits, Act(Kind.NULL))
        if number and digits.isascii() and digits.isdigit():
            if digits != "0" or number.minimum <= 0:
                meaning = act(Kind.INFORM, number.name, digits.lstrip("0") or "0")
        elif digits in self._choices:
            meaning = self._choices[digits].meaning
        return {"acts": [{"acts": format_acts([meaning]), "confidence": 1.0}], "typed": True}

    def advice(self) -> str:
        """The sentence that tells a caller of the keys, if any apply."""
        language = self._expected.language
        if self._number:
            return channel_says(language, "press_number")
        names = {key: choice.name for key, choice in self._choices.items() if choice.name}
        if not names or len(names) < len(self._choices):
            return ""
        keys = [channel_says(language, "key", key=k, meaning=name) for k, name in names.items()]
        return channel_says(language, "press", keys=Sayer(load_language(language)).join(keys, "or"))

    def _offered(self) -> list[Choice]:
        expected, asked = self._expected, self._expected.asked
        words = prompts_of(expected.language)["words"]
        yes_or_no = [
            Choice(Act(Kind.AFFIRM), words["yes"][0]),
            Choice(Act(Kind.NEGATE), words["no"][0]),
        ]
        if expected.mood in _YES_OR_NO:
            return yes_or_no
        if expected.mood is Mood.SELECT:
            selects = (one for one in expected.acts if one.kind is Kind.SELECT)
            return [self._choice(item) for one in selects for item in one.items]
        if expected.mood is Mood.REQUEST and asked and asked.catalog:
            entries = self._domain.catalog(asked.name).entries
            if len(entries) <= _MAX_CHOICES:
                if all(e.value.casefold() in (*words["yes"], *words["no"]) for e in entries):
                    return yes_or_no
                return [self._choice(Item(asked.name, entry.value)) for entry in entries]
        return []

    def _choice(self, item: Item) -> Choice:
        name = None
        if item.slot != TASK and item.value and item.value != DONTCARE:
            listed = self._domain.slots[item.slot].catalog
            entry = self._domain.catalog(item.slot).find(item.value) if listed else None
            name = entry.say(self._expected.language) if entry else None
        return Choice(Act(Kind.INFORM, (item,)), name)
