"""Who calls, and over what kind of line."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from askback.domain.domain import Domain
from askback.errors import InputError
from askback.numerics.kernel import Records
from askback.simulate.channel import MAX_NOISE
from askback.simulate.records import Confidences

CALLERS = ("reference",)

# Each trait: its value under the reference conditions, and its range in training.
_TRAITS = {
    "open_rate": (0.55, 0.35, 0.8),
    "extra_rate": (0.4, 0.1, 0.6),
    "correct_rate": (0.6, 0.4, 0.9),
    "notice_rate": (0.75, 0.55, 0.9),
    "change_rate": (0.1, 0.0, 0.25),
    "patience": (4.0, 2.8, 5.0),
}


class Conditions(Protocol):
    def fill(self, traits: Records, lines: Records, random: np.random.Generator) -> None:
        """Set each caller's traits, and each line's noise and kind of confidence."""


@dataclass(frozen=True)
class Reference:
    """The fixed conditions under which policies are compared."""

    noise: float  # The share of turns whose top hypothesis is wrong.
    confidences: Confidences = Confidences.GOOD

    def __post_init__(self) -> None:
        if not 0 <= self.noise <= MAX_NOISE:
            raise InputError(f"noise is a share from 0 to {MAX_NOISE}, not {self.noise}")

    def fill(self, traits: Records, lines: Records, random: np.random.Generator) -> None:
        for name, (usual, _, _) in _TRAITS.items():
            traits[name] = usual
        lines["noise"], lines["confidences"] = self.noise, self.confidences


def conditions_for(callers: str, noise: float, domain: Domain) -> Conditions:
    """One of CALLERS, or a file of dialogues to fit them to."""
    if callers not in CALLERS:
        raise InputError(f"no callers are called {callers!r}; choose from {', '.join(CALLERS)}")
    return Reference(noise)


@dataclass(frozen=True)
class Varied:
    """Every call differs, so that one policy suits all callers and lines."""

    def fill(self, traits: Records, lines: Records, random: np.random.Generator) -> None:
        for name, (_, low, high) in _TRAITS.items():
            traits[name] = random.uniform(low, high, len(traits))
        kinds = random.choice(len(Confidences), len(lines), p=(0.65, 0.1, 0.25))
        noise = np.maximum(random.uniform(-0.05, 0.52, len(lines)), 0.0)
        # A line that gives no confidences is most often typed chat or a good recogniser.
        lines["noise"] = np.where(
            kinds == Confidences.NONE, noise * random.random(len(lines)), noise
        )
        lines["confidences"] = kinds
