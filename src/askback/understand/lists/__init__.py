"""Read all that a recogniser offers: N-best lists and word confusion networks."""
