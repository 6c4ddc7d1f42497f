"""Fashion: a type loses the same share of its appeal in every generation after its invention.

At a rate f, a new type needs about 3 / sqrt(f) generations to overtake the old. The setting is how
many such waves fit in the time that is sampled, since that is what a table can show.
"""

import numpy as np

from eigentree.models.settings import Setting
from eigentree.models.transmission.copying.way import Bias, Way

_STALEST = 600
"""Appeal falls no further than exp(-600), so that a community's total never rounds to 0."""


def _tilt(bias: Bias, waves: float, sampled: int) -> Bias:
    lost = (3 * waves / sampled) ** 2 * np.arange(len(bias.by_age))
    return bias._replace(by_age=bias.by_age * np.exp(-lost.clip(max=_STALEST)))


FASHION = Way("fashion", "tire of a type as it ages", _tilt, Setting(0.0, 0, 1_000, whole=False))
