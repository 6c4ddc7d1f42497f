"""A small neural network on summaries. It learns the models' probabilities, or their parameters."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from eigentree.choice.learning.scale import Scale
from eigentree.support.types import Floats

PENALTY = 3.0
"""On half the sum of the squared weights, beside a misfit that is summed over the runs."""
SPARSITY = 10.0
"""On the length of the weights that read each summary, so that one that says nothing drops out."""
_SMOOTHING = 0.01
STEPS = 100
_FARTHEST = 5
"""Standard deviations. A summary that lies farther out is taken to lie here."""

_Misfit = Callable[[Any], tuple[float, Any]]
"""From the outputs, with a column for each run, to their misfit and its slope in each."""


@dataclass(frozen=True, eq=False)
class Network:
    """A linear map with a layer of rectified units beside it. L-BFGS fits it from a fixed start."""

    _scale: Scale
    _weights: list[Any]

    @classmethod
    def fitted(cls, values: Floats, outputs: int, misfit: _Misfit, hidden: int) -> Network:
        from scipy.optimize import minimize

        scale = Scale.of(values)
        inputs = _inputs(scale, values).astype(np.float32)
        shapes = (outputs, len(inputs)), (hidden, len(inputs)), (outputs, hidden)
        ends = np.cumsum([rows * columns for rows, columns in shapes])
        # Every step works in these, which is quicker than taking fresh memory.
        sums, passed_back = np.empty((2, hidden, len(values)), np.float32)

        def unpack(flat: Any) -> list[Any]:
            parts = flat[: ends[0]], flat[ends[0] : ends[1]], flat[ends[1] :]
            return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]

        def cost(flat: Floats) -> tuple[float, Floats]:
            weights = unpack(flat.astype(np.float32))
            units, found = _forward(weights, inputs, sums)
            total, errors = misfit(found)
            np.dot(weights[2].T, errors, out=passed_back)
            np.multiply(passed_back, units > 0, out=passed_back)
            slopes = errors @ inputs.T, passed_back @ inputs.T, errors @ units.T
            slope = np.concatenate(slopes, None) + PENALTY * flat
            reading = flat[: ends[1]].reshape(-1, len(inputs))
            lengths = np.sqrt((reading**2).sum(axis=0) + _SMOOTHING**2)
            slope[: ends[1]] += SPARSITY * (reading / lengths).ravel()
            return total + float(PENALTY * flat @ flat / 2 + SPARSITY * lengths.sum()), slope

        start = np.random.default_rng(0).normal(0, len(inputs) ** -0.5, ends[-1])
        start[: ends[0]] = start[ends[1] :] = 0
        best = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS})
        return cls(scale, unpack(best.x))

    def __call__(self, values: Floats) -> Floats:
        """A column for each line of `values`. In double precision, so that equal lines tie."""
        outputs: Floats = _forward(self._weights, _inputs(self._scale, values))[1]
        return outputs


def _inputs(scale: Scale, values: Floats) -> Floats:
    """A column for each run, which ends in a constant for the intercepts."""
    scores = scale(values).clip(-_FARTHEST, _FARTHEST).T
    return np.ascontiguousarray(np.vstack([scores, np.full(len(values), _FARTHEST)]))


def _forward(weights: list[Any], inputs: Any, memory: Any = None) -> tuple[Any, Any]:
    """The hidden units, and the outputs."""
    direct, first, second = weights
    units = np.matmul(first, inputs, out=memory)
    np.maximum(units, np.zeros(units.shape[1], units.dtype), out=units)  # A bare 0 is slower.
    return units, direct @ inputs + second @ units
