"""Telephone calls through Twilio's <Gather>."""

from askback.serve.phone.routes import router

__all__ = ["router"]
