"""Belief to the agent's moves: what is allowed, what a policy sees, and the policies."""
