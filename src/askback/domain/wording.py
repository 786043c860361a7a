"""How an agent words its replies, and what that learns from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

TEMPLATES = "templates"
METHODS = (TEMPLATES, "lattice", "trees", "planner")


@dataclass(frozen=True, slots=True)
class Generation:
    method: str = TEMPLATES
    gamma: float = 1.0  # The weight of the n-gram against the model that proposes wordings.
    replies: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)  # By language.
    ratings: Mapping[str, tuple[Path, ...]] = field(default_factory=dict)
