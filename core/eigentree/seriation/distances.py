"""Euclidean distances between assemblages, with ties made exact."""

import numpy as np

from eigentree.support.compiler import compiled
from eigentree.support.types import Floats, Ints

ROUNDING = 1e-12
"""Proportions or distances that differ by no more than this are equal."""

_SCALE = 2.0**61


def proportions(counts: Floats) -> Floats:
    """Each row divided by its total. Sorting makes the total the same in any column order."""
    shares: Floats = counts / np.sort(counts, axis=1).sum(axis=1, keepdims=True)
    return shares


def equal_shares(counts: Floats) -> Ints:
    """A number for each row, from 0, which rows with the same proportions have in common."""
    seen: dict[bytes, int] = {}
    rows = proportions(counts).round(12)
    return np.array([seen.setdefault(row.tobytes(), len(seen)) for row in rows])


def distance_matrix(counts: Floats) -> Floats:
    """Distances between rows of proportions. Those equal but for rounding come out identical."""
    distance = _euclidean(proportions(counts))
    flat = distance.reshape(-1)
    order = flat.argsort()
    rising = flat[order]
    rising[1:][np.diff(rising) <= ROUNDING] = 0
    flat[order] = np.maximum.accumulate(rising)
    return distance


@compiled
def _euclidean(shares: Floats) -> Floats:
    n, types = shares.shape
    distance = np.zeros((n, n))
    for a in range(n):
        for b in range(a):
            # Whole numbers add up the same in any order, which floating-point numbers do not.
            total = 0
            for column in range(types):
                difference = shares[a, column] - shares[b, column]
                total += int(difference * difference * _SCALE)
            distance[a, b] = distance[b, a] = np.sqrt(total / _SCALE)
    return distance
