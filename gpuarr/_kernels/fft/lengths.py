"""How a length divides into passes over memory, and a pass into stages. Touches no device."""

from __future__ import annotations

import functools
import itertools
import math

PRIMES = (31, 29, 23, 19, 17, 13, 11, 7, 5, 3, 2)
"""Those that have a butterfly."""


@functools.lru_cache(maxsize=1024)
def is_smooth(length: int) -> bool:
    """Whether butterflies alone can transform this length."""
    return math.prod(_small_factors(length)) == length


def fast_length(least: int) -> int:
    """A length of few stages, from `least` to a quarter more."""
    return min(odd << ((least - 1) // odd).bit_length() for odd in (1, 3, 5, 7))


def passes(length: int, longest: int) -> list[int]:
    """Few factors of a smooth length, of about one size and at most `longest`."""
    for count in itertools.count(1):
        factors = [1] * count
        for prime in _small_factors(length):
            factors[factors.index(min(factors))] *= prime
        if max(factors) <= longest:
            break
    return sorted(factors, reverse=True)


def radices(length: int, largest_even: int) -> list[int]:
    """The stages of a pass. The kernels need the odd ones first."""
    odd = [prime for prime in _small_factors(length) if prime > 2]
    power_of_two = length // math.prod(odd)
    return odd + (passes(power_of_two, largest_even) if power_of_two > 1 else [])


def _small_factors(length: int) -> list[int]:
    factors = []
    for prime in PRIMES:
        while length % prime == 0:
            factors.append(prime)
            length //= prime
    return factors
