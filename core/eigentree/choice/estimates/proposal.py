"""Where the next round's runs are made, and the weights that make up for it."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logsumexp

from eigentree.models.priors import Prior
from eigentree.support.types import Floats

_FROM_PRIOR = 0.1
"""This share is still drawn from the prior. So no weight is over 10, and no region is given up."""
_CENTRES = 120
_NEIGHBOURS = 0.25
"""The share of the centres that gives each its shape, which so follows a ridge round its bend."""
_SIZES = (0.35, 0.5, 0.7, 1.0, 1.4, 2.0)
_CAUTION = 1.3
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

    centres, checks = (
        to_points(half[random.choice(len(half), size, p=own / own.sum())])
        for half, own, size in (
            (draws[::2], weights[::2], _CENTRES),
            (draws[1::2], weights[1::2], 500),
        )
    )
    checks = checks[prior_density(checks) > 0]  # Rounding can put a draw a hair outside.

    def yield_per_run(roots: Floats) -> float:
        """The effective draws that a run adds, but for a constant."""
        gain = _FROM_PRIOR + _density(checks, centres, roots) / prior_density(checks)
        return float(gain.mean() / (1 / gain).mean())

    shapes = _shapes(centres)
    roots = _CAUTION * max((size * shapes for size in _SIZES), key=yield_per_run)
    picked = random.integers(_CENTRES, size=max(_TRIES, 20 * runs))
    points = centres[picked]
    for centre, root in enumerate(roots):
        own = picked == centre
        points[own] += random.normal(size=points[own].shape) @ root.T
    inside = prior_density(points) > 0
    plain = random.random(runs) < _FROM_PRIOR
    plain[inside.sum() :] = True
    points = np.resize(points[inside], (runs, len(priors)))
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
    logs = [
        -np.sum(np.linalg.solve(root, (points - centre).T) ** 2, axis=0) / 2
        - np.log(np.sqrt(2 * np.pi) * root.diagonal()).sum()
        for centre, root in zip(centres, roots, strict=True)
    ]
    density: Floats = np.exp(logsumexp(logs, axis=0)) / len(centres)
    return density
