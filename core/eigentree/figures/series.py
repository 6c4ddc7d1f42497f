"""What a plot that follows a slider and its twin in print both draw."""

from dataclasses import dataclass

import numpy as np

from eigentree.choice.choosing import ModelChoice
from eigentree.choice.curves import loss_distributions
from eigentree.summaries.loss import Comparison, from_smallest
from eigentree.support.types import Floats, Ints

_RIDGE_HEIGHT = 0.88
_BESIDE = 0.2
FADED = 0.25


@dataclass(frozen=True)
class Ridges:
    """The outline of each model's histogram of losses. The base of row i is at y = -i - 1."""

    x: list[Floats]
    y: list[Floats]
    accepted_x: list[Floats]
    """With `y`, the outline of the part up to the tolerance."""
    cut: float
    limits: tuple[float, float]


def loss_ridges(choice: ModelChoice) -> Ridges:
    found = loss_distributions(choice)
    rows = range(len(choice.models))
    whole = [found.outline(row, accepted=False) for row in rows]
    return Ridges(
        x=[x for x, _ in whole],
        y=[(_raised(y) - row - 1).round(3) for row, (_, y) in enumerate(whole)],
        accepted_x=[found.outline(row, accepted=True)[0] for row in rows],
        cut=found.cut,
        limits=(float(found.edges[0]), float(found.edges[-1])),
    )


def _raised(shares: Floats) -> Floats:
    """Each to its own peak, because the learned loss heaps a distant model's runs in one bar."""
    heights: Floats = _RIDGE_HEIGHT * shares / (shares.max() or 1)
    return heights


@dataclass(frozen=True)
class Bars:
    """One bar per rank, those beyond the trim cut faded."""

    x: Floats
    rank: Ints
    value: Floats
    alpha: Floats


def spectrum_bars(comparison: Comparison) -> tuple[Bars, Bars, Bars]:
    """The two spectra side by side, and each rank's percentage of the loss."""

    def bars(values: Floats, shift: float) -> Bars:
        rank = np.arange(1, len(values) + 1)
        return Bars(
            rank.astype(float) + shift, rank, values, np.where(rank <= comparison.k, 1, FADED)
        )

    order = -1 if from_smallest(comparison.settings) else 1
    parts = comparison.to_frame()["loss"].to_numpy()
    return (
        bars(comparison.first[::order], -_BESIDE),
        bars(comparison.second[::order], _BESIDE),
        bars(100 * parts / comparison.loss if comparison.loss else 0 * parts, 0.0),
    )
