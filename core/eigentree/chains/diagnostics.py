"""Whether draws can be trusted: split R-hat, effective sample size, and a plain verdict."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from eigentree.support.errors import InputError
from eigentree.support.results import Tabular
from eigentree.support.types import Floats

if TYPE_CHECKING:
    import pandas as pd

Status = Literal["mixed", "not mixed", "frozen", "too short", "one tree", "annealing"]

_R_HAT = 1.05
_EFFECTIVE = 100
_DRAWS_PER_CHAIN = 20
_DRAWS_PER_TRIP = 8
"""A ladder's draws count for at most this many to each tree that came from its hottest rung."""


@dataclass(frozen=True, repr=False)
class Diagnostics(Tabular):
    """Both figures are NaN for a quantity that never changed, which is evidence of nothing."""

    status: Status
    verdict: str
    r_hat: Mapping[str, float]
    effective_size: Mapping[str, float]
    worst_r_hat: float
    worth: float
    """The least effective size or, if that is less, what a ladder's trips vouch for."""
    figures: str

    def of_fewer(self, kept: int) -> Diagnostics:
        """For `kept` draws, evenly spread among those that were judged."""
        sizes = {name: min(size, kept) for name, size in self.effective_size.items()}
        return replace(self, effective_size=sizes, worth=min(self.worth, kept))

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
    """The rank-normalised split R-hat. The two halves of a lone chain count as two chains."""
    from arviz_stats.base import array_stats

    rows = _rows(values)
    if len(rows) == 1:
        rows = rows[:, rows.shape[1] % 2 :].reshape(2, rows.shape[1] // 2)
    if not _varies(rows):
        return math.nan
    # Chains that are each stuck on a value of their own have no spread within, and give inf.
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(array_stats.rhat(rows))


def judge(measured: Mapping[str, ArrayLike], trips: int | None = None) -> Diagnostics:
    """Judge named quantities, each with one row of draws per chain. Ladders give their `trips`."""
    traces = {name: _rows(values) for name, values in measured.items()}
    r_hat = {name: split_r_hat(rows) for name, rows in traces.items()}
    sizes = {name: effective_size(rows) for name, rows in traces.items()}
    moving = [name for name in r_hat if not math.isnan(r_hat[name] + sizes[name])]
    stacked = np.stack(list(traces.values()))
    _, chains, draws = stacked.shape
    worst, worth, figures = math.inf, 0.0, "nothing measured had changed"
    if moving:
        apart, scarce = max(moving, key=r_hat.__getitem__), min(moving, key=sizes.__getitem__)
        worst, worth = r_hat[apart], sizes[scarce]
        figures = (
            f"R-hat is {f'{worst:.3f}' if worst < 100 else 'over 100'} at worst "
            f"({apart.replace('_', ' ')}), and the {chains * draws:,} trees looked at are worth "
            f"{worth:,.0f} independent ones ({scarce.replace('_', ' ')})"
        )
    same = trips is not None and bool((stacked == stacked[:, :1, :1]).all())
    if same:
        worst, worth = 1.0, chains * draws
    if trips is not None:
        worth = min(worth, _DRAWS_PER_TRIP * trips)
        figures += f", with {trips:,} trips from the hottest rung to the coldest"

    # A ladder's coldest tree may rightly stand still. Its trips tell whether it had to.
    still = int((stacked == stacked[..., :1]).all(axis=(0, 2)).sum()) if trips is None else 0
    advice = "Leave out burn and thin, and the sampler finds its own."
    status: Status
    if still and draws >= _DRAWS_PER_CHAIN:
        which = "the chain" if chains == 1 else f"{still} of the {chains} chains"
        status, worth = "frozen", 0
        verdict = f"Frozen: nothing measured in {which} changed over {draws:,} draws. {advice}"
    elif draws < _DRAWS_PER_CHAIN or chains * draws < _EFFECTIVE or not (moving or same):
        status, verdict = "too short", f"Too few draws to judge mixing: take at least {_EFFECTIVE}."
    elif worst > _R_HAT or worth < min(_EFFECTIVE, chains * draws / 4):
        status, verdict = "not mixed", f"Not mixed: {figures}. {advice}"
    elif same:
        status = "one tree"
        verdict = f"One tree has nearly all the probability: {trips:,} trips found no rival to it."
    else:
        status, verdict = "mixed", f"Mixed, as far as these checks can tell: {figures}."
    return Diagnostics(status, verdict, r_hat, sizes, worst, worth, figures)


def _rows(values: ArrayLike) -> Floats:
    try:
        return np.atleast_2d(np.asarray(values, dtype=float))
    except (TypeError, ValueError):
        raise InputError("The draws must be numbers, in one row for each chain.") from None


def _varies(rows: Floats) -> bool:
    return rows.shape[1] >= 4 and bool(np.ptp(rows))
