"""From summaries to a sample of each parameter's posterior, learned from one model's runs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eigentree.choice.learning.folds import FOLDS, deal
from eigentree.choice.learning.network import Network
from eigentree.seriation.ranks import rank_shares
from eigentree.support.progress import Progress, silent
from eigentree.support.threads import in_threads
from eigentree.support.types import Floats, Ints

FEWEST_KEPT = 40
"""It takes 39 values for their range to hold a new one 95 times in 100."""
_HIDDEN = 24
_GAPS_AT_ONCE = 200_000
_LEVELS = (0.025, 0.5, 0.975)
_UNIFORM_SD = 12**-0.5


@dataclass(frozen=True, eq=False)
class Estimator:
    """Its arrays have a line for each parameter and a column for each run.

    A value's place is the share of the runs below it. That is the prior's own scale: linear for a
    uniform prior, logarithmic for a log-uniform one, and so on for any other.
    """

    ordered: Floats
    places: Floats
    predicted: Floats
    """Each run's places, by the network that did not see it."""
    _fold: Ints
    _networks: Sequence[Network]

    @classmethod
    def fitted(cls, values: Floats, drawn: Floats, progress: Progress = silent) -> Estimator:
        ordered, fold = np.sort(drawn), deal(len(values))
        places = np.array([rank_shares(own) for own in drawn])

        def fit(held_out: int) -> Network:
            seen = fold != held_out
            return _regression(values[seen], (places[:, seen] - 0.5) / _UNIFORM_SD)

        networks = list(in_threads(fit, range(FOLDS), progress))
        predicted = np.empty_like(places)
        for index, network in enumerate(networks):
            predicted[:, fold == index] = _places(network, values[fold == index])
        return cls(ordered, places, predicted, fold, networks)

    @property
    def r2(self) -> Floats:
        misses = np.mean((self.predicted - self.places) ** 2, axis=1)
        explained: Floats = 1 - misses / self.places.var(axis=1)
        return explained

    def posterior(self, observed: Floats) -> Floats:
        """A sample of places. Each run is set against the observation by its own fold's network."""
        by_fold = np.hstack([_places(network, observed[None]) for network in self._networks])
        return self._nearest(self.predicted - by_fold[:, self._fold])

    def held_out_intervals(self, runs: Ints) -> Floats:
        """For each of `runs`, taken for an observation, the `interval` of each parameter."""

        def intervals(some: Ints) -> Floats:
            gaps = self.predicted - self.predicted.T[some, :, None]
            gaps[np.arange(len(some)), :, some] = np.inf
            return interval(self._nearest(gaps))

        parts = min(len(runs) * self.predicted.size // _GAPS_AT_ONCE + 1, len(runs))
        return np.concatenate(list(in_threads(intervals, np.array_split(runs, parts), silent)))

    def in_units(self, places: Floats) -> Floats:
        runs = self.ordered.shape[1]
        return np.take_along_axis(self.ordered, (places * runs).astype(int).clip(0, runs - 1), 1)

    @cached_property
    def _lots(self) -> Floats:
        """Equal predictions are taken by lot, since a user's runs may be sorted by a parameter."""
        runs: int = self.places.shape[1]
        return 1e-12 * np.random.default_rng(0).random(runs)

    def _nearest(self, gaps: Floats) -> Floats:
        """The places of the runs whose predictions are nearest, moved to where the gap is 0."""
        runs = gaps.shape[-1]
        keep = min(max(round(runs ** (2 / 3)), FEWEST_KEPT), runs - 1)
        near = np.argpartition(np.abs(gaps) + self._lots, keep - 1)[..., :keep]
        sample = self.places[np.arange(len(self.places))[:, None], near]
        gaps = np.take_along_axis(gaps, near, -1)
        centred = gaps - gaps.mean(axis=-1, keepdims=True)
        slope = np.vecdot(centred, sample) / (np.vecdot(centred, centred) + 1e-20)
        # An observation beyond all the runs is not followed past them.
        target = np.clip(0, gaps.min(axis=-1), gaps.max(axis=-1))
        moved: Floats = sample - slope.clip(0, 1)[..., None] * (gaps - target[..., None])
        return moved


def interval(samples: Floats) -> Floats:
    """For each line, the 2.5% point, the median and the 97.5% point.

    The point p is at rank p (n + 1), where a new value falls below it with probability p.
    """
    points: Floats = np.moveaxis(np.quantile(samples, _LEVELS, axis=-1, method="weibull"), 0, -1)
    return points


def _regression(values: Floats, targets: Floats) -> Network:
    """Least squares. `targets` has a column for each run, and is in standard units."""
    wanted = targets.astype(np.float32)

    def misfit(found: Any) -> tuple[float, Any]:
        return np.sum((found - wanted) ** 2, dtype=float) / 2, found - wanted

    return Network.fitted(values, len(targets), misfit, _HIDDEN)


def _places(network: Network, values: Floats) -> Floats:
    return 0.5 + _UNIFORM_SD * network(values)
