"""Workloads timed on a device and in NumPy."""
