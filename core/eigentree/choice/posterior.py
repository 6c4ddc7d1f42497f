"""What the accepted runs say of the models, and how far new simulations could move it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigentree.choice.acceptance import posteriors
from eigentree.support.types import Floats, Ints

_DRAWS = 8_000
_TAILS = (0.025, 0.975)


@dataclass(frozen=True)
class BayesFactor:
    """With a 95% interval. If a model had nothing accepted, only one bound is known."""

    value: float | None
    low: float | None
    high: float | None

    def __str__(self) -> str:
        if self.value is not None:
            return f"{_figure(self.value)} ({_figure(self.low)} to {_figure(self.high)})"
        if self.low is not None:
            return f"at least {_figure(self.low)}"
        return "unknown" if self.high is None else f"at most {_figure(self.high)}"


def _figure(value: float | None) -> str:
    return f"{value:,.0f}" if value and value >= 9.95 else f"{value:#.2g}"


@dataclass(frozen=True, eq=False)
class Posterior:
    """Arrays run over the models. Intervals hold 95% of the Monte Carlo error."""

    accepted: Ints
    simulated: Ints
    priors: Floats

    @cached_property
    def shares(self) -> Floats:
        """NaN if there is no posterior."""
        return posteriors(self.accepted, self.simulated, self.priors)

    @cached_property
    def _rates(self) -> Floats:
        """Draws of each model's true acceptance rate, given its counts and the Jeffreys prior."""
        random = np.random.default_rng(0)  # So that the same counts always print the same interval.
        refused = self.simulated - self.accepted
        return random.beta(self.accepted + 0.5, refused + 0.5, (_DRAWS, len(refused)))

    @cached_property
    def _plausible(self) -> Floats:
        return posteriors(self._rates, 1, self.priors)

    def of(self, models: Sequence[int]) -> tuple[float, float, float]:
        """The posterior of these models together, and its interval."""
        value = min(float(self.shares[[*models]].sum()), 1.0)
        low, high = np.quantile(self._plausible[:, [*models]].sum(axis=1), _TAILS).tolist()
        return value, min(low, value), max(high, value)

    def bayes_factor(self, first: int, second: int) -> BayesFactor:
        low, high = np.quantile(self._rates[:, first] / self._rates[:, second], _TAILS).tolist()
        above, below = (self.accepted / self.simulated)[[first, second]].tolist()
        if above and below:
            return BayesFactor(above / below, min(low, above / below), max(high, above / below))
        return BayesFactor(None, low if above else None, high if below else None)
