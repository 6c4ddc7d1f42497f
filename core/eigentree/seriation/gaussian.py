"""Gaussian ordination: the order along which each type rises and falls in one smooth curve.

The logarithm of a type's popularity is a parabola in time, and an assemblage's sherds are drawn
from the popularities at its date. That is the battleship curve as a likelihood.
"""

import numpy as np

from eigentree.seriation.distances import equal_shares
from eigentree.seriation.ranks import mean_ranks
from eigentree.support.types import Floats

_ROUNDS = 6
_DATES = np.linspace(-2, 2, 81)
"""Ranks are spread over 86% of this, so that an assemblage can move past either end."""

_RIDGE = np.diag([1e-6, 0.05, 0.1])
"""A weak prior on each parabola, which keeps it finite for a type that is found only once."""


def gaussian_dates(counts: Floats, scores: Floats) -> Floats:
    """Starting from `scores`, fit by turns the curves and the dates. No row or column is empty."""
    # A small sample's date is drawn toward the middle, so rows with equal shares are dated as one.
    group = equal_shares(counts)
    pooled = np.zeros((group.max() + 1, counts.shape[1]))
    np.add.at(pooled, group, counts)
    curves = np.zeros((counts.shape[1], 3))
    curves[:, 0] = np.log(counts.sum(axis=0) / counts.sum())
    for turn in range(_ROUNDS):
        # Even spacing fixes the scale of time, and keeps one odd assemblage from stretching it.
        terms = _terms((2 * mean_ranks(scores) / len(scores) - 1) * np.sqrt(3))
        for _ in range(3 if turn else 8):
            curves += _newton_step(counts, terms, curves)
        scores = _dates(pooled, curves)[group]
    return scores


def _terms(dates: Floats) -> Floats:
    return dates[:, None] ** np.arange(3)


def log_shares(terms: Floats, curves: Floats) -> Floats:
    """Of each type at each date, when `curves` weight the dates' `terms` into log popularities."""
    logs: Floats = terms @ curves.T
    logs -= logs.max(axis=1, keepdims=True)
    logs -= np.log(np.exp(logs).sum(axis=1, keepdims=True))
    return logs


def _newton_step(counts: Floats, terms: Floats, curves: Floats) -> Floats:
    """For each type on its own, and so damped, since the others move at the same time."""
    expected = np.exp(log_shares(terms, curves)) * counts.sum(axis=1, keepdims=True)
    products = (terms[:, :, None] * terms[:, None, :]).reshape(-1, 9)
    curvature = (expected.T @ products).reshape(-1, 3, 3) + _RIDGE
    slope = (counts - expected).T @ terms - curves @ _RIDGE
    step = np.linalg.solve(curvature, slope[..., None])[..., 0]
    damped: Floats = 0.8 * step / np.abs(step).max(axis=1, keepdims=True).clip(min=1)
    return damped


def _dates(counts: Floats, curves: Floats) -> Floats:
    """Each assemblage's posterior mean, under a flat prior."""
    likelihood = counts @ log_shares(_terms(_DATES), curves).T
    likelihood -= likelihood.max(axis=1, keepdims=True)
    # A peak narrower than the grid would snap to it and tie with others, so it is widened.
    sharpness = -np.partition(likelihood, -5, axis=1)[:, -5, None] / 2
    weights = np.exp(likelihood / sharpness.clip(min=1))
    dates: Floats = weights @ _DATES / weights.sum(axis=1)
    return dates
