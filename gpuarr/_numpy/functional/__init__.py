"""Functional programming: the routines that call a function of the user's."""
