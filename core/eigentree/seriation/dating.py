"""How an order stands to the dates that are known."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.seriation.ranks import mean_ranks
from eigentree.support.errors import listed
from eigentree.support.types import Bools, Floats, Ints

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Dating:
    """An order's agreement with dates that had no part in it, but for its direction."""

    dates: pd.DataFrame
    """The `first`, `last` and `label` of the dated assemblages, in the order."""
    correlation: float
    """Spearman's, of the ranks with the middles of the dates."""
    pairs_in_order: float
    """Of the pairs whose dates do not overlap, the share that the order has the right way round.

    A tie counts as half.
    """
    out_of_place: tuple[Any, ...]
    """Without these, no two assemblages contradict their dates by more than their intervals."""
    by_rows: bool
    """Whether the dates only number the table's rows, as for one site that has no others."""

    @property
    def summary(self) -> str:
        figures = f"rank correlation {self.correlation:.2f}"
        if not np.isnan(self.pairs_in_order):
            pairs = "pairs" if self.by_rows else "pairs with distinct dates"
            figures += f", and {self.pairs_in_order:.0%} of {pairs} in order"
        labels, entry = self.dates["label"], "“{}”" if self.by_rows else "“{}” ({})"
        named = listed(entry.format(name, labels.loc[name]) for name in self.out_of_place)
        return f"Against {basis(self.by_rows)} of {len(self.dates):,} assemblages: {figures}. " + (
            f"Out of place: {named}." if named else "None is clearly out of place."
        )


def basis(by_rows: bool) -> str:
    """What an order is compared with, in words."""
    return "the table's own order" if by_rows else "the dates"


def numbers_rows(dates: pd.DataFrame) -> bool:
    """Whether `dates`, which are in the table's order, go up or down by one from row to row."""
    steps = np.unique(np.diff(dates[["first", "last"]].to_numpy(float), axis=0)).tolist()
    return steps in ([1], [-1]) and dates["first"].equals(dates["last"])


def correlation(scores: Floats, middles: Floats) -> float:
    """Spearman's, over the rows with a date. It is 0 if either side is the same in all."""
    dated = ~np.isnan(middles)
    a, b = (mean_ranks(values[dated]) - dated.sum() / 2 for values in (scores, middles))
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1))


def against_dates(dates: pd.DataFrame, rank: Ints, low: Ints, high: Ints, by_rows: bool) -> Dating:
    """The first four have a line for each assemblage, in the order."""
    dated = dates["first"].notna().to_numpy()
    dates, rank, low, high = dates[dated], rank[dated], low[dated], high[dated]
    first, last = dates[["first", "last"]].to_numpy(float).T
    # Periods that only touch, such as 500-600 and 600-700, follow each other.
    before = (last[:, None] <= first) & (first[:, None] < last)
    right = (1 + np.sign(rank - rank[:, None])[before]) / 2
    clashes = before & (low[:, None] > high)
    return Dating(
        dates,
        correlation(rank.astype(float), (first + last) / 2),
        float(right.mean()) if right.size else np.nan,
        tuple(dates.index[_culprits(clashes | clashes.T)]),
        by_rows,
    )


def _culprits(clashes: Bools) -> Bools:
    """The row with most clashes goes first, so that one misfit does not blame all that it passes.

    Rows with equally many go together, since nothing says which of them is wrong.
    """
    left, gone = clashes.sum(axis=1), np.zeros(len(clashes), bool)
    while left.max() > 0:
        worst = left == left.max()
        gone |= worst
        left = np.where(gone, 0, left - clashes[worst].sum(axis=0))
    return gone
