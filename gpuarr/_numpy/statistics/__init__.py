"""Statistics, and the other reductions."""
