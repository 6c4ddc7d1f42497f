"""What a summary is, and the arithmetic that several of them share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from eigentree.summaries.graphs import Graphs
from eigentree.summaries.observation import Data
from eigentree.support.types import Floats, Ints

Group = Literal["graph", "counts", "map", "dates"]
_Seen = TypeVar("_Seen", Data, Graphs)


@dataclass(frozen=True)
class Summary(Generic[_Seen]):
    """Some numbers about an observation that no order or name of its rows or nodes can change."""

    name: str
    group: Group
    compute: Callable[[_Seen], ArrayLike]
    """One value for each of `parts`, whatever the size. NaN where the summary does not apply.

    In the group `graph` it takes many `Graphs`, and gives a line for each.
    """
    parts: tuple[str, ...] = ("",)
    version: int = 1
    """Raise it when `compute` or `parts` change, and tables compute their values afresh."""


QUANTILES = ("least", "10%", "25%", "median", "75%", "90%", "greatest")
_LEVELS = np.array([0, 0.1, 0.25, 0.5, 0.75, 0.9, 1])

_FLOOR = 1e-4


def quantiles(values: Floats | Ints) -> Floats:
    """Those named in `QUANTILES`. The same as `np.quantile`, whose overhead is ten times this."""
    if not len(values):
        return np.full(len(_LEVELS), np.nan)
    found: Floats = np.interp(_LEVELS * (len(values) - 1), np.arange(len(values)), np.sort(values))
    return found


def line_quantiles(lines: Floats, levels: Floats = _LEVELS) -> Floats:
    """`quantiles` of each line, without its NaNs. `np.nanquantile` would loop over the lines."""
    if not lines.size:
        return np.full((len(lines), len(levels)), np.nan)
    ordered, line = np.sort(lines), np.arange(len(lines))[:, None]
    ranks = levels * (np.sum(~np.isnan(lines), axis=1, keepdims=True) - 1)
    below = ranks.astype(int)
    low, high = ordered[line, below], ordered[line, np.ceil(ranks).astype(int)]
    found: Floats = (high - low) * (ranks - below) + low
    return found


def logs(values: Floats, unit: float | Floats = 1) -> Floats:
    """Identical assemblages are common in small samples, so 0 counts as `unit` / 10,000."""
    found: Floats = np.log(np.maximum(values, _FLOOR * (unit + (unit == 0))))
    return found


def leading(values: Floats, count: int) -> Floats:
    """The `count` largest values, filled up with zeros."""
    return np.sort(np.concatenate([values, np.zeros(count)]))[: -count - 1 : -1]


def numbered(count: int) -> tuple[str, ...]:
    return tuple(str(number + 1) for number in range(count))
