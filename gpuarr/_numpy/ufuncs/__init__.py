"""Universal functions: what they have in common, and their methods."""
