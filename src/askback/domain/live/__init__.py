"""Sources that are asked afresh on every turn: live tables, and exact lookups."""
