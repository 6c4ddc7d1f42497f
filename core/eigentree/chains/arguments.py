"""Refusing numbers that a chain cannot use."""

from numbers import Integral, Real

import numpy as np

from eigentree.aliases import Seed
from eigentree.errors import InputError

_LARGEST = 10**15
"""Past any run that could finish, and safely inside the compiled loops' integers."""


def whole(value: object, what: str, least: int) -> int:
    """`value` as an int, if it is a whole number of at least `least`."""
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    if int(value) > _LARGEST:
        raise InputError(f"{what} must be at most {_LARGEST:,}, not {value!r}.")
    return int(value)


def valid_beta(beta: object) -> float:
    if not isinstance(beta, Real) or not float(beta) >= 0:
        raise InputError(f"Beta must be a number from 0 to inf, not {beta!r}.")
    # Dividing by -0.0 would turn the Metropolis rule round.
    return abs(float(beta))


def generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"The seed must be a whole number of at least 0, not {seed!r}.") from None
