"""What the data say of one model's parameters. `inferring.py` works it out."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from eigentree.choice.estimates.scales import Scale
from eigentree.choice.estimates.trade_offs import TradeOff, about, spelled, trade_offs
from eigentree.choice.words import joined
from eigentree.files.writing import csv_text
from eigentree.reference.table import ReferenceTable
from eigentree.support.atomic import require_writable, write_bytes
from eigentree.support.errors import InputError
from eigentree.support.results import Tabular
from eigentree.support.types import Floats, Ints, PathLike

INFORMATIVE_FROM = 0.05
"""Under this R², an interval is about as wide as the prior."""
_LITTLE_BELOW = 0.25
_NARROW = 0.7
_REPORTED = ("low", "median", "high", "coverage", "r2", "width", "informative", "edge")


@dataclass(frozen=True, eq=False)
class Estimate:
    """A parameter's median and 95% interval, and how well the method did on held-out runs."""

    low: float
    median: float
    high: float
    coverage: float
    """The share of the held-out runs near the observation whose interval held their true value."""
    r2: float
    """The share of the parameter's variance, on its prior's scale, that the summaries predict."""
    width: float
    """The held-out intervals' mean width on that scale, as a share of the prior's 95% interval."""
    kept: Floats = field(repr=False)
    """A sample of the posterior, with equal weights."""
    prior: Floats = field(repr=False)
    """The value in each of the runs that were drawn from the prior."""
    scale: Scale = field(repr=False)
    """The prior's ends, `low` and `high`, and whether it is uniform in the `log`."""

    @property
    def informative(self) -> bool:
        return self.r2 >= INFORMATIVE_FROM or self.width < _NARROW

    @property
    def spelled(self) -> list[str]:
        """`low`, `median` and `high` as text."""
        return spelled(self.low, self.median, self.high)

    @property
    def span(self) -> float:
        """The share of the prior that lies within the interval."""
        return float(np.ptp(self.scale.shares(np.array([self.low, self.high]))))

    @cached_property
    def edge(self) -> Literal["low", "high"] | None:
        """The end of the prior against which the posterior is heaped, if there is one.

        That is so of a bell whose peak is within about 1.3 standard deviations of the end.
        """
        sides: dict[Literal["low", "high"], tuple[float, float]] = {
            "low": (self.scale.low, self.high),
            "high": (self.scale.high, self.low),
        }
        for side, ends in sides.items() if self.informative else ():
            end, far = self.scale.places(np.array(ends))
            posterior, prior = (
                np.mean(np.abs(self.scale.places(values) - end) <= 0.15 * abs(far - end))
                for values in (self.kept, self.prior)
            )
            if posterior >= max(0.11, 1.5 * prior):
                return side
        return None


@dataclass(frozen=True, eq=False, repr=False)
class Estimates(Tabular):
    """The result of `estimate`."""

    model: str
    parameters: Mapping[str, Estimate]
    draws: pd.DataFrame
    """Of the joint posterior: a column for each parameter, and `weight`, which sums to 1."""
    groups: tuple[str, ...]
    """The groups of summaries that were used."""
    warnings: tuple[str, ...]
    table: ReferenceTable
    """The table that was given, with the runs of any refining."""
    rows: Ints
    """For each draw, the row of `table` that it was made from."""
    refining: str = ""
    """What refining spent and gained, and why it stopped if it did so early."""

    @property
    def effective_size(self) -> float:
        """How many draws of equal weight the `draws` are worth."""
        return float(1 / np.sum(self.draws["weight"] ** 2))

    @cached_property
    def trade_offs(self) -> tuple[TradeOff, ...]:
        """The pairs of parameters that are strongly correlated, strongest first."""
        found = trade_offs(self.draws[list(self.parameters)], self.draws["weight"].to_numpy())
        return tuple(sorted(found, key=lambda pair: -abs(pair.correlation)))

    @property
    def remarks(self) -> tuple[str, ...]:
        """What the intervals do not show: trade-offs, edges of priors, and any refining."""
        edges = [
            f"The posterior of {name} presses on the {'lower' if one.edge == 'low' else 'upper'} "
            f"edge of its prior, {getattr(one.scale, one.edge):.3g}, so "
            "the prior sets that end of its interval. Widen it if values beyond are possible."
            for name, one in self.parameters.items()
            if one.edge
        ]
        return (*map(str, self.trade_offs[:3]), *edges, *filter(None, [self.refining]))

    @property
    def summary(self) -> str:
        found = {name: one for name, one in self.parameters.items() if one.informative}
        sentences = []
        if found:
            values = joined(about(name, e.low, e.median, e.high) for name, e in found.items())
            sentences.append(f"If “{self.model}” is the model, {values}.")
        if little := [n for n, e in found.items() if e.r2 < _LITTLE_BELOW and e.width >= _NARROW]:
            sentences.append(f"The data say little about {joined(little)}.")
        if nothing := [name for name in self.parameters if name not in found]:
            which = "its interval repeats" if len(nothing) == 1 else "their intervals repeat"
            sentences.append(
                f"The data say nothing about {joined(nothing, 'or')} in “{self.model}”: "
                f"{which} the prior."
            )
        return " ".join([*sentences, *self.remarks])

    def to_dict(self) -> dict[str, dict[str, Any]]:
        return {
            name: {key: getattr(one, key) for key in _REPORTED}
            for name, one in self.parameters.items()
        }

    def to_frame(self) -> pd.DataFrame:
        """One row per parameter."""
        return pd.DataFrame.from_dict(self.to_dict(), orient="index").rename_axis("parameter")

    def _shown(self) -> pd.DataFrame:
        return self.to_frame().drop(columns="edge")

    def to_csv(self, path: PathLike | None = None) -> str:
        """The text of a CSV file of the `draws`, which is also saved if there is a `path`."""
        text = csv_text(self.draws)
        if path is not None:
            require_writable(path, [".csv"])
            write_bytes(path, text.encode())
        return text

    def to_arviz(self) -> Any:
        """ArviZ's own container, with the posterior as one chain. Needs the `arviz` package.

        ArviZ knows no weights, so the draws are resampled to equal ones.
        """
        try:
            import arviz
        except ImportError:
            raise InputError('This needs ArviZ: pip install "eigentree[pymc]".') from None
        draws = {name: one.kept[None] for name, one in self.parameters.items()}
        if arviz.__version__.startswith("0."):
            return arviz.from_dict(posterior=draws)
        return arviz.from_dict({"posterior": draws})
