"""What a plot that follows a slider and its twin in print both draw."""

from dataclasses import dataclass

import numpy as np

from eigentree.choice.choosing import ModelChoice
from eigentree.summaries.loss import Comparison, from_smallest
from eigentree.support.types import Floats, Ints

_BINS, _RIDGE_HEIGHT = 64, 0.88
_TAIL = 1_000
"""The farthest one in this many losses lies off the axis, so that it cannot squash the rest."""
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
    """The tolerance, moved onto the axis if it lies outside."""
    limits: tuple[float, float]


def loss_ridges(choice: ModelChoice) -> Ridges:
    """On common bins of equal width in log(loss). The first also holds the losses of 0."""
    compared = choice.compared
    ranked = compared.ranked
    zeros = int(ranked.searchsorted(0, "right"))
    low = compared.smallest(zeros + 1) or 1
    high = compared.smallest(len(ranked) - (len(ranked) - zeros) // _TAIL) or 1
    edges = np.geomspace(max(low, high * 1e-7) / (1.6 if zeros else 1.1), high * 1.1, _BINS + 1)
    below = compared.accepted(edges)
    below[0] = 0
    runs = np.diff(below, axis=0).T
    # Each to its own peak, because the learned loss heaps a distant model's runs in one bar.
    heights = _RIDGE_HEIGHT * runs / runs.max(axis=1, keepdims=True).clip(min=1)
    y = [(np.pad(np.repeat(own, 2), 1) - row - 1).round(3) for row, own in enumerate(heights)]
    x, cut = np.repeat(edges, 2), float(np.clip(choice.tolerance, edges[min(zeros, 1)], edges[-1]))
    limits = float(edges[0]), float(edges[-1])
    return Ridges([x] * len(y), y, [np.minimum(x, cut)] * len(y), cut, limits)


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
