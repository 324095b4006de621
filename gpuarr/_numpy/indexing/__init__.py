"""Indexing routines, and the subscript operators."""
