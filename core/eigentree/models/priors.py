"""Priors on a model's settings: their draws, their density, and how a table records them."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np

from eigentree.support.errors import InputError
from eigentree.support.types import Floats

_TAIL = 1e-9
"""Cut from each end of a SciPy distribution, so that its draws have limits that can be checked."""
_LOG_SCALED = ("loguniform", "reciprocal", "lognorm")


@dataclass(frozen=True)
class Prior:
    """Uniform from `low` to `high`, or with `log` uniform in the logarithm.

    A `whole` prior gives whole numbers, both ends included.
    """

    low: float
    high: float
    log: bool = False
    """The scale on which the setting is best estimated and drawn in a plot."""
    whole: bool = False

    def draw(self, rng: np.random.Generator) -> float:
        """One value."""
        if self.log:
            value = math.exp(rng.uniform(math.log(self.low), math.log(self.high + self.whole)))
            return self._within(math.floor(value) if self.whole else value)
        if self.whole:
            return int(rng.integers(int(self.low), int(self.high) + 1))
        return rng.uniform(self.low, self.high)

    def density(self, values: Floats) -> Floats:
        """At each of `values`. For a whole prior, the probability of the nearest whole number."""
        values = np.round(values) if self.whole else np.asarray(values, float)
        inside = (self.low <= values) & (values <= self.high)
        return np.where(inside, self._density(values.clip(self.low, self.high)), 0.0)

    def _density(self, values: Floats) -> Floats:
        top = self.high + self.whole
        if self.log:
            return (np.log1p(1 / values) if self.whole else 1 / values) / math.log(top / self.low)
        return np.full(values.shape, 1 / (top - self.low))

    def record(self) -> Any:
        """As a study file and a table's metadata give it. Only whole ends mark a whole prior."""
        pair = [end if self.whole else float(end) for end in (self.low, self.high)]
        return {"log": pair} if self.log else pair

    def _within(self, value: float) -> float:
        inside = min(max(value, self.low), self.high)
        return round(inside) if self.whole else float(inside)

    def __str__(self) -> str:
        return f"{'log-' * self.log}uniform from {spelled(self.low)} to {spelled(self.high)}"


@dataclass(frozen=True)
class Distribution(Prior):
    """A frozen SciPy distribution. One that is read back from a table only describes itself."""

    name: str = ""
    deciles: tuple[float, ...] = ()
    """They tell apart two distributions of one name, such as two histograms."""
    frozen: Any = field(default=None, compare=False, repr=False)

    @classmethod
    def of(cls, key: str, frozen: Any) -> Distribution:
        """Wrap what a call like `scipy.stats.beta(2, 5)` gives."""
        words = [*map(str, frozen.args), *(f"{k}={v}" for k, v in frozen.kwds.items())]
        name = f"{frozen.dist.name}({', '.join(words)})"
        shares = [_TAIL, *np.arange(1, 10) / 10, 1 - _TAIL]
        single = not any(np.ndim(value) for value in (*frozen.args, *frozen.kwds.values()))
        if not single or not np.isfinite(quantiles := frozen.ppf(shares)).all():
            raise InputError(f"The prior on {key}, {name}, is no distribution of one number.")
        # Rounding keeps the record the same wherever the last digits differ.
        low, *deciles, high = (float(f"{value:.8g}") for value in quantiles)
        log = frozen.dist.name in _LOG_SCALED and low > 0
        return cls(low, high, log, hasattr(frozen.dist, "pmf"), name, tuple(deciles), frozen)

    def draw(self, rng: np.random.Generator) -> float:
        return self._within(float(self.frozen.rvs(random_state=rng)))

    def _density(self, values: Floats) -> Floats:
        if self.frozen is None:
            raise InputError(f"A table does not hold the density of {self.name}. Give its study.")
        if self.whole:
            return np.asarray(self.frozen.cdf(values + 0.5) - self.frozen.cdf(values - 0.5))
        return np.asarray(self.frozen.pdf(values))

    def record(self) -> Any:
        return {
            "distribution": self.name,
            "scale": "log" if self.log else "linear",
            "whole": self.whole,
            "range": [self.low, self.high],
            "deciles": list(self.deciles),
        }

    def __str__(self) -> str:
        return self.name


Value: TypeAlias = float | Prior
"""A fixed number, or a prior."""


def ends(value: Value) -> tuple[float, float]:
    """The least and the greatest that `value` can be."""
    return (value.low, value.high) if isinstance(value, Prior) else (value, value)


def recorded(values: Mapping[str, Any]) -> dict[str, Any]:
    """Settings in the form that JSON gives back."""
    return {k: v.record() if isinstance(v, Prior) else v for k, v in values.items()}


def recorded_prior(record: object) -> Prior | None:
    """The prior that `Prior.record` wrote, or None for anything else."""
    match record:
        case [int() | float() as low, int() | float() as high]:
            return Prior(low, high, whole=isinstance(low, int) and isinstance(high, int))
        case {"log": pair} if (prior := recorded_prior(pair)) and prior.low > 0:
            return Prior(prior.low, prior.high, log=True, whole=prior.whole)
        case {"distribution": str(name), "scale": scale, "whole": bool(whole), "range": pair} if (
            prior := recorded_prior(pair)
        ):
            return Distribution(prior.low, prior.high, scale == "log", whole, name)
    return None


def spelled(number: float) -> str:
    """A setting as prose gives it, such as 3,000 or 1e-05."""
    return f"{number:,}" if isinstance(number, int) else f"{number:g}"
