"""What `askback init` writes."""

from askback.domain.scaffold.create import create_agent

__all__ = ["create_agent"]
