"""Starts real servers on loopback, for the tests and the benchmark."""
