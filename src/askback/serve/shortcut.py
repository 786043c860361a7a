"""Call the busiest routes directly: FastAPI's routing costs a good part of a whole turn."""

from collections.abc import Awaitable, Callable, Mapping

from fastapi import Request, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from askback.errors import AskbackError


class Shortcut:
    """`posts` are routes of the application too, which documents them and refuses other methods."""

    def __init__(
        self,
        app: ASGIApp,
        posts: Mapping[str, Callable[[Request], Awaitable[Response]]],
        refuse: Callable[[Request, Exception], Awaitable[Response]],
    ) -> None:
        self._app, self._posts, self._refuse = app, posts, refuse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "POST" or scope["path"] not in self._posts:
            return await self._app(scope, receive, send)
        request = Request(scope, receive)
        try:
            response = await self._posts[scope["path"]](request)
        except AskbackError as error:
            response = await self._refuse(request, error)
        return await response(scope, receive, send)
