"""Random sampling."""

from .. import Elsewhere

ROWS = [Elsewhere("random.default_rng", "numpy_api/test_generator.py")]
