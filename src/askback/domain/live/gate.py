"""Wait for data no longer than a deadline, and with few threads however long it hangs."""

import logging
import threading
import time
from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import TypeVar

from askback.errors import DataError

MAX_READINGS = 16  # At once, of one database, file or function.
REST = 0.2  # Seconds after a missed deadline in which nothing waits, so that a turn waits once.

T = TypeVar("T")
_log = logging.getLogger(__name__)


class Gate:
    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(MAX_READINGS)
        self._rests_until = 0.0
        self._logged = ""

    def within(self, seconds: float, label: str, read: Callable[[float], T]) -> T | None:
        """None if `read` fails or is late. It is told the `time.monotonic` at which that is."""
        if (started := time.monotonic()) < self._rests_until:
            return None
        results: SimpleQueue[T | Exception] = SimpleQueue()
        end = started + seconds
        try:
            if not self._places.acquire(timeout=seconds):
                raise Empty
            # A daemon, so that a reading that hangs cannot keep the process from ending.
            threading.Thread(target=self._read, args=(read, end, results), daemon=True).start()
            result = results.get(timeout=max(0, end - time.monotonic()))
        except Empty:
            result = DataError(f"{label} gave no answer within {seconds:g} s")
        if not isinstance(result, Exception):
            self._logged = ""
            return result
        if (now := time.monotonic()) - started > seconds / 2:
            self._rests_until = now + REST
        # Any other exception may quote what the caller said.
        cause = (
            str(result) if isinstance(result, DataError) else f"{label}: {type(result).__name__}"
        )
        if cause != self._logged:
            _log.error("Live data is unavailable: %s", cause)
        self._logged = cause
        return None

    def _read(
        self, read: Callable[[float], T], end: float, results: "SimpleQueue[T | Exception]"
    ) -> None:
        try:
            results.put(read(end))
        except Exception as failure:
            results.put(failure)
        finally:
            self._places.release()
