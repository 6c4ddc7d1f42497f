"""Refusing arguments that cannot be used, in the same words everywhere."""

from numbers import Integral

import numpy as np

from eigentree.support.errors import InputError
from eigentree.support.types import Seed

_LARGEST = 10**15
"""Past any run that could finish, and safely inside the compiled loops' integers."""


def whole(value: object, what: str, least: int = 0, most: int | None = _LARGEST) -> int:
    """`value` as an int, if it is a whole number from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{what} must be a whole number of at least {least}, not {value!r}.")
    if most is not None and int(value) > most:
        raise InputError(f"{what} must be at most {most:,}, not {value!r}.")
    return int(value)


def generator(seed: Seed) -> np.random.Generator:
    """The random stream of a `seed` argument."""
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise InputError(f"The seed must be a whole number of at least 0, not {seed!r}.") from None


def whole_seed(seed: Seed) -> int:
    """A `seed` argument as a number, from which several steps can start the same stream."""
    random = generator(seed)
    return int(seed) if isinstance(seed, Integral) else int(random.integers(2**32))


def require_type(value: object, kind: type, what: str, hint: str = "") -> None:
    """Refuse an argument of the wrong class before it can fail deep inside."""
    if not isinstance(value, kind):
        given = type(value).__name__
        raise InputError(f"{what} must be a {kind.__name__}, not a {given}. {hint}".strip())
