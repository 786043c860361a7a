"""Real callers against agents that have seen no labelled data."""
