"""Checks of every kind of kernel on a device."""
