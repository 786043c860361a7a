"""The parts of `evaluate`: who is compared, at what level, where it runs, and the report."""
