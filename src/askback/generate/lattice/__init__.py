"""Overgenerate and filter."""
