"""From a function to a posterior and estimates, against the closed form."""

import numpy as np
import pytest

from coin_flips import STUDY, errors, inferred
from eigentree import simulate


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_each_error_is_within_its_monte_carlo_error(seed):
    """Of 32 normal errors, one passes 4 standard errors once in 500 times."""
    table = simulate(STUDY, 5_000, seed=seed)
    for edges in (28, 38, 43, 48):
        found, chance = inferred(table, edges)
        np.testing.assert_array_less(errors(found, edges), 4 * chance)
        assert errors(found, edges)[1:].max() <= 0.015
