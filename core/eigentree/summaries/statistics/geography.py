"""Whether assemblages that lie near each other are alike, and whether one trend explains it.

Settlement that moves across a map makes neighbours alike too, but along one direction only.
"""

import numpy as np

from eigentree.seriation.ranks import rank_shares
from eigentree.summaries.observation import Data
from eigentree.summaries.statistics import trends
from eigentree.summaries.summary import Summary
from eigentree.support.types import Floats


def _correlation(data: Data) -> float:
    """Spearman's, or 0 if either distance is the same for all pairs."""
    return trends.cosine(data.map_ranks - 0.5, rank_shares(data.type_distances) - 0.5)


def _plane(map_distances: Floats) -> Floats:
    """Two orthonormal columns that span the sites' x and y. On a line, the second is 0."""
    squares = trends.ratio(map_distances, map_distances.max()) ** 2
    means = squares.mean(axis=0)
    products = means + means[:, None] - means.mean() - squares
    axes = np.zeros((2, len(squares)))
    for axis in axes:
        if (column := products[products.diagonal().argmax()]) @ column > 1e-10:
            axis[:] = column / np.sqrt(column @ column)
            products = products - np.outer(products @ axis, axis)
            products -= np.outer(axis, axis @ products)
    return axes.T


def _trend(data: Data) -> Floats:
    assert data.map_distances is not None
    values, plane = trends.departures(data.shares), _plane(data.map_distances)
    slopes = plane.T @ values
    explained, directions = np.linalg.eigh(slopes @ slopes.T)
    along = plane @ directions[:, 1] * (explained[1] - explained[0] > 1e-9)
    left = trends.beyond_trend(values, along)
    total = np.vdot(values, values)
    shares = trends.ratio([explained[1], explained[0], np.vdot(left, left)], total)
    return np.append(shares, trends.likeness(left, data.map_distances))


CORRELATION = Summary("correlation of type distance with map distance", "map", _correlation)
BY_DISTANCE = Summary(
    "type distance by map distance",
    "map",
    lambda seen: trends.by_fifth(seen.map_ranks, seen.type_distances),
    trends.FIFTHS,
)
NEIGHBOURS = Summary(
    "likeness of neighbours",
    "map",
    lambda seen: trends.likeness(trends.departures(seen.shares), np.asarray(seen.map_distances)),
    trends.LIKENESS,
)
TREND = Summary(
    "trend across the map",
    "map",
    _trend,
    (
        *("variation along it", "variation across it", "variation left"),
        *(f"likeness left, {part}" for part in trends.LIKENESS),
    ),
)
