"""Weighted joint draws, from the runs whose statistics are nearest the observation's."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from eigentree.choice.estimates.regression import learn
from eigentree.support.progress import Progress, stage
from eigentree.support.types import Floats, Ints

LEVELS = np.array([0.025, 0.5, 0.975])
_FEWEST_KEPT = 40
"""It takes 39 values for their range to hold a new one 95 times in 100."""
MOST_KEPT = 4_000
_TOLERANCE = 1.2
_NEARBY = 4.0
"""Distances, as the root mean square of the gaps."""
_FEWEST_FITTED, _MOST_FITTED = 600, 8_000
_MOST_FITS = 6


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The runs around the observation, nearest first, as a fit to them alone sees them."""

    rows: Ints
    lots: Floats
    """They break ties, since a user's runs may be sorted by a parameter."""
    places: Floats
    statistics: Floats
    gaps: Floats
    weights: Floats
    """The prior's density over that from which the run was drawn."""
    rounds: Ints
    keep: int
    r2: Floats
    """Of the first fit, which is to the prior's runs."""

    @classmethod
    def of(
        cls,
        summaries: Floats,
        observed: Floats,
        places: Floats,
        weights: Floats,
        rounds: Ints,
        random: np.random.Generator,
        progress: Progress,
    ) -> Neighbourhood:
        """Fit, drop the runs that are far off, and fit again, until few are."""
        rows = random.permutation(len(places))
        train = np.flatnonzero(rounds[rows] == 0)[:_MOST_FITTED]
        for fit in range(_MOST_FITS):
            told = stage(progress, fit, _MOST_FITS)
            found = learn(summaries[rows], observed, places[rows], train, told)
            if not fit:
                true = places[rows[train]]
                r2 = 1 - np.mean((found.predicted[train] - true) ** 2, axis=0) / true.var(axis=0)
            distances = _distances(found.gaps)
            order = np.argsort(distances, kind="stable")
            near = max(np.sum(distances <= _NEARBY), len(rows) // 5, _FEWEST_FITTED)
            unseen = not fit and rounds.any()
            if fit + 1 == _MOST_FITS or (near > 0.7 * len(rows) and not unseen):
                break
            rows = rows[np.sort(order[:near])]
            train = np.arange(min(len(rows), _MOST_FITTED))
        fewest = max(round(len(rows) ** (2 / 3)), _FEWEST_KEPT, 25 * found.gaps.shape[1])
        # The power 4/5 balances the bias of a linear adjustment against the chance in few runs.
        wanted = round(3.5 * float(np.sum(distances <= _TOLERANCE)) ** 0.8)
        keep = min(max(wanted, fewest), MOST_KEPT, len(rows) - 1)
        order = order[: 2 * MOST_KEPT]
        rows, lines = rows[order], (found.runs[order], found.gaps[order])
        return cls(
            rows,
            random.random(len(rows)),
            places[rows],
            *lines,
            weights[rows],
            rounds[rows],
            keep,
            r2,
        )

    def draws(self) -> tuple[Floats, Floats]:
        """Places, a line for each of the first `keep` runs, and weights that sum to 1."""
        near = np.arange(self.keep)
        return self._adjusted(near, self.gaps[near])

    def held_out(self, run: int, most: int) -> tuple[Floats, Floats]:
        """The draws, or at `most` so many, if `run` were the observation."""
        gaps = self.statistics - self.statistics[run]
        distances = np.vecdot(gaps, gaps).round(9) + 1e-10 * self.lots
        distances[run] = np.inf
        near = np.argpartition(distances, self.keep - 1)[: self.keep]
        if self.keep > most:
            near = near[np.argsort(self.lots[near])[:most]]
        return self._adjusted(near, gaps[near])

    def weights_of(self, runs: Ints) -> Floats:
        """Each round is a sample by itself, and counts for its effective size among `runs`."""
        weights, rounds = self.weights[runs], self.rounds[runs]
        weights = (
            weights * np.bincount(rounds, weights)[rounds] / np.bincount(rounds, weights**2)[rounds]
        )
        shares: Floats = weights / weights.sum()
        return shares

    def _adjusted(self, near: Ints, gaps: Floats) -> tuple[Floats, Floats]:
        """Move each run, along a weighted regression, to where its gap would be 0.

        A place is taken as the squared sine of an angle, so that no draw can leave the prior.
        """
        weights, angles = self.weights_of(near), np.arcsin(np.sqrt(self.places[near]))
        # An observation beyond all the runs is not followed past them.
        target = np.clip(0, gaps.min(axis=0), gaps.max(axis=0))
        centre, mean = weights @ gaps, weights @ angles
        gaps = gaps - centre
        weighted = gaps.T * weights
        solver = np.linalg.solve(weighted @ gaps + 1e-3 * np.eye(len(centre)), weighted)
        slopes = solver @ angles
        # A run pulls the fit toward itself, and its residual is the smaller for it.
        leverage = (weights + np.vecdot(gaps, solver.T)).clip(0, 0.5)
        residuals = (angles - mean - gaps @ slopes) / (1 - leverage[:, None])
        return np.sin(mean + (target - centre) @ slopes + residuals) ** 2, weights


def interval(draws: Floats, weights: Floats) -> Floats:
    """The 2.5% point, the median and the 97.5% point of one parameter.

    Of n equal weights, the point p is at rank p (n + 1), where a new value falls below it with
    probability p.
    """
    order = np.argsort(draws)
    spare = weights @ weights
    below = np.cumsum(weights[order]) + (spare - weights[order]) / 2
    return np.interp(LEVELS * (1 + spare), below, draws[order])


def _distances(gaps: Floats) -> Floats:
    """Rounded, so that runs with equal statistics tie on any processor."""
    distances: Floats = np.sqrt(np.vecdot(gaps, gaps) / max(gaps.shape[1], 1)).round(6)
    return distances
