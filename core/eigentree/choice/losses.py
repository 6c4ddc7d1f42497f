"""An observation's losses to a reference table, ranked so that any tolerance is quick."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from eigentree.choice.acceptance import Acceptance, posteriors, quantile_rank, shares_of
from eigentree.choice.distances.distance import Distance, Fitted
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Losses:
    data: Data
    fitted: Fitted
    point: Any

    @classmethod
    def of(cls, data: Data, fitted: Fitted) -> Losses:
        return cls(data, fitted, fitted.locate(data))

    def under(self, distance: Distance, progress: Progress = silent) -> Losses:
        """The same under another distance. One that differs only in its trim needs no new fit."""
        if distance == self.fitted.distance:
            return self
        if distance.key == self.fitted.distance.key:
            return replace(self, fitted=replace(self.fitted, distance=distance))
        return Losses.of(self.data, distance.fit(self.table, self.data, progress))

    @property
    def table(self) -> ReferenceTable:
        return self.fitted.table

    @cached_property
    def values(self) -> Floats:
        """One for each row of the table."""
        return self.fitted.losses(self.point)

    @cached_property
    def _by_model(self) -> list[Floats]:
        return [np.sort(self.values[rows]) for rows in self.table.by_model.rows]

    @cached_property
    def ranked(self) -> Floats:
        """The finite losses in order. A stable sort only has to merge the models' own."""
        return np.sort(np.concatenate(self._by_model), kind="stable")

    def smallest(self, rank: int) -> float:
        """The loss of this rank, counting from 1. Past the end, it is the largest."""
        return float(self.ranked[min(rank, len(self.ranked)) - 1])

    def tolerance(self, acceptance: Acceptance) -> float:
        if acceptance.tolerance is not None:
            return acceptance.tolerance
        return self.smallest(quantile_rank(acceptance.quantile, len(self.table)))

    def accepted(self, tolerance: float | Floats) -> Ints:
        """Counts by model along the last axis, for one tolerance or many. Ties are kept."""
        highest = self.fitted.highest_tie(tolerance, self.point)
        return np.stack([own.searchsorted(highest, "right") for own in self._by_model], axis=-1)

    def posteriors(self, acceptance: Acceptance, quantiles: Iterable[float] = ()) -> Floats:
        """Under `acceptance` or, with its priors, a line for each of `quantiles`. NaN for none."""
        tolerances = [self.tolerance(Acceptance(quantile=quantile)) for quantile in quantiles]
        accepted = self.accepted(np.array(tolerances or self.tolerance(acceptance)))
        priors = shares_of(acceptance, self.table.models)
        return posteriors(accepted, self.table.by_model.simulated, priors)

    def rows_within(self, tolerance: float) -> Ints:
        return np.flatnonzero(self.values <= self.fitted.highest_tie(tolerance, self.point))

    def nearest(self, count: int, models: Iterable[int] | None = None) -> Ints:
        """The rows with the smallest losses, nearest first: of all models, or of these."""
        if models is None:
            rows = self.rows_within(self.smallest(count))
        else:
            rows = np.concatenate([self.table.by_model.rows[model] for model in models])
        return rows[self.values[rows].argsort(kind="stable")[:count]]
