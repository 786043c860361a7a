"""An agent's slots and tasks, joined to the values that its data holds now."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import tzinfo
from pathlib import Path

from askback.domain.catalog import Catalog
from askback.domain.model import Example, Reward, Slot, Task


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    languages: tuple[str, ...]  # The first is the default.
    slots: Mapping[str, Slot]  # Without `task`, which every domain has.
    tasks: Mapping[str, Task]  # The first is assumed until the caller asks for another.
    folder: Path = Path()  # Holds `agent.yaml`.
    output: Path = Path()  # Where training and indexes are written.
    listed: Mapping[str, Catalog] = field(default_factory=dict)  # From the domain file, by name.
    examples: tuple[Example, ...] = ()
    prompts: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # By language, then key.
    timezone: tzinfo | None = None  # The data's; None is this machine's.
    policy: str = "learned"
    reward: Reward = field(default_factory=Reward)
    fingerprint: str = ""  # Changes just when training would: not with rows, aliases or prompts.
    warnings: tuple[str, ...] = ()

    def catalog(self, slot: str) -> Catalog:
        """A listed slot's values: those of the data, and those of the domain file."""
        return self.listed[self.slots[slot].catalog or slot]

    def canonical(self, slot: str, value: str) -> str | None:
        """The value as the agent writes it, or None if the agent cannot use it."""
        entry = self.catalog(slot).find(value)
        return entry.value if entry else None
