"""Scored acts to belief, and the history of a call."""
