"""Putting summaries of any unit on one scale."""

from collections.abc import Callable

import numpy as np

from eigentree.support.types import Floats

_ROUNDING = 1e-9


def scale_of(values: Floats) -> Callable[[Floats], Floats]:
    """Turns lines into standard deviations from the mean of `values`. A constant becomes 0."""
    size = np.abs(values).max(axis=0)  # Divided out first, so that no unit's squares overflow.
    size[size == 0] = 1
    mean, spread = (values / size).mean(axis=0), (values / size).std(axis=0)
    spread[spread <= _ROUNDING] = np.inf
    return lambda lines: (lines / size - mean) / spread
