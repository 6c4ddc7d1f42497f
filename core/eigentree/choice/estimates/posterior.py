"""Weighted joint draws, from the runs whose statistics are nearest the observation's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigentree.choice.estimates.regression import Statistics, learn
from eigentree.support.progress import Progress, stage
from eigentree.support.types import Floats, Ints

LEVELS = np.array([0.025, 0.5, 0.975])
_FEWEST_KEPT = 40
"""It takes 39 values for their range to hold a new one 95 times in 100."""
MOST_KEPT = 4_000
_TAPERED = 1.5
"""So many more are kept, because the farther count for less."""
_TOLERANCE = 1.2
_NEARBY = 4.0
"""Distances, as the root mean square of the gaps."""
_FEWEST_FITTED, _MOST_FITTED = 120, 8_000
_MOST_FITS = 9
_NOTABLE_GAIN = 0.05
_AMPLE = 400
_FEWEST_TILTED, _MOST_TILT = 200, 0.3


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
        """Fit, and then fit again to ever nearer runs, as long as that sharpens the fit."""
        steps = (stage(progress, index, _MOST_FITS) for index in range(_MOST_FITS))

        def fit(rows: Ints, train: Ints | None = None) -> Statistics:
            train = np.arange(len(rows)) if train is None else train
            return learn(summaries[rows], observed, places[rows], train[:_MOST_FITTED], next(steps))

        rows = random.permutation(len(places))
        first = fit(rows, np.flatnonzero(rounds[rows] == 0))
        found = fit(rows) if rounds.any() else first
        for _ in range(_MOST_FITS - 2):
            if not (closer := _closer(rows, found, fit)):
                break
            rows, found = closer
        distances = _distances(found.gaps)
        order = np.argsort(distances, kind="stable")
        fewest = max(round(len(rows) ** (2 / 3)), _FEWEST_KEPT, 25 * found.gaps.shape[1])
        # The power 4/5 balances the bias of a linear adjustment against the chance in few runs.
        wanted = round(3 * float(np.sum(distances <= _TOLERANCE)) ** 0.8)
        keep = min(round(_TAPERED * max(wanted, fewest)), MOST_KEPT, len(rows) - 1)
        order = order[: 2 * MOST_KEPT]
        rows, lines = rows[order], (found.runs[order], found.gaps[order])
        lots = random.random(len(rows))
        return cls(rows, lots, places[rows], *lines, weights[rows], rounds[rows], keep, first.r2)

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
        sums, squares = np.bincount(rounds, weights), np.bincount(rounds, weights**2)
        weights = weights * sums[rounds] / squares[rounds]
        shares: Floats = weights / weights.sum()
        return shares

    def _adjusted(self, near: Ints, gaps: Floats) -> tuple[Floats, Floats]:
        """Move each run, along a weighted regression, to where its gap would be 0.

        A place is taken as the squared sine of an angle, so that no draw can leave the prior.
        """
        weights, angles = self.weights_of(near), np.arcsin(np.sqrt(self.places[near]))
        # An observation beyond all the runs is not followed past them.
        target = np.clip(0, gaps.min(axis=0), gaps.max(axis=0))
        apart = np.vecdot(gaps - target, gaps - target)
        # Epanechnikov's kernel, but that runs which tie at its rim still count.
        weights = weights * (1 - 0.9 * apart / (apart.max() + 1e-6))
        weights = _centred(weights / weights.sum(), gaps - target)
        centre, mean = weights @ gaps, weights @ angles
        gaps = gaps - centre
        weighted = gaps.T * weights
        solver = np.linalg.solve(weighted @ gaps + 1e-3 * np.eye(len(centre)), weighted)
        slopes = solver @ angles
        # A run pulls the fit toward itself, and its residual is the smaller for it.
        leverage = (weights + np.vecdot(gaps, solver.T)).clip(0, 0.5)
        residuals = (angles - mean - gaps @ slopes) / (1 - leverage[:, None])
        return np.sin(mean + (target - centre) @ slopes + residuals) ** 2, weights


def _closer(
    rows: Ints, found: Statistics, fit: Callable[[Ints], Statistics]
) -> tuple[Ints, Statistics] | None:
    """The nearer runs and a fit to them, if it is the better one for the nearest."""
    distances = _distances(found.gaps)
    nearby = int(np.sum(distances <= _NEARBY))
    size = max(min(nearby, len(rows) * 3 // 5), len(rows) // 5, _FEWEST_FITTED)
    # Where the data say much, a nearer fit also gains across a ridge, which `_misfit` misses.
    sharp = size >= _AMPLE and nearby < 0.8 * len(rows)
    if not sharp and nearby >= _AMPLE and distances.max() > 2 * _NEARBY:
        size, sharp = nearby, True  # A few strays from the prior would bend the fit to a round.
    elif size > 0.8 * len(rows):
        return None
    order = np.argsort(distances, kind="stable")
    near, judged = np.sort(order[:size]), order[: size * 2 // 3]
    closer, true = fit(rows[near]), found.targets[judged]
    gain = _misfit(found.gaps[judged], true) - _misfit(closer.gaps[near.searchsorted(judged)], true)
    return (rows[near], closer) if gain >= (-2 if sharp else 1) * _NOTABLE_GAIN else None


def _centred(weights: Floats, gaps: Floats) -> Floats:
    """Tilted so that the gaps balance, as far as there are runs to spare.

    Else a posterior would take the shape of those on the side where more runs lie. A factor that
    depends on the summaries alone changes no posterior.
    """
    spare = min(-float(np.log(weights @ weights * _FEWEST_TILTED)), _MOST_TILT)
    if spare <= 0:
        return weights
    centre = weights @ gaps
    spread = (gaps - centre).T * weights @ (gaps - centre) + 0.02 * np.eye(len(centre))
    tilt = np.linalg.solve(spread, centre)
    tilted: Floats = weights * np.exp(
        -gaps @ tilt * np.sqrt(spare / max(float(tilt @ centre), spare))
    )
    return tilted / float(tilted.sum())


def interval(draws: Floats, weights: Floats) -> Floats:
    """The 2.5% point, the median and the 97.5% point of one parameter.

    Of n equal weights, the point p is at rank p (n + 1), where a new value falls below it with
    probability p.
    """
    order = np.argsort(draws)
    spare = weights @ weights
    below = np.cumsum(weights[order]) + (spare - weights[order]) / 2
    points: Floats = np.interp(LEVELS * (1 + spare), below, draws[order])
    return points


def _distances(gaps: Floats) -> Floats:
    """Rounded, so that runs with equal statistics tie on any processor."""
    distances: Floats = np.sqrt(np.vecdot(gaps, gaps) / max(gaps.shape[1], 1)).round(6)
    return distances


def _misfit(gaps: Floats, targets: Floats) -> float:
    """The log of the volume of what a linear fit to the gaps leaves unknown."""
    terms = np.column_stack([gaps, np.ones(len(gaps))])
    residuals = targets - terms @ np.linalg.lstsq(terms, targets)[0]
    spread = residuals.T @ residuals / (len(terms) - terms.shape[1])
    return float(np.linalg.slogdet(spread + 1e-14 * np.eye(len(spread)))[1])
