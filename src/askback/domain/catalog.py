"""The listed values of a slot, with the names that people know them by."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from askback.language.tokens import fold

ANY_LANGUAGE = ""


@dataclass(frozen=True, slots=True)
class Entry:
    value: str  # Canonical, as the data spells it: "Palo Alto Caltrain".
    weight: float = 1.0  # How often callers may want it: its rows or departures.
    # Both by language code, or under ANY_LANGUAGE.
    spoken: Mapping[str, str] = field(default_factory=dict)  # What replies call it: "Palo Alto".
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def say(self, language: str) -> str:
        return self.spoken.get(language) or self.spoken.get(ANY_LANGUAGE) or self.value

    def names(self, language: str) -> tuple[str, ...]:
        """Every name that was given for it; the spotter derives short forms from these."""
        aliases = (*self.aliases.get(ANY_LANGUAGE, ()), *self.aliases.get(language, ()))
        return tuple(dict.fromkeys((self.value, self.say(language), *aliases)))


@dataclass(frozen=True, eq=False)
class Catalog:
    """Never changes: new data makes a new catalog, so its identity can key a cache."""

    name: str  # Slots that draw on the same values, as origin and destination do, share one.
    entries: Sequence[Entry]

    def find(self, name: str) -> Entry | None:
        """The entry with this value or, failing that, this name in any case or language."""
        return self._by_value.get(name) or self._by_name.get(fold(name).strip())

    @cached_property
    def _by_value(self) -> dict[str, Entry]:
        return {entry.value: entry for entry in self.entries}

    @cached_property
    def _by_name(self) -> dict[str, Entry]:
        named = {
            fold(name): entry
            for entry in self.entries
            for names in (entry.spoken.values(), *entry.aliases.values())
            for name in names
        }
        return named | {fold(entry.value): entry for entry in self.entries}
