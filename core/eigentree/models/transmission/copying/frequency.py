"""Frequency bias: a type's appeal is a power of the number of potters who make it."""

import numpy as np

from eigentree.models.transmission.copying.way import Bias, Way


def _tilt(bias: Bias, power: float, _: int) -> Bias:
    makers = np.arange(len(bias.by_count), dtype=float).clip(min=1)
    return bias._replace(by_count=bias.by_count * makers**power)


CONFORMIST = Way("conformist_bias", "favour the types that are common around them", _tilt)
ANTI_CONFORMIST = Way(
    "anti_conformist_bias",
    "favour the types that are rare around them",
    lambda bias, power, sampled: _tilt(bias, -power, sampled),
)
