"""The web application: every channel's routes, around one desk."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from askback.agent.core import TrainedAgent
from askback.api import Agent
from askback.errors import AskbackError
from askback.serve import audio, completions, guard, native, page, phone, rasa
from askback.serve.desk import Desk
from askback.serve.settings import Settings

# For whoever runs the server, never for the public.
OPERATOR_PATHS = ["/metrics", "/v1/reload", "/v1/unconfirmed"]


def create_app(settings: Settings, agent: TrainedAgent | None = None) -> FastAPI:
    app = FastAPI(title="askback", docs_url=None, redoc_url=None)
    app.state.desk = Desk(settings, agent or Agent.load(settings.folder, policy=settings.policy))
    for channel in (native, rasa, completions, audio, page):
        app.include_router(channel.router)
    if settings.twilio_token:
        app.include_router(phone.router)
    app.add_exception_handler(AskbackError, _refuse)
    return guard.protect(app, settings)


async def _refuse(request: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"error": str(error)}, 400)
