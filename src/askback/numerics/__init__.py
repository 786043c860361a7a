"""Numerical machinery that the stages share."""
