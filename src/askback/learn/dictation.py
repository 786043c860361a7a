"""Learn how to take dictation."""

from typing import Any

from numpy.typing import NDArray

from askback.domain.domain import Domain


def learn_scribe(domain: Domain, seed: int) -> dict[str, NDArray[Any]]:
    return {}
