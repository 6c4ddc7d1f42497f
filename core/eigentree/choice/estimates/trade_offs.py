"""Pairs of parameters that the data know better together than apart."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from eigentree.choice.estimates.posterior import interval
from eigentree.support.types import Floats

_NOTABLE = 0.5
_ONLY_BELOW = 0.6
"""The spread of a combination, over that of its better known part."""
_SIGNS = {"product": "×", "ratio": "/", "sum": "+", "difference": "−"}


@dataclass(frozen=True)
class TradeOff:
    first: str
    second: str
    correlation: float
    """Of their ranks in the posterior."""
    known: str | None = None
    """"product", "ratio", "sum" or "difference", if that is far better known than either."""
    interval: tuple[float, ...] = ()
    """Its 2.5% point, median and 97.5% point."""

    def __str__(self) -> str:
        if self.known is None:
            other = "less" if self.correlation < 0 else "more"
            return (
                f"More {self.first} goes with {other} {self.second} "
                f"(correlation {self.correlation:.2f}), so read their intervals together."
            )
        formula = f"{self.first} {_SIGNS[self.known]} {self.second}"
        return (
            f"Of {self.first} and {self.second}, only the {self.known} is well known: "
            f"{about(formula, *self.interval)}."
        )


def spelled(low: float, median: float, high: float) -> list[str]:
    """With digits enough to tell the ends apart.

    >>> spelled(1190, 1204.4, 1221), spelled(0.500012, 0.500021, 0.500033)
    (['1,190', '1,204', '1,221'], ['0.500012', '0.500021', '0.500033'])
    """
    digits = int(np.clip(2 + np.log10(abs(median) / (high - low or np.inf) + 1e-9), 3, 9))
    return [
        f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e9 else f"{value:.{digits}g}"
        for value in (low, median, high)
    ]


def about(name: str, *points: float) -> str:
    low, median, high = spelled(*points)
    return f"{name} is about {median} (95% interval {low} to {high})"


def trade_offs(draws: pd.DataFrame, weights: Floats) -> Iterator[TradeOff]:
    """`draws` has a column for each parameter."""
    for first, second in combinations(
        [name for name in draws.columns if draws[name].nunique() > 1], 2
    ):
        (one, both), (_, other) = np.cov(draws[[first, second]].rank().T, aweights=weights)
        correlation = float(both / np.sqrt(one * other))
        if abs(correlation) < _NOTABLE:
            continue
        a, b = draws[first].to_numpy(), draws[second].to_numpy()
        sign = -np.sign(correlation)
        options = [
            (_sharpness(a, sign * b, weights), "sum" if sign > 0 else "difference", a + sign * b)
        ]
        if min(a.min(), b.min()) > 0:
            # Over a short range a product is nearly a sum, and is the likelier in a model.
            share = 0.85 * _sharpness(np.log(a), sign * np.log(b), weights)
            options.append((share, "product" if sign > 0 else "ratio", a * b**sign))
        share, known, values = min(options, key=lambda option: option[0])
        found = (known, tuple(interval(values, weights).tolist())) if share < _ONLY_BELOW else ()
        yield TradeOff(first, second, correlation, *found)


def _sharpness(a: Floats, b: Floats, weights: Floats) -> float:
    both, *each = np.sqrt(np.cov([a + b, a, b], aweights=weights).diagonal())
    return float(both / min(each))
