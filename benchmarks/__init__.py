"""Benchmarks: `python -m benchmarks NAME`. docs/benchmarks.md holds their tables."""
