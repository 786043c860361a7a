"""A short queue for slow work, so that it holds up nobody who does not need it."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from fastapi import HTTPException

from askback.serve.desk import Desk

MAX_WAITING = 4

_T = TypeVar("_T")


class Lane:
    """Does one job at a time off the event loop, in order of arrival."""

    def __init__(self, desk: Desk, job: str) -> None:
        self._desk, self._job = desk, job
        self._lock, self._admitted = asyncio.Lock(), 0

    async def run(self, function: Callable[..., _T], *args: Any) -> _T:
        if self._admitted > MAX_WAITING:
            reason = f"{MAX_WAITING} others are waiting for {self._job}; try again in a moment"
            raise HTTPException(429, reason, {"Retry-After": "1"})
        self._admitted += 1
        try:
            async with self._lock:
                return await self._desk.offload(function, *args)
        finally:
            self._admitted -= 1
