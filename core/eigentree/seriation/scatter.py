"""How far counts stray from smooth curves along their order, and tables that stray as far.

A count of mean m, among the n sherds of its assemblage, has the variance m (1 + excess), where
excess = a + b n + c m. Sherds that come in clumps raise a. Sites that differ for other reasons than
date raise b if that touches all types alike, and c if it multiplies each type's share.
"""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import legendre

from eigentree.seriation.distances import proportions
from eigentree.seriation.gaussian import log_shares
from eigentree.seriation.ranks import mean_ranks
from eigentree.support.types import Floats

_ROUNDS, _ROUNDS_AT_FIXED_DATES = 40, 8
_LEAST_FREEDOM = 2
"""With fewer degrees of freedom left, the curves would fit whatever the table held."""
_MARGIN = 1.7
"""The order soaks up some of the scatter, and the rest is only estimated. Set on simulations."""
_PRESENCE = 2
"""The variance of a find's weight. Set on simulated tables of presences."""


class _Fit(NamedTuple):
    mean: Floats
    free: Floats
    """The share of each count's variance that the fit leaves in its residual."""

    @property
    def freedom(self) -> float:
        return float(np.sum(self.free * self.mean / (self.mean + 1)))


def excess_variance(counts: Floats, scores: Floats) -> Floats:
    """The excess for each cell of a table with no empty row or column, in the order of `scores`."""
    from scipy.optimize import nnls

    def error(fit: _Fit) -> float:
        """By generalised cross-validation."""
        return float(np.sum((counts - fit.mean) ** 2 / (fit.mean + 1))) / (fit.freedom + 1) ** 2

    degrees = range(2, np.clip(len(counts) // 3, 2, 5) + 1)
    best = min((_fit(counts, scores, degree) for degree in degrees), key=error)
    if best.freedom < _LEAST_FREEDOM:
        return np.zeros_like(counts)

    def terms(size: Floats) -> Floats:
        return np.stack(np.broadcast_arrays(1.0, counts.sum(axis=1, keepdims=True), size), axis=-1)

    sampling, causes, sizes = best.mean * best.free, terms(best.mean), np.zeros(3)
    beyond = (counts - best.mean) ** 2 - sampling
    for _ in range(4):
        spread = (best.mean + 1) * (1 + causes @ sizes)
        design = causes * (sampling / spread)[..., None]
        sizes = nnls(design.reshape(-1, 3), (beyond / spread).ravel())[0]
    excess: Floats = _MARGIN * terms(counts) @ sizes
    return excess


def scattered(counts: Floats, excess: Floats, random: np.random.Generator) -> Floats:
    """The table with its shares jolted by the `excess`, and its sherds then drawn anew."""
    if counts.max() <= 1:
        # Redrawing presences would lose over a third of them, and the links that hold the order
        # together. They are weighted instead.
        weights = proportions(random.gamma(counts / _PRESENCE, _PRESENCE) + 1e-200 * counts)
        weights *= counts.sum(axis=1, keepdims=True)
        return weights
    scale = excess + 1e-9
    jolted = random.gamma(counts / scale, scale) + 1e-200 * counts  # Draws can underflow to 0.
    sherds = np.ceil(counts.sum(axis=1)).astype(np.int64)  # Some finds count as halves.
    return random.multinomial(sherds, proportions(jolted)).astype(float)


def _fit(counts: Floats, scores: Floats, degree: int) -> _Fit:
    """Log popularities that are polynomials in time, and free dates, by Newton steps in turn."""
    sherds, ridge = counts.sum(axis=1, keepdims=True), 0.01 * np.eye(degree + 1)
    dates = 2 * mean_ranks(scores) / len(scores) - 1
    curves = np.zeros((counts.shape[1], degree + 1))
    curves[:, 0] = np.log(counts.sum(axis=0) / counts.sum())
    derivative = legendre.legder(np.eye(degree + 1))

    for turn in range(_ROUNDS):
        terms = legendre.legvander(dates, degree).astype(float)
        products = (terms[:, :, None] * terms[:, None]).reshape(len(terms), -1)
        mean = sherds * np.exp(log_shares(terms, curves))
        inverse = np.linalg.inv((mean.T @ products).reshape(-1, *ridge.shape) + ridge)
        step = (inverse @ ((counts - mean).T @ terms - curves @ ridge)[..., None])[..., 0]
        curves += step / (np.abs(step).max(axis=1, keepdims=True) / 2).clip(min=1)
        mean = sherds * np.exp(log_shares(terms, curves))
        slopes = terms[:, :-1] @ derivative @ curves.T
        slopes -= np.sum(slopes * mean, axis=1, keepdims=True) / sherds
        information = np.sum(mean * slopes**2, axis=1) + 1
        if turn >= _ROUNDS_AT_FIXED_DATES:
            moves = np.sum((counts - mean) * slopes, axis=1) / information
            dates = (dates + moves.clip(-0.1, 0.1)).clip(-1.1, 1.1)
    by_curve = mean * (products @ inverse.reshape(len(inverse), -1).T)
    by_row = mean / sherds + mean * slopes**2 / information[:, None]
    free = (1 - by_curve).clip(min=0) * (1 - by_row).clip(min=0)
    terms = legendre.legvander(dates, degree).astype(float)
    return _Fit(sherds * np.exp(log_shares(terms, curves)), free)
