"""The observed graph among the simulations, in two principal components."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pandas as pd

from eigentree.choice.choosing import ModelChoice, compare
from eigentree.choice.data import Observed
from eigentree.choice.distances.catalogue import LossLike
from eigentree.reference.by_model import subsample
from eigentree.reference.table import ReferenceTable
from eigentree.summaries.loss import highest_tie
from eigentree.support.results import Tabular
from eigentree.support.types import Seed

_MOST_PER_MODEL = 300


@dataclass(frozen=True, eq=False, repr=False)
class Projection(Tabular):
    """The result of `project`."""

    observed: tuple[float, float]
    explained: tuple[float, float]
    """The share of the simulations' variance along each component."""
    off_plane: float
    """The share of the simulations that lie nearer to the plane than the observed graph does."""
    of: str
    """What was projected, such as "spectra"."""
    _points: pd.DataFrame

    @property
    def summary(self) -> str:
        x, y = self.observed
        return (
            f"Two components hold {sum(self.explained):.0%} of the variance. "
            f"The observation lies at ({x:.3g}, {y:.3g}), and farther from their plane than "
            f"{self.off_plane:.0%} of the simulations."
        )

    def to_frame(self) -> pd.DataFrame:
        """The `model`, `x` and `y` of up to 300 simulations of each model, by table row."""
        return self._points.copy()

    def _shown(self) -> pd.DataFrame:
        return self._points.groupby("model", sort=False).agg(["mean", "std"])


def project(
    observed: Observed, table: ReferenceTable, loss: LossLike = None, *, seed: Seed = 0
) -> Projection:
    """Principal components of the simulations' spectra or, under the learned loss, summaries."""
    return projection_of(compare(observed, table, loss, seed=seed))


def projection_of(choice: ModelChoice) -> Projection:
    fitted, random = choice.compared.fitted, np.random.default_rng(choice.seed)
    table = fitted.table
    rows = np.concatenate([subsample(own, _MOST_PER_MODEL, random) for own in table.by_model.rows])
    simulated, observed = fitted.values(rows), fitted.values_at(choice.compared.point)
    points = np.vstack([simulated, observed]) - simulated.mean(axis=0)
    points = np.pad(points, ((0, 0), (0, 1)))  # So that one eigenvalue still gives two axes.
    variances, axes = np.linalg.eigh(points[:-1].T @ points[:-1])
    x, y = (points @ axes[:, :-3:-1]).T
    first, second = (variances[:-3:-1].clip(min=0) / (variances.sum() or 1)).tolist()
    columns = {"model": [table.model(row) for row in rows], "x": x[:-1], "y": y[:-1]}
    frame = pd.DataFrame(columns, pd.Index(rows, name="row"))
    away = np.sum((points @ axes[:, :-2]) ** 2, axis=1)
    off_plane = float(np.mean(highest_tie(away[:-1], observed) < away[-1]))
    return Projection(
        (float(x[-1]), float(y[-1])), (first, second), off_plane, fitted.described_by, frame
    )
