"""Data type routines."""
