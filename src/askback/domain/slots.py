"""The `slots` of the domain file, with their listed values and names."""

import re
from collections.abc import Mapping, Sequence

from askback.acts import DONTCARE, TASK
from askback.domain.catalog import ANY_LANGUAGE, Catalog, Entry, value_key
from askback.domain.domain import Domain
from askback.domain.model import DICTATED, UNLISTED, Role, Slot, SlotType, TaskKind, Words
from askback.domain.schema import SlotSpec
from askback.domain.shape import DATE_PATTERN, Pattern
from askback.domain.text import suggest
from askback.domain.yamlfile import Document
from askback.errors import DomainError

PLACES = "place"  # The catalog that an origin and a destination share.
ROLE_TYPES = {
    Role.ORIGIN: SlotType.PLACE,
    Role.DESTINATION: SlotType.PLACE,
    Role.DEPART: SlotType.TIME,
    Role.ARRIVE: SlotType.TIME,
}
_LISTING_KEYS = ("values", "spoken", "aliases")
_ANY_DIGITS = range(3, 17)  # Lengths, where no pattern is given.


def build_slot(
    document: Document, name: str, spec: SlotSpec, words: Words, fixed: Slot | None
) -> Slot:
    """`fixed` is the slot as a task needs it to be, if one does."""
    at = ("slots", name)
    if name == TASK:
        raise document.error("`task` is the agent's own slot; give yours another name", *at)
    if fixed and (spec.type not in (None, fixed.type) or spec.role not in (None, fixed.role)):
        raise document.error(f"{name!r} is a {fixed.type}; remove its type and role", *at)
    role = fixed.role if fixed else spec.role
    bounded = spec.min is not None or spec.max is not None
    implied = ROLE_TYPES[role] if role else SlotType.NUMBER if bounded else SlotType.CHOICE
    kind = fixed.type if fixed else spec.type or implied
    if role and kind is not implied:
        raise document.error(f"the role {role} needs `type: {implied}`", *at, "role")
    if bounded and kind is not SlotType.NUMBER:
        raise document.error("`min` and `max` need `type: number`", *at)
    for key in _LISTING_KEYS:
        if kind in UNLISTED and getattr(spec, key):
            raise document.error(f"a {kind} has no `{key}`; use `type: choice`", *at, key)
    # Mentions are told apart by their type or their catalog's name, so those must differ.
    own = f"{name} values" if name in (*UNLISTED, PLACES) else name
    catalog = None if kind in UNLISTED else PLACES if role else own
    usual = Slot(name, kind)
    low, high = spec.min or usual.minimum, usual.maximum if spec.max is None else spec.max
    if low > high:
        raise document.error(f"`min` is above `max`, which is {high}", *at, "min")
    rest = (
        spec.default,
        tuple(spec.resets),
        _patterns(document, name, spec, kind),
        is_private(spec),
    )
    return Slot(name, kind, role, words, catalog, low, high, *rest)


def is_private(spec: SlotSpec) -> bool:
    return spec.type in DICTATED if spec.private is None else spec.private


def _patterns(document: Document, name: str, spec: SlotSpec, kind: SlotType) -> tuple[Pattern, ...]:
    at = ("slots", name, "pattern")
    if kind not in (SlotType.DIGITS, SlotType.CODE):
        if spec.pattern:
            raise document.error("`pattern` needs `type: digits` or `type: code`", *at)
        return (DATE_PATTERN,) if kind is SlotType.PAST_DATE else ()
    if kind is SlotType.CODE and not spec.pattern:
        raise document.error("a code needs a `pattern`, such as AA-9999", "slots", name)
    try:
        patterns = tuple(map(Pattern.parse, spec.pattern or ["9" * n for n in _ANY_DIGITS]))
    except DomainError as failure:
        raise document.error(str(failure), *at) from None
    symbols = "".join(choices for pattern in patterns for choices in pattern.choices)
    if kind is SlotType.DIGITS and not symbols.isdigit():
        raise document.error("a pattern with letters needs `type: code`", *at)
    return patterns


def listed_values(
    document: Document, specs: Mapping[str, SlotSpec], slots: Mapping[str, Slot]
) -> dict[str, Catalog]:
    listed: dict[str, list[Entry]] = {}
    for name, spec in specs.items():
        for position, value in enumerate(spec.values):
            if value_key(value) == DONTCARE:
                message = f"remove {value!r}: callers can always say that they do not mind"
                raise document.error(message, "slots", name, "values", position)
            listed.setdefault(slots[name].catalog or name, []).append(_entry(value))
    return {name: Catalog(name, entries) for name, entries in listed.items()}


def _entry(value: str) -> Entry:
    """Nobody says the first zero of 09:15, and few say the minutes of 10:00."""
    if clock := re.fullmatch(r"0?(\d\d?):(\d\d)", value):
        hour, minute = int(clock[1]), clock[2]
        hours = dict.fromkeys((hour, hour % 12 or 12))
        said = [f"{each}{gap}{minute}" for each in hours for gap in ": "]
        said += [str(each) for each in hours if minute == "00"]
        return Entry(value, aliases={ANY_LANGUAGE: tuple(said)})
    return Entry(value)


def given_names(
    specs: Mapping[str, SlotSpec], slots: Mapping[str, Slot]
) -> dict[str, Sequence[Entry]]:
    names: dict[str, Sequence[Entry]] = {}
    for name, spec in specs.items():
        entries = [Entry(value, spoken=spoken) for value, spoken in spec.spoken.items()]
        entries += [
            Entry(value, aliases={code: tuple(texts) for code, texts in aliases.items()})
            for value, aliases in spec.aliases.items()
        ]
        if entries and (catalog := slots[name].catalog):
            names[catalog] = [*names.get(catalog, ()), *entries]
    return names


def check_values(document: Document, specs: Mapping[str, SlotSpec], domain: Domain) -> list[str]:
    """Check what the file says of values. What a change of data could explain is a warning."""
    searched = {
        domain.slots[name].catalog
        for task in domain.tasks.values()
        for name in task.slots
        if task.source and task.kind is not TaskKind.LOOKUP
    }
    warnings = []
    for name, slot in domain.slots.items():
        at, spec = ("slots", name), specs.get(name)
        for other in slot.resets:
            if other == name or other not in domain.slots:
                remedy = suggest(other, [each for each in domain.slots if each != name])
                raise document.error(f"{name!r} cannot reset {other!r}; {remedy}", *at, "resets")
        if slot.catalog and slot.catalog not in searched and slot.catalog not in domain.listed:
            raise document.error(_lacks_values(slot, spec), *at)
        if slot.default and domain.canonical(name, slot.default) in (None, DONTCARE):
            raise document.error(f"{slot.default!r} is not a value of {name!r}", *at, "default")
        if spec is None or not (spec.spoken or spec.aliases):
            continue
        values = {value_key(entry.value): entry.value for entry in domain.catalog(name).entries}
        for key in ("spoken", "aliases"):
            for value in getattr(spec, key):
                if value_key(value) in values:
                    continue
                message = f"{name!r} has no value {value!r}; {suggest(value, values.values())}"
                if slot.catalog not in searched:
                    raise document.error(message, *at, key, value)
                warnings.append(f"{document.where(*at, key, value)}: {message}")
    return warnings


def _lacks_values(slot: Slot, spec: SlotSpec | None) -> str:
    if spec is None or not (spec.type or spec.role):
        return f"{slot.name!r} needs `values`, or a `type` such as number"
    return (
        f"{slot.name!r} is a {slot.type}, which callers pick from a list; "
        "give it `values`, or search a column of that name"
    )
