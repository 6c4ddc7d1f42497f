"""Does the answer depend on the sliders?"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from eigentree.choice.acceptance import Acceptance, winner
from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.data import Observed
from eigentree.choice.distances.catalogue import LossLike, distance_of
from eigentree.reference.table import ReferenceTable
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress, silent
from eigentree.support.results import Tabular
from eigentree.support.types import Floats

TRIMS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 1.0)
QUANTILES = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5)


@dataclass(frozen=True, eq=False, repr=False)
class Sensitivity(Tabular):
    """The result of `sensitivity`."""

    models: tuple[str, ...]
    trims: tuple[float, ...]
    quantiles: tuple[float, ...]
    posteriors: Floats
    """Trims by quantiles by models."""

    @property
    def summary(self) -> str:
        frame = self.to_frame()
        wins = frame["winner"].value_counts()
        listed = ", ".join(f"{name} in {count}" for name, count in wins.items())
        ties = f"; no single winner in {rest}" if (rest := len(frame) - wins.sum()) else ""
        return f"Winners over {len(frame)} settings: {listed or 'none'}{ties}."

    def to_frame(self) -> pd.DataFrame:
        """One row per setting, with its `winner` (missing for a tie) and highest `posterior`."""
        rows = [
            (trim, quantile, winner(shares, self.models), shares.max())
            for trim, row in zip(self.trims, self.posteriors, strict=True)
            for quantile, shares in zip(self.quantiles, row, strict=True)
        ]
        return pd.DataFrame(rows, columns=["trim", "quantile", "winner", "posterior"])

    def _shown(self) -> pd.DataFrame:
        return self.to_frame().pivot(index="trim", columns="quantile", values="winner").fillna("-")


def sensitivity(
    observed: Observed,
    table: ReferenceTable,
    loss: LossLike = None,
    *,
    priors: Mapping[str, float] | None = None,
    trims: Sequence[float] = TRIMS,
    quantiles: Sequence[float] = QUANTILES,
    progress: Progress = silent,
) -> Sensitivity:
    """The posteriors at every pair of a trim and a tolerance quantile.

    The learned loss and a user's own have no trim, so they get a single row of quantiles.
    """
    if not (len(trims) and len(quantiles)):
        raise InputError("A sensitivity map needs at least one trim and one quantile.")
    choice = compare(observed, table, loss, Acceptance(priors=priors or {}), progress=progress)
    return sensitivity_of(choice, progress, trims, quantiles)


def sensitivity_of(
    choice: ModelChoice,
    progress: Progress,
    trims: Sequence[float] = TRIMS,
    quantiles: Sequence[float] = QUANTILES,
) -> Sensitivity:
    loss, rows = choice.distance.loss, []
    trims = trims if choice.distance.trimmed else (loss.trim,)
    for done, trim in enumerate(trims):
        progress(done, len(trims))
        compared = choice.compared.under(distance_of(replace(loss, trim=trim)))
        rows.append(compared.posteriors(choice.acceptance, quantiles))
    return Sensitivity(tuple(choice.models), tuple(trims), tuple(quantiles), np.array(rows))
