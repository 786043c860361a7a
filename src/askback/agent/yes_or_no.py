"""A bare yes or no is a value, when the slot asked for has those as its values."""

from collections.abc import Sequence

from askback.acts import Acts, Kind, Reading, act
from askback.domain.domain import Domain
from askback.language.language import load_language

_WORDS = {Kind.AFFIRM: "yes", Kind.NEGATE: "no"}


def as_values(domain: Domain, asked: Acts, readings: Sequence[Reading]) -> Sequence[Reading]:
    slots = [item.slot for one in asked if one.kind is Kind.REQUEST for item in one.items]
    if len(slots) != 1 or not any(one.kind in _WORDS for r in readings for one in r.acts):
        return readings
    informs = {}
    for kind, key in _WORDS.items():
        # The data may be in English, whatever the agent speaks.
        words = (word for code in domain.languages for word in _words(code, key))
        values = (domain.canonical(slots[0], word) for word in (key, *words))
        if slots[0] in domain.slots and domain.slots[slots[0]].catalog:
            if value := next(filter(None, values), None):
                informs[kind] = act(Kind.INFORM, slots[0], value)

    def reread(acts: Acts) -> Acts:
        names_a_value = any(item.slot == slots[0] for one in acts for item in one.items)
        return acts if names_a_value else tuple(informs.get(one.kind, one) for one in acts)

    return [Reading(reread(acts), confidence) for acts, confidence in readings]


def _words(language: str, key: str) -> list[str]:
    return list(load_language(language).data("prompts")["words"][key])
