"""Where the next round's runs are made, and the weights that make up for it."""

from collections.abc import Sequence

import numpy as np

from eigentree.models.priors import Prior
from eigentree.support.types import Floats

_FROM_PRIOR = 0.05
"""This share is still drawn from the prior. So no weight is over 20, and no region is given up."""
_CENTRES = 120
_NEIGHBOURS = 0.25
"""The share of the centres that gives each its shape, which so follows a ridge round its bend."""
_SIZES = (0.35, 0.5, 0.7, 1.0, 1.4, 2.0, 2.8, 4.0)
_CAUTION = 1.5
"""The kept runs lie wider than their adjusted draws."""
_TRIES = 50_000


def propose(
    priors: Sequence[Prior], draws: Floats, weights: Floats, runs: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Values for `runs` runs around the weighted `draws`, a line each, and their log weights."""
    log, whole = np.array([(prior.log, prior.whole) for prior in priors]).T

    def to_points(values: Floats) -> Floats:
        """A whole number is spread over all that would be rounded to it."""
        points: Floats = values + whole * random.uniform(-0.5, 0.5, values.shape)
        points[:, log] = np.log(points[:, log])
        return points

    def to_values(points: Floats) -> Floats:
        values = points.copy()
        values[:, log] = np.exp(points[:, log])
        return values

    def prior_density(points: Floats) -> Floats:
        values = to_values(points)
        each = [prior.density(column) for prior, column in zip(priors, values.T, strict=True)]
        density: Floats = np.prod(each, axis=0) * values[:, log].prod(axis=1)
        return density

    points = to_points(draws)
    # The ends of an interval rest on the tails, which so need more than their share of the runs.
    out = (points - np.average(points, 0, weights)) ** 2
    wanted = weights * (1 + np.mean(out / (np.average(out, 0, weights) + 1e-300), axis=1))
    centres, checks = (
        random.choice(points[half::2], size, p=wanted[half::2] / wanted[half::2].sum())
        for half, size in enumerate((_CENTRES, 500))
    )
    checks = checks[prior_density(checks) > 0]  # Rounding can put a draw a hair outside.

    def yield_per_run(roots: Floats) -> float:
        """The effective draws that a run adds, but for a constant."""
        gain = _FROM_PRIOR + _density(checks, centres, roots) / prior_density(checks)
        return float(1 / np.mean(1 / gain))

    shapes = _shapes(centres)
    roots = _CAUTION * max((size * shapes for size in _SIZES), key=yield_per_run)
    each = max(_TRIES, 20 * runs) // _CENTRES
    tries = np.vstack(centres[:, None] + random.normal(size=(_CENTRES, each, len(log))) @ roots.mT)
    inside = prior_density(tries) > 0
    # Taken at even steps along one parameter, they leave no chance gaps in it.
    ranks = (random.permutation(runs) + random.random(runs)) / runs * inside.sum()
    points = tries[inside][np.argsort(tries[inside, 0])[ranks.astype(int)]]
    plain = random.random(runs) < _FROM_PRIOR
    afresh = [[prior.draw(random) for prior in priors] for _ in range(plain.sum())]
    points[plain] = to_points(np.reshape(afresh, (-1, len(priors))))
    ratio = _density(points, centres, roots) / inside.mean() / prior_density(points)
    values = to_values(points)
    return np.where(whole, values.round(), values), -np.log(_FROM_PRIOR + (1 - _FROM_PRIOR) * ratio)


def _shapes(centres: Floats) -> Floats:
    """The Cholesky factor of each centre's covariance."""
    spread = centres.std(axis=0) + 1e-9 * np.abs(centres).max(axis=0)
    offsets = centres - centres[:, None]
    order = np.argsort(np.sum((offsets / spread) ** 2, axis=2), kind="stable")
    near = np.take_along_axis(offsets, order[:, : int(_NEIGHBOURS * _CENTRES), None], 1)
    shapes = near.mT @ near / near.shape[1] + np.diag((0.03 * spread) ** 2)
    shapes[::3] *= 4  # Tails that are heavier than the posterior's keep the weights even.
    return np.linalg.cholesky(shapes)


def _density(points: Floats, centres: Floats, roots: Floats) -> Floats:
    total = np.zeros(len(points))
    for centre, inverse in zip(centres, np.linalg.inv(roots), strict=True):
        scores = (points - centre) @ inverse.T
        total += np.exp(-np.vecdot(scores, scores) / 2) * inverse.diagonal().prod()
    return total / float(len(centres) * np.sqrt(2 * np.pi) ** points.shape[1])
