"""Random sampling. The values are not NumPy's, so other files compare what can be compared."""

from numpy_api.table import Elsewhere


def in_random(names):
    return " ".join(f"random.{name}" for name in names.split())


DISTRIBUTIONS = """
    beta binomial chisquare dirichlet exponential f gamma geometric gumbel hypergeometric laplace
    logistic lognormal logseries multinomial multivariate_normal negative_binomial
    noncentral_chisquare noncentral_f normal pareto poisson power rayleigh standard_cauchy
    standard_exponential standard_gamma standard_normal standard_t triangular uniform vonmises wald
    weibull zipf
"""
OLDER = """
    bytes choice get_bit_generator get_state permutation rand randint randn random random_integers
    random_sample ranf sample seed set_bit_generator set_state shuffle
"""
ROWS = [
    Elsewhere("random.default_rng", "numpy_api/test_generator.py"),
    Elsewhere(in_random(DISTRIBUTIONS), "numpy_api/test_random_arguments.py"),
    Elsewhere(in_random(OLDER), "numpy_api/test_random_state.py"),
]
