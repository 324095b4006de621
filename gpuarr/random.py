"""Random arrays that are the same on every device; see docs/random.md."""

from ._numpy.random.generator import Generator, default_rng

__all__ = ["Generator", "default_rng"]
