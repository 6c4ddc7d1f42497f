"""Priors for the settings of a family that only make sense for a given size of graph."""

import math

import numpy as np

from eigentree.models.priors import Prior, Value

_SPREAD = 1.5
"""A default prior covers mean degrees from the wanted one over this, to it times this."""

LINK = Prior(0.5, 1)
"""The chance that a copy links to its original. Below this, many nodes are left without a link."""


def sized_defaults(nodes: int, degree: float) -> dict[str, Value]:
    """Priors under which every family makes graphs of about this mean degree, if it can."""
    low, high = (min(_rounded(end), nodes - 1.0) for end in (degree / _SPREAD, degree * _SPREAD))
    least, most = _retentions(nodes, [low, high])
    return {
        "degree": Prior(low, high, log=True) if low < high else low,
        "retention": Prior(least, most) if least < most else least,
        # Few trees of this size are deeper, with or without a bound.
        "depth": Prior(2, round(2.5 * math.sqrt(nodes)), whole=True),
    }


def _retentions(nodes: int, degrees: list[float]) -> list[float]:
    """Those under which duplication gives these mean degrees, at the middle of `LINK`."""
    retention = np.linspace(0, 1, 101)
    edges = np.ones_like(retention)
    for size in range(2, nodes):
        edges += 2 * edges / size * retention + (LINK.low + LINK.high) / 2
    return [_rounded(value) for value in np.interp(degrees, 2 * edges / nodes, retention)]


def _rounded(value: float) -> float:
    return float(f"{value:.3g}")
