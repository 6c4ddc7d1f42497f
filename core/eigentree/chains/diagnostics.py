"""Whether draws can be trusted: split R-hat, effective sample size, and a plain verdict."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from eigentree.aliases import Floats
from eigentree.results import Tabular

if TYPE_CHECKING:
    import pandas as pd

Status = Literal["mixed", "not mixed", "frozen", "too short", "one tree"]

_R_HAT = 1.05
_EFFECTIVE = 100
_LEAST_DRAWS = 20


@dataclass(frozen=True, repr=False)
class Diagnostics(Tabular):
    """Both figures are NaN for a quantity that never changed, which is evidence of nothing."""

    status: Status
    verdict: str
    r_hat: Mapping[str, float]
    effective_size: Mapping[str, float]

    @property
    def summary(self) -> str:
        return self.verdict

    def to_frame(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame({"r_hat": self.r_hat, "effective_size": self.effective_size})


def effective_size(values: ArrayLike) -> float:
    """The bulk effective sample size of one chain's draws, or of one row of draws per chain."""
    from arviz_stats.base import array_stats

    rows = _rows(values)
    return float(array_stats.ess(rows)) if _varies(rows) else math.nan


def split_r_hat(values: ArrayLike) -> float:
    """The rank-normalised R-hat between the halves of every chain, so one chain is enough."""
    from arviz_stats.base import array_stats

    rows = _rows(values)
    if not _varies(rows):
        return math.nan
    half = rows.shape[1] // 2
    halves = np.concatenate([rows[:, :half], rows[:, -half:]])
    if not np.ptp(halves, axis=1).any():
        return math.inf if np.ptp(halves) else math.nan
    from scipy.stats import norm, rankdata

    scores = norm.ppf((rankdata(halves) - 3 / 8) / (halves.size + 1 / 4)).reshape(halves.shape)
    return float(array_stats.rhat(scores, method="identity"))


def diagnose(
    energy: ArrayLike,
    max_depth: ArrayLike,
    mean_depth: ArrayLike,
    *,
    accepted: ArrayLike | None = None,
    others: Mapping[str, ArrayLike] | None = None,
    one_tree: bool = False,
) -> Diagnostics:
    """Judge one `Trace`, as `diagnose(*trace)`, or arrays with one row per chain.

    `accepted` is each chain's number of moves. Without it, a chain in which nothing that was
    measured ever changed is taken for frozen. `one_tree` says that there is nowhere to move to.
    """
    given = {"energy": energy, "max_depth": max_depth, "mean_depth": mean_depth, **(others or {})}
    traces = {name: _rows(values) for name, values in given.items()}
    r_hat = {name: split_r_hat(rows) for name, rows in traces.items()}
    sizes = {name: effective_size(rows) for name, rows in traces.items()}
    still = np.all([(rows == rows[:, :1]).all(axis=1) for rows in traces.values()], axis=0)
    if accepted is not None:
        still = np.atleast_1d(accepted) == 0
    draws = traces["energy"].shape[1]

    def verdict(status: Status, text: str) -> Diagnostics:
        return Diagnostics(status, text, r_hat, sizes)

    if one_tree:
        return verdict("one tree", "Only one tree is possible, so every draw is that tree.")
    if draws < _LEAST_DRAWS:
        return verdict("too short", f"Too few draws to judge mixing: take at least {_EFFECTIVE}.")
    if still.any():
        which = "the chain" if len(still) == 1 else f"{still.sum()} of {len(still)} chains"
        return verdict("frozen", f"Frozen: {which} never moved. Lower beta, or try another kernel.")
    moving = [name for name in traces if not math.isnan(r_hat[name])]
    if not moving:
        return verdict(
            "too short", "The tree moved, but nothing measured changed, so mixing cannot be judged."
        )
    worst, scarcest = max(moving, key=r_hat.__getitem__), min(moving, key=sizes.__getitem__)
    figures = (
        f"R-hat is {r_hat[worst]:.2f} for {worst.replace('_', ' ')}, and {len(still) * draws:,} "
        f"draws are worth {sizes[scarcest]:,.0f} independent ones for {scarcest.replace('_', ' ')}"
    )
    if r_hat[worst] > _R_HAT or sizes[scarcest] < min(_EFFECTIVE, len(still) * draws / 4):
        return verdict("not mixed", f"Not mixed: {figures}. Raise burn and thin.")
    return verdict("mixed", f"Mixed, as far as these checks can tell: at worst, {figures}.")


def _rows(values: ArrayLike) -> Floats:
    return np.atleast_2d(np.asarray(values, dtype=float))


def _varies(rows: Floats) -> bool:
    return rows.shape[1] >= 4 and bool(np.ptp(rows))
