"""Workloads, accuracy bounds and self-checks, which the command, tests and benchmarks share."""
