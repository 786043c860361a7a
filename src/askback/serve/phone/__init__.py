"""Telephone calls through Twilio's <Gather>."""

from askback.serve.phone.routes import check_settings, router

__all__ = ["check_settings", "router"]
