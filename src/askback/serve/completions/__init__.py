"""OpenAI's chat completions, so that a voice framework can use the agent as its model."""

from askback.serve.completions.routes import router

__all__ = ["router"]
