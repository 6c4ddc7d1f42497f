"""The kinds of spectrum that a loss can compare. Everything that differs between them is here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from eigentree.summaries.matrices import Stack
from eigentree.support.types import Floats

Spectrum = Literal["laplacian", "normalised", "adjacency", "heat"]

_HEAT_TIMES = np.geomspace(0.01, 100, 32)
"""NetLSD's range. The trace is smooth, so 32 times do the work of its 250 in less memory."""


@dataclass(frozen=True)
class SpectrumKind:
    title: str
    description: str
    """What is compared, as it would stand in a methods paragraph."""
    compute: Callable[[Stack], Floats]
    """A line of falling values for each graph."""
    length: int | None = None
    """The number of values, unless there is one per node."""
    axis: str = "Eigenvalue"
    has_unit: bool = False
    """Whether the values grow with the weights."""
    size_note: str = "The loss grows with a difference in size, whatever the model."

    @property
    def whole(self) -> bool:
        """Whether it is always compared whole, so that the trim and the end do not apply."""
        return self.length is not None


def _adjacency(stack: Stack) -> Floats:
    return stack.eigenvalues(np.zeros((stack.graphs, stack.nodes)), stack.weight)


def _laplacian(stack: Stack) -> Floats:
    # A Laplacian has no negative eigenvalue, except through rounding.
    return np.maximum(stack.eigenvalues(stack.degrees(), -stack.weight), 0)


def _normalised(stack: Stack) -> Floats:
    degree = stack.degrees()
    scale = np.divide(1, np.sqrt(degree), out=np.zeros_like(degree), where=degree > 0)
    entries = -stack.weight * scale[stack.graph, stack.source] * scale[stack.graph, stack.target]
    return np.maximum(stack.eigenvalues(np.sign(degree), entries), 0)


def _heat_trace(eigenvalues: Floats) -> Floats:
    return np.column_stack([np.exp(-time * eigenvalues).mean(axis=1) for time in _HEAT_TIMES])


SPECTRA: dict[Spectrum, SpectrumKind] = {
    "laplacian": SpectrumKind(
        "Laplacian", "eigenvalues of the Laplacian", _laplacian, has_unit=True
    ),
    "normalised": SpectrumKind(
        "normalised Laplacian", "eigenvalues of the normalised Laplacian", _normalised
    ),
    "adjacency": SpectrumKind(
        "adjacency", "eigenvalues of the adjacency matrix", _adjacency, has_unit=True
    ),
    "heat": SpectrumKind(
        "heat trace",
        f"heat traces of the normalised Laplacian, per node, at {len(_HEAT_TIMES)} times from "
        f"{_HEAT_TIMES[0]:g} to {_HEAT_TIMES[-1]:g}, evenly spaced in the logarithm",
        lambda stack: _heat_trace(_normalised(stack)),
        length=len(_HEAT_TIMES),
        axis="Heat trace",
        size_note="The heat trace reduces the effect of size, but does not remove it.",
    ),
}
