"""States that were worked out lately, so that a long call is not replayed at every turn."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterable

from askback.agent.state import State

MAX_HISTORIES = 2000
_VARIANTS = 3  # One history gets other replies as the clock and the data move.
_SECONDS = 600


class Memo:
    """By the digest of a history. A state is used only if the next request shows its reply."""

    def __init__(self, seconds: float = _SECONDS) -> None:
        self._seconds = min(seconds, _SECONDS)
        self._states: OrderedDict[bytes, list[tuple[float, State]]] = OrderedDict()
        self._lock = threading.Lock()

    def recall(self, digest: bytes) -> list[State]:
        """The latest first."""
        with self._lock:
            kept = self._states.get(digest, [])
        return [state for made, state in kept if time.monotonic() - made < self._seconds]

    def forget(self, digests: Iterable[bytes]) -> None:
        with self._lock:
            for digest in digests:
                self._states.pop(digest, None)

    def expire(self) -> None:
        """States hold private values, so old ones must go even while no others come."""
        with self._lock:
            while self._states:
                made, _ = next(iter(self._states.values()))[0]
                if time.monotonic() - made < self._seconds:
                    break
                self._states.popitem(last=False)

    def keep(self, digest: bytes, state: State) -> None:
        with self._lock:
            others = [pair for pair in self._states.pop(digest, []) if pair[1].text != state.text]
            self._states[digest] = [(time.monotonic(), state), *others][:_VARIANTS]
            if len(self._states) > MAX_HISTORIES:
                self._states.popitem(last=False)
