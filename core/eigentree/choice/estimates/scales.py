"""A parameter's place in its prior's range, from 0 to 1, on which it is estimated."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from eigentree.models.priors import Distribution, Prior
from eigentree.support.types import Floats

_Line = tuple[Floats, Floats]
_SHARES = np.array([0, 0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 1])
"""Few, because the runs' own ranks would bring their chance gaps into a narrow posterior."""
_HEAVY_TAILS = 0.02
"""The share of a prior's range that its middle half takes."""


@dataclass(frozen=True, eq=False)
class Scale:
    """Linear or logarithmic, or by quantiles for a prior that would be lost in its own range."""

    log: bool
    low: float
    high: float
    _places: _Line
    _shares: _Line
    _levels: Floats | None
    """The values that it can take, if the runs were made at a few chosen values."""
    _whole: bool

    @classmethod
    def of(cls, drawn: Floats, prior: Prior | None) -> Scale:
        """`drawn` are the values in the prior's runs, which is all that is known of some priors."""
        levels = np.unique(drawn)
        whole = bool((levels % 1 == 0).all())
        log = prior.log if prior else _looks_logarithmic(drawn)
        low, high = (prior.low, prior.high) if prior else levels[[0, -1]].tolist()
        ends = np.array([low - whole / 2, high + whole / 2])
        ends, drawn = (np.log(ends), np.log(drawn)) if log else (ends, drawn)
        places = shares = ends, np.array([0.0, 1.0])
        if prior is None or isinstance(prior, Distribution):
            knots, same = np.unique(np.quantile(drawn, _SHARES), return_inverse=True)
            shares = knots, np.bincount(same, _SHARES) / np.bincount(same)
            if 0 < np.ptp(np.quantile(drawn, [0.25, 0.75])) < _HEAVY_TAILS * np.ptp(ends):
                places = shares
        on_grid = prior is None and 2 * len(levels) < len(drawn)
        return cls(log, low, high, places, shares, levels if on_grid else None, whole)

    def shares(self, values: Floats) -> Floats:
        """Of the prior, below each of `values`."""
        return np.interp(np.log(values) if self.log else values, *self._shares)

    def places(self, values: Floats) -> Floats:
        return np.interp(np.log(values) if self.log else values, *self._places)

    def values(self, places: Floats) -> Floats:
        values: Floats = np.interp(places, *self._places[::-1])
        values = (np.exp(values) if self.log else values).clip(self.low, self.high)
        if self._levels is not None:
            return self._levels[np.searchsorted((self._levels[1:] + self._levels[:-1]) / 2, values)]
        return values.round() if self._whole else values


def _looks_logarithmic(drawn: Floats) -> bool:
    low, median, high = np.quantile(drawn, [0.1, 0.5, 0.9])
    if drawn.min() <= 0 or high < 5 * low:
        return False
    return bool(abs(median - np.sqrt(low * high)) < abs(median - (low + high) / 2))
