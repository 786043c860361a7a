"""What the keys of a telephone mean after the agent's last question."""

from typing import Any, NamedTuple

from askback.acts import DONTCARE, TASK, Act, Item, Kind, act, format_acts
from askback.acts.dictation import Ask
from askback.agent.expecting import expect
from askback.agent.state import State
from askback.domain.domain import Domain
from askback.domain.model import SlotType
from askback.language.language import load_language
from askback.language.saying import Sayer
from askback.serve.wording import channel_says, prompts_of
from askback.understand.sentences import Mood

_YES_OR_NO = {Mood.CONFIRM, Mood.RECAP, Mood.PROPOSE, Mood.RELAX, Mood.MORE}
_ALWAYS = {"0": Act(Kind.HANDOVER), "*": Act(Kind.REPEAT)}
_MAX_CHOICES = 9
_LANGUAGE_KEYS = "987"


class Choice(NamedTuple):
    meaning: Act
    name: str | None  # As it is spoken, if it has a name of its own.


class Keypad:
    def __init__(self, domain: Domain, state: State) -> None:
        expected = expect(domain, state)
        self._domain, self._expected, self._acts = domain, expected, state.acts
        asked = expected.asked if expected.mood is Mood.REQUEST else None
        self._number = asked if asked and asked.type is SlotType.NUMBER else None
        self._choices = {str(key): choice for key, choice in enumerate(self._offered(), 1)}
        # The lengths of the value being dictated, in those of its patterns that keys can give.
        patterns = asked.patterns if asked and expected.dictation else ()
        self._lengths = [len(p.choices) for p in patterns if all(min(c) <= "9" for c in p.choices)]

    @property
    def most_digits(self) -> int:
        """A caller who is asked for a part may key it all, so a part ends with # or a pause."""
        if self._lengths:
            return max(self._lengths)
        return len(str(self._number.maximum)) if self._number else 1

    @property
    def languages(self) -> dict[str, str]:
        """The agent's other languages, by the key that switches to each, where it is free."""
        expected = self._expected
        if self._number or (expected.dictation and expected.asked and expected.asked.patterns):
            return {}
        others = (code for code in self._domain.languages if code != expected.language)
        keys = zip(_LANGUAGE_KEYS, others, strict=False)
        return {key: code for key, code in keys if key not in self._choices}

    def turn(self, digits: str) -> dict[str, Any]:
        """As a request. Keys are never misheard."""
        question, words = self._expected.dictation, prompts_of(self._expected.language)["words"]
        if language := self.languages.get(digits):
            return self.turn("*") | {"language": language}
        if self._lengths and digits.isascii() and digits.isdigit():
            return {"keys": digits}
        if question and question.ask is Ask.READ_BACK and digits in self._choices:
            return {"text": words["yes" if digits == "1" else "no"][0], "typed": True}
        if self._lengths and "*" in digits:  # A slip of the finger: ask again.
            digits = "*"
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
        if self._number or self._lengths:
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
            selects = (one for one in self._acts if one.kind is Kind.SELECT)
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
