"""A parameter's place in its prior, from 0 to 1, which is the scale on which it is estimated."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from eigentree.models.priors import Distribution, Prior
from eigentree.support.types import Floats

_KNOTS = np.array([0, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 1])
"""Few, because the runs' own ranks would bring their chance gaps into a narrow posterior."""


@dataclass(frozen=True, eq=False)
class Scale:
    """Linear for a uniform prior, logarithmic for a log-uniform one, and else by its quantiles."""

    log: bool
    low: float
    high: float
    _knots: Floats
    _places: Floats
    _levels: Floats | None
    """The values that it can take, if the runs were made at a few chosen values."""
    _whole: bool

    @classmethod
    def of(cls, drawn: Floats, prior: Prior | None) -> Scale:
        """`drawn` are the values in the prior's runs, which is all that is known of some priors."""
        levels = np.unique(drawn)
        whole = prior.whole if prior else bool((levels % 1 == 0).all())
        log = prior.log if prior else _looks_logarithmic(drawn)
        ends = np.array([prior.low, prior.high]) if prior else levels[[0, -1]]
        if prior and not isinstance(prior, Distribution):
            knots, places = ends + whole * np.array([-0.5, 0.5]), np.array([0.0, 1.0])
        else:
            knots, same = np.unique(np.quantile(drawn, _KNOTS), return_inverse=True)
            places = np.bincount(same, _KNOTS) / np.bincount(same)
        on_grid = prior is None and 2 * len(levels) < len(drawn)
        knots = np.log(knots) if log else knots
        low, high = ends.tolist()
        return cls(log, low, high, knots, places, levels if on_grid else None, whole)

    def places(self, values: Floats) -> Floats:
        return np.interp(np.log(values) if self.log else values, self._knots, self._places)

    def values(self, places: Floats) -> Floats:
        values: Floats = np.interp(places, self._places, self._knots)
        values = (np.exp(values) if self.log else values).clip(self.low, self.high)
        if self._levels is not None:
            return self._levels[np.searchsorted((self._levels[1:] + self._levels[:-1]) / 2, values)]
        return values.round() if self._whole else values


def _looks_logarithmic(drawn: Floats) -> bool:
    low, median, high = np.quantile(drawn, [0.1, 0.5, 0.9])
    if drawn.min() <= 0 or high < 5 * low:
        return False
    return bool(abs(median - np.sqrt(low * high)) < abs(median - (low + high) / 2))
