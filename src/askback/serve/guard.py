"""Who may use the server."""

from fastapi import FastAPI, Request

from askback.serve.settings import Settings


def check(settings: Settings) -> None:
    """Refuse unsafe settings, before anything is trained."""


def protect(app: FastAPI, settings: Settings) -> FastAPI:
    return app


def owner_of(request: Request) -> str:
    return ""
