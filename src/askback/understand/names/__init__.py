"""Find a catalog's names in a caller's words."""

from askback.understand.names.spotter import NameSpotter

__all__ = ["NameSpotter"]
