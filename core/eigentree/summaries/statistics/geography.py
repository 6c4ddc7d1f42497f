"""Whether assemblages that lie near each other are alike, and whether one trend explains it.

Settlement that moves across a map makes neighbours alike too, but along one direction only.
"""

import numpy as np

from eigentree.seriation.ranks import rank_shares
from eigentree.summaries.observation import Data
from eigentree.summaries.resemblance import SCALES, centred, root
from eigentree.summaries.statistics import trends
from eigentree.summaries.summary import Summary
from eigentree.support.types import Floats

_BESIDE_FRONT = (
    *("along a front", "by distance", "by nearness"),
    *("by distance beyond the front", "by nearness beyond the front"),
)


def _correlation(data: Data) -> float:
    """Spearman's, or 0 if either distance is the same for all pairs."""
    return trends.cosine(data.map_ranks - 0.5, rank_shares(data.type_distances) - 0.5)


def _neighbours(data: Data) -> Floats:
    apart, scales = np.asarray(data.map_distances), (data.shares, np.sign(data.shares))
    return np.concatenate([trends.likeness(trends.departures(one), apart) for one in scales])


def _plane(map_distances: Floats) -> Floats:
    """Orthonormal columns: two span the sites' x and y, and a third adds x² + y². Or they are 0."""
    squares = trends.ratio(map_distances, map_distances.max()) ** 2
    means = squares.mean(axis=0)
    products = means + means[:, None] - means.mean() - squares
    axes = np.zeros((3, len(squares)))
    for axis in axes[:2]:
        if (column := products[products.diagonal().argmax()]) @ column > 1e-10:
            axis[:] = column / np.sqrt(column @ column)
            products = products - np.outer(products @ axis, axis)
            products -= np.outer(axis, axis @ products)
    bend = means - means.mean() - axes @ means @ axes
    axes[2] = bend * np.sqrt(trends.ratio(1, bend @ bend))
    return axes.T


def _steepest(values: Floats, axes: Floats) -> tuple[Floats, Floats]:
    """The sites' places along the blend of `axes` that explains most, and what each blend does."""
    slopes = axes.T @ values
    explained, blends = np.linalg.eigh(slopes @ slopes.T)
    return axes @ blends[:, -1] * (explained[-1] - explained[-2] > 1e-9), explained[::-1]


def _trend(data: Data) -> Floats:
    assert data.map_distances is not None
    values, plane = trends.departures(data.shares), _plane(data.map_distances)
    straight, explained = _steepest(values, plane[:, :2])
    left = trends.beyond_trend(values, straight)
    shares = trends.ratio([*explained, np.vdot(left, left)], np.vdot(values, values))
    fronts = _beside_front(data, np.array([straight, _steepest(values, plane)[0]]))
    return np.concatenate([shares, trends.likeness(left, data.map_distances), fronts])


def _beside_front(data: Data, fronts: Floats) -> Floats:
    """How resemblance correlates with the better of two fronts, with the map, and with the rest.

    Behind a front, sites that were settled together are alike however far apart they lie.
    """
    assert data.map_distances is not None
    apart = trends.ratio(data.map_distances, data.map_distances.mean())
    lags = root(np.abs(fronts[:, None] - fronts[:, :, None]))
    models = centred(np.array([*lags, root(apart), -np.expm1(-6 * apart)])).reshape(4, -1)
    found = data.resemblance.reshape(len(SCALES), -1) @ models.T
    best = int(found[:, 1].sum() > found[:, 0].sum() + 1e-9)
    front, on_map, shared = found[:, [best]], found[:, 2:], models[2:] @ models[best]
    rest = (on_map - shared * front) * root(trends.ratio(1, (1 - shared**2) * (1 - front**2)))
    return np.hstack([front, on_map, rest]).ravel()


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
    _neighbours,
    (*trends.LIKENESS, *(f"{part}, in presence" for part in trends.LIKENESS)),
    version=2,
)
TREND = Summary(
    "trend across the map",
    "map",
    _trend,
    (
        *("variation along it", "variation across it", "variation left"),
        *(f"likeness left, {part}" for part in trends.LIKENESS),
        *(f"resemblance in {scale} {part}" for scale in SCALES for part in _BESIDE_FRONT),
    ),
    version=2,
)
