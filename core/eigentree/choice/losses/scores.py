"""An observation's losses to a reference table, ranked so that any tolerance is quick."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eigentree.choice.acceptance import Acceptance, posteriors, prior_shares, quantile_rank
from eigentree.choice.data import (
    Data,
    LossLike,
    Observed,
    as_loss,
    graph_of,
    require_table,
    resolve,
)
from eigentree.choice.losses.learned import LearnedSpace, learned_space
from eigentree.choice.losses.order_statistics import RankedLosses, SortedLosses, rank_losses
from eigentree.choice.losses.spaces import FunctionSpace, Space, SpectralSpace
from eigentree.choice.table_warnings import require_graphs, table_warnings
from eigentree.reference.by_model import by_model
from eigentree.reference.spectra import table_spectra
from eigentree.reference.table import ReferenceTable
from eigentree.summaries.packed import PackedSpectra
from eigentree.summaries.settings import Loss
from eigentree.summaries.spectrum import spectrum_of
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Floats, Graph, Ints


def space_of(
    table: ReferenceTable, loss: Loss, progress: Progress = silent, data: Data | None = None
) -> Space:
    """The learned loss uses the summaries that `data` has too, if it is given."""
    require_graphs(table)
    if loss.learned:
        return learned_space(table, data, loss.summaries, progress)
    if loss.function:
        return FunctionSpace(loss.function, table, np.arange(len(table)))
    return SpectralSpace(table_spectra(table, loss, progress))


@dataclass(frozen=True, eq=False)
class Scores:
    """`replace` may give it another trim or end. Any other change needs `Scores.of`."""

    data: Data
    table: ReferenceTable
    loss: Loss
    space: Space
    point: Any
    """The observation's, in `space`."""
    warnings: tuple[str, ...] = ()
    """Those that hold whatever is accepted."""

    @classmethod
    def of(
        cls, observed: Observed, table: ReferenceTable, loss: LossLike, progress: Progress = silent
    ) -> Scores:
        require_table(table)
        data, loss = resolve(observed, table), as_loss(loss)
        # A bad graph is refused before the table's spectra are waited for.
        spectrum = None if loss.learned or loss.function else spectrum_of(graph_of(data), loss)
        space = space_of(table, loss, progress, data)
        point = space.locate(data, loss) if spectrum is None else spectrum
        return cls(data, table, loss, space, point, tuple(table_warnings(table, loss, data)))

    @property
    def observed(self) -> Graph:
        return graph_of(self.data)

    @property
    def groups(self) -> tuple[str, ...]:
        """The groups of summaries that the learned loss uses."""
        return self.space.features.groups if isinstance(self.space, LearnedSpace) else ()

    @cached_property
    def spectrum(self) -> Floats:
        """The observed graph's, even if the loss does not compare it."""
        spectral = isinstance(self.space, SpectralSpace)
        return self.point if spectral else spectrum_of(self.observed, self.loss)

    @cached_property
    def spectra(self) -> PackedSpectra:
        """The table's, likewise."""
        if isinstance(self.space, SpectralSpace):
            return self.space.spectra
        return table_spectra(self.table, self.loss)

    @cached_property
    def losses(self) -> Floats:
        """One for each row of the table."""
        return self.space.losses(self.point, self.loss)

    @cached_property
    def ranked(self) -> SortedLosses | RankedLosses:
        return rank_losses(self.losses, self.table.model_index, len(self.table.models))

    def tolerance(self, acceptance: Acceptance) -> float:
        if acceptance.tolerance is not None:
            return acceptance.tolerance
        return self.ranked.smallest(quantile_rank(acceptance.quantile, len(self.table)))

    def accepted(self, tolerance: float | Floats) -> Ints:
        """Counts by model along the last axis, for one tolerance or many. Ties are kept."""
        highest = self.space.highest_tie(tolerance, self.point)
        counts = [self.ranked.count_up_to(loss) for loss in np.ravel(highest)]
        return np.reshape(counts, (*np.shape(highest), -1))

    def posteriors(self, tolerance: float | Floats, priors: Mapping[str, float]) -> Floats:
        """Along the last axis, for one tolerance or many. NaN where there is no posterior."""
        shares = prior_shares(priors, self.table.models)
        return posteriors(self.accepted(tolerance), by_model(self.table).simulated, shares)

    def posteriors_under(self, acceptance: Acceptance) -> Floats:
        return self.posteriors(self.tolerance(acceptance), acceptance.priors)

    def posteriors_at(self, quantiles: Iterable[float], priors: Mapping[str, float]) -> Floats:
        tolerances = [self.tolerance(Acceptance(quantile=quantile)) for quantile in quantiles]
        return self.posteriors(np.array(tolerances), priors)

    def rows_within(self, tolerance: float) -> Ints:
        return np.flatnonzero(self.losses <= self.space.highest_tie(tolerance, self.point))

    def nearest(self, count: int) -> Ints:
        """The rows with the smallest losses, nearest first."""
        rows = self.rows_within(self.ranked.smallest(count))
        return rows[self.losses[rows].argsort(kind="stable")[:count]]

    def nearest_of(self, model: str) -> int | None:
        """The row of a model's smallest loss, unless all its runs failed."""
        rows = by_model(self.table).rows[self.table.models.index(model)]
        return int(rows[self.losses[rows].argmin()]) if rows.size else None
