"""The plain functions, such as `seed` and `rand`: the methods of one shared `RandomState`."""

from __future__ import annotations

from .legacy import RandomState
from .streams import BitGenerator

_shared = RandomState()


def get_bit_generator() -> BitGenerator:
    """The stream that the plain functions draw from."""
    return _shared._bits


def set_bit_generator(bitgen: BitGenerator) -> None:
    """Make the plain functions draw from the `bit_generator` of one of our generators."""
    if not isinstance(bitgen, BitGenerator):
        raise TypeError(
            f"gpuarr cannot draw from a {type(bitgen).__name__}. "
            "Pass gpuarr.random.default_rng(seed).bit_generator."
        )
    _shared._bits = bitgen


beta = _shared.beta
binomial = _shared.binomial
bytes = _shared.bytes
chisquare = _shared.chisquare
choice = _shared.choice
dirichlet = _shared.dirichlet
exponential = _shared.exponential
f = _shared.f
gamma = _shared.gamma
geometric = _shared.geometric
get_state = _shared.get_state
gumbel = _shared.gumbel
hypergeometric = _shared.hypergeometric
laplace = _shared.laplace
logistic = _shared.logistic
lognormal = _shared.lognormal
logseries = _shared.logseries
multinomial = _shared.multinomial
multivariate_normal = _shared.multivariate_normal
negative_binomial = _shared.negative_binomial
noncentral_chisquare = _shared.noncentral_chisquare
noncentral_f = _shared.noncentral_f
normal = _shared.normal
pareto = _shared.pareto
permutation = _shared.permutation
poisson = _shared.poisson
power = _shared.power
rand = _shared.rand
randint = _shared.randint
randn = _shared.randn
random = _shared.random
random_integers = _shared.random_integers
random_sample = _shared.random_sample
rayleigh = _shared.rayleigh
seed = _shared.seed
set_state = _shared.set_state
shuffle = _shared.shuffle
standard_cauchy = _shared.standard_cauchy
standard_exponential = _shared.standard_exponential
standard_gamma = _shared.standard_gamma
standard_normal = _shared.standard_normal
standard_t = _shared.standard_t
triangular = _shared.triangular
uniform = _shared.uniform
vonmises = _shared.vonmises
wald = _shared.wald
weibull = _shared.weibull
zipf = _shared.zipf
ranf = sample = random_sample
