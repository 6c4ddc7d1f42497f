"""Fashion: a type loses the same share of its appeal in every generation after its invention."""

import numpy as np

from eigentree.models.transmission.copying.way import Bias, Way

_STALEST = 600
"""Appeal falls no further than exp(-600), so that a community's total never rounds to 0."""


def _tilt(bias: Bias, rate: float) -> Bias:
    lost = np.minimum(rate * np.arange(len(bias.by_age)), _STALEST)
    return bias._replace(by_age=bias.by_age * np.exp(-lost))


FASHION = Way("fashion", "tire of a type as it ages", _tilt)
