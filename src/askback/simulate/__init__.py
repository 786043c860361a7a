"""Simulated callers, noisy channels and episodes."""
