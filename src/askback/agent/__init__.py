"""One turn, joining the four stages; and the trained agent on disk."""
