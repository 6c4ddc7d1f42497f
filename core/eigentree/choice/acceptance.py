"""Which simulations are accepted, and what they say about the models."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

import numpy as np

from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, unknown
from eigentree.support.types import Floats, Ints

DEFAULT_QUANTILE = 0.05


@dataclass(frozen=True, kw_only=True)
class Acceptance:
    """The tolerance, outright or as a quantile (0.05 if neither is given), and the priors."""

    tolerance: float | None = None
    quantile: float | None = None
    priors: Mapping[str, float] = field(default_factory=dict, hash=False)
    """Relative weights. A model that is not named has weight 1."""

    def __post_init__(self) -> None:
        if self.tolerance is not None and self.quantile is not None:
            raise InputError("Give a tolerance or a quantile, not both.")
        if self.tolerance is not None and not _is_size(self.tolerance):
            raise InputError(f"The tolerance must be finite and 0 or more, not {self.tolerance}.")
        if self.quantile is not None and not (_is_size(self.quantile) and 0 < self.quantile <= 1):
            raise InputError(f"The quantile must be above 0 and at most 1, not {self.quantile}.")
        require_type(self.priors, Mapping, "The priors", "Write {model: weight}.")
        for model, weight in self.priors.items():
            if not _is_size(weight):
                raise InputError(
                    f"The prior of {model!r} must be finite and 0 or more, not {weight}."
                )

    def __str__(self) -> str:
        if self.tolerance is not None:
            return f"tolerance {self.tolerance:g}"
        return f"quantile {self.quantile or DEFAULT_QUANTILE:g}"


def _is_size(value: object) -> bool:
    return isinstance(value, Real) and 0 <= float(value) < math.inf


DEFAULT_ACCEPTANCE = Acceptance()


def shares_of(acceptance: Acceptance, models: Sequence[str]) -> Floats:
    """The prior probability of each of `models` under a user's `acceptance`."""
    require_type(acceptance, Acceptance, "The acceptance", "Write Acceptance(quantile=0.05).")
    for model in acceptance.priors:
        if model not in models:
            raise unknown("model in the priors", model, models)
    weights = np.array([acceptance.priors.get(model, 1) for model in models], dtype=float)
    if not weights.any():
        raise InputError("At least one model needs a prior above 0.")
    weights /= weights.max()
    shares: Floats = weights / weights.sum()
    return shares


def quantile_rank(quantile: float | None, simulations: int) -> int:
    """ceil(qN), without being misled by 0.07 * 100 = 7.000000000000001.

    >>> quantile_rank(0.07, 100), quantile_rank(0.071, 100)
    (7, 8)
    """
    return math.ceil((quantile or DEFAULT_QUANTILE) * simulations * (1 - 1e-12))


def posteriors(accepted: Ints | Floats, simulated: Ints | int, priors: Floats) -> Floats:
    """Prior times acceptance rate, normalised along the last axis. NaN if all of that is 0."""
    weights = priors * accepted / np.maximum(simulated, 1)
    total = weights.sum(axis=-1, keepdims=True)
    shares: Floats = np.divide(weights, total, out=np.full_like(weights, np.nan), where=total > 0)
    return shares


def leaders(shares: Floats, leeway: Floats | float = 1) -> Floats:
    """Along the last axis, one unit of credit divided between the highest; none if all are NaN.

    A share ties with the highest if it would reach it when multiplied by its `leeway`.
    """
    best = shares * leeway >= shares.max(axis=-1, keepdims=True) * (1 - 1e-12)
    credit: Floats = best / np.maximum(best.sum(axis=-1, keepdims=True), 1)
    return credit


def winner(shares: Floats, models: Sequence[str]) -> str | None:
    """The one most probable model, if there is one."""
    credit = leaders(shares)
    return models[int(credit.argmax())] if credit.max() == 1 else None


def told_apart(scores: Floats, truth: Ints, leeway: Floats | float = 1) -> tuple[Floats, Floats]:
    """For each pair of columns, how often a line of either scores higher in its `truth`.

    A tie, as for `leaders`, counts as half. The standard errors come second. Both are NaN for a
    column that is no line's truth.
    """
    runs, reach = np.bincount(truth, minlength=scores.shape[1]), scores * leeway * (1 + 1e-12)
    wins = np.full((len(runs), len(runs)), np.nan)
    for column in np.flatnonzero(runs):
        own, far = scores[truth == column], reach[truth == column]
        lead = (far[:, [column]] >= own).mean(axis=0) - (far >= own[:, [column]]).mean(axis=0)
        wins[column] = (1 + lead) / 2
    spread = 1 / np.where(runs, runs, np.nan)
    return (wins + wins.T) / 2, np.sqrt(spread + spread[:, None]) / 4
