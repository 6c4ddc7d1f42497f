"""Arithmetic that the summaries of counts, map and dates share."""

import numpy as np
from numpy.typing import ArrayLike

from eigentree.seriation.ranks import mean_ranks
from eigentree.support.types import Floats

FIFTHS = ("nearest fifth", "second fifth", "middle fifth", "fourth fifth", "farthest fifth")
_ROUNDING = 1e-12


def ratio(top: ArrayLike, bottom: ArrayLike) -> Floats:
    """0 where `bottom`, a sum of squares or of shares, is nothing but rounding."""
    found: Floats = np.asarray(top) / np.where(np.asarray(bottom) > _ROUNDING, bottom, np.inf)
    return found


def cosine(a: Floats, b: Floats) -> float:
    """Between two arrays of one shape, or 0 if either is all 0."""
    return float(ratio(np.vdot(a, b), np.sqrt(max(np.vdot(a, a) * np.vdot(b, b) - 1e-20, 0))))


def centred_ranks(values: Floats, rounding: float = 1e-9) -> Floats:
    """Whose `cosine` is Spearman's correlation. Values that differ only by `rounding` are tied."""
    return mean_ranks(values, rounding) / len(values) - 0.5


def by_fifth(ranks: Floats, distances: Floats) -> Floats:
    """The mean of `distances` in each fifth of `ranks`, over their overall mean.

    Tied pairs share a fifth. If that empties another, it has the overall mean.
    """
    bins = (ranks * len(FIFTHS)).astype(int)
    expected = np.bincount(bins, minlength=len(FIFTHS)) * distances.mean()
    found = np.bincount(bins, distances, minlength=len(FIFTHS))
    ratios: Floats = np.divide(found, expected, out=np.ones(len(FIFTHS)), where=expected > 0)
    return ratios


def departures(shares: Floats) -> Floats:
    """Roots of shares, less each type's mean. Drift and sampling move every root about alike."""
    roots = np.sqrt(shares)
    centred: Floats = roots - roots.sum(axis=0) / len(roots)
    return centred


def beyond_trend(values: Floats, along: Floats) -> Floats:
    """What is left of each column after a cubic in `along`, which is of the order of 1."""
    terms = np.vander(along - along.mean(), 4)
    left: Floats = values - terms @ np.linalg.lstsq(terms, values, rcond=1e-7)[0]
    return left


def likeness(values: Floats, map_distances: Floats) -> Floats:
    """Moran's I of the columns together, and of the average one, at a short and a long range."""
    relative = ratio(map_distances, map_distances.mean()) + np.diag(np.full(len(values), np.inf))
    near = np.exp(np.multiply.outer((-12, -4), relative - relative.min(axis=1, keepdims=True)))
    shared = (values * (near @ values / near.sum(axis=2, keepdims=True))).sum(axis=1)
    own = (values**2).sum(axis=0)
    return np.append(ratio(shared.sum(axis=1), own.sum()), ratio(shared, own).mean(axis=1))


LIKENESS = ("nearest sites", "nearer sites", "nearest, by type", "nearer, by type")
"""The parts of `likeness`."""
