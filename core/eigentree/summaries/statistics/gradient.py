"""How well the assemblages seriate, whatever their dates.

Styles that replace each other make groups of sites, as clusters of contact do. But those groups
form a chain, along which each type rises and falls once.
"""

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.statistics.sequence import LEAST_OVERLAP, dips
from eigentree.summaries.statistics.trends import ratio
from eigentree.summaries.summary import Summary, leading, quantiles
from eigentree.support.types import Floats

_LINK = 0.001
"""Added to every root of a share, so that a table in two parts still has one order."""
_TIED = 1e-6


def _in_order(shares: Floats) -> tuple[Floats, Floats]:
    """The rows along the first axis of correspondence analysis, and its first two eigenvalues.

    Rows that tie are averaged, and all do if no axis is the first.
    """
    roots = np.sqrt(shares) + _LINK
    masses = np.sqrt(roots.sum(axis=1))
    scaled = roots / masses[:, None] / np.sqrt(roots.sum(axis=0))
    values, axes = np.linalg.eigh(scaled @ scaled.T)
    values = leading(values[:-1].astype(float), 2)
    scores = axes[:, -2] / masses * (values[0] - values[1] > _TIED)
    order = scores.argsort()
    starts = np.flatnonzero(np.diff(scores[order], prepend=-np.inf) > _TIED)
    sizes = np.diff(starts, append=len(order))
    return np.add.reduceat(shares[order], starts) / sizes[:, None], values


def _gradient(data: Data) -> Floats:
    shares, values = _in_order(data.shares)
    roots = np.sqrt(shares)
    overlap = roots @ roots.T
    # In a perfect order, overlap only falls on the way out from the diagonal (Robinson 1951).
    changes = np.diff(overlap)
    outward = np.triu(changes) - np.tril(changes, -1)
    disorder = ratio(outward.clip(min=0).sum(), np.abs(outward).sum())
    steps = np.linalg.norm(np.diff(roots, axis=0), axis=1)
    small = np.array([2 * disorder, *leading(steps, 3), np.median(steps) if len(steps) else 0])
    least = quantiles(overlap.ravel())[[0, 2]] + LEAST_OVERLAP
    return np.append(dips(shares), np.log(np.hstack([small + 0.01, least, 1.002 - values])))


GRADIENT = Summary(
    "order along the first axis",
    "counts",
    _gradient,
    (
        *("dips", "dips by type", "gaps", "log disorder"),
        *("log longest step", "log second step", "log third step", "log median step"),
        *("log least overlap", "log lower quartile of overlap"),
        *("log slack of the first axis", "log slack of the second"),
    ),
)
