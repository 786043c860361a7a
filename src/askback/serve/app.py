"""The web application: every channel's routes, around one desk."""

import logging
import time
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from askback.agent.core import TrainedAgent
from askback.api import Agent
from askback.errors import AskbackError
from askback.serve import audio, completions, ending, guard, native, operating, page, phone, rasa
from askback.serve.bodies import json_response
from askback.serve.desk import UNAVAILABLE, Desk
from askback.serve.reloading import Reloader
from askback.serve.settings import Settings
from askback.serve.shortcut import Shortcut
from askback.serve.store import Database

# For whoever runs the server, never for the public.
OPERATOR_PATHS = ["/metrics", "/v1/reload", "/v1/unconfirmed"]

_QUIET_SECONDS = 5  # Between lines of the log about one outage.
_log = logging.getLogger(__name__)


def create_app(
    settings: Settings, agent: TrainedAgent | None = None, database: Database | None = None
) -> FastAPI:
    desk = Desk(settings, agent or Agent.load(settings.folder, policy=settings.policy), database)
    app = FastAPI(
        title="askback",
        version=version("askback"),
        docs_url=None,  # Both pages would load their scripts from elsewhere.
        redoc_url=None,
        lifespan=lambda _: desk.open(),
    )
    app.state.desk, app.state.reloader, app.state.quiet_until = desk, Reloader(desk), 0.0
    for channel in (native, ending, rasa, operating, completions, audio, page):
        app.include_router(channel.router)
    if settings.twilio_token:
        app.include_router(phone.router)
    for kind in (AskbackError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _refuse)
    posts = {native.TURNS: native.take_turn, rasa.WEBHOOK: rasa.receive_message}
    app.add_middleware(Shortcut, posts=posts, refuse=_refuse)  # First, so it is behind the guard.
    return guard.protect(app, settings)


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return json_response({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        faults = (f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors())
        return json_response({"error": "; ".join(faults)}, 422)
    if not isinstance(error, UNAVAILABLE):
        return json_response({"error": str(error)}, 400)
    # The cause names files and hosts, so it is for the log alone.
    if time.monotonic() > request.app.state.quiet_until:
        request.app.state.quiet_until = time.monotonic() + _QUIET_SECONDS
        _log.error("Answering 503: %s", error)
    return json_response({"error": "unavailable for now; try again"}, 503, {"Retry-After": "1"})
