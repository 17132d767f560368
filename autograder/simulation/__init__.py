"""Simulated students, for the demo, the tests and the benchmark."""
