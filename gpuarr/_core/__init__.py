"""Layouts, expressions, storage and `Array`; docs/architecture.md explains how they fit."""
