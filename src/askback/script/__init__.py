"""Conversation scripts: what a caller says, and what must follow."""
