"""A short queue for slow work, so that it holds up nobody who does not need it."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from fastapi import Request
from fastapi.responses import JSONResponse, Response
from fastapi.routing import APIRoute

from askback.serve.desk import Desk

MAX_WAITING = 4

_T = TypeVar("_T")


class UnavailableError(Exception):
    """The request is sound, but the server cannot do the work."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Lane:
    """Does one job at a time off the event loop, in order of arrival."""

    def __init__(self, desk: Desk, job: str) -> None:
        self._desk, self._job = desk, job
        self._lock, self._admitted = asyncio.Lock(), 0

    async def run(self, function: Callable[..., _T], *args: Any) -> _T:
        if self._admitted > MAX_WAITING:
            reason = f"{MAX_WAITING} others are waiting for {self._job}; try again in a moment"
            raise UnavailableError(429, reason)
        self._admitted += 1
        try:
            async with self._lock:
                return await self._desk.offload(function, *args)
        finally:
            self._admitted -= 1


class LaneRoute(APIRoute):
    """A route whose work may be unavailable."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_or_refuse(request: Request) -> Response:
            try:
                return await handle(request)
            except UnavailableError as error:
                headers = {"Retry-After": "1"} if error.status == 429 else None
                return JSONResponse({"error": str(error)}, error.status, headers)

        return handle_or_refuse
