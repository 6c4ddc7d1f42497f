"""The choices that define a loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, Literal, get_args

from eigentree.summaries.kinds import SPECTRA, Spectrum, SpectrumKind
from eigentree.support.errors import InputError, unknown
from eigentree.support.types import Graph

End = Literal["largest", "smallest"]

SPECTRUM_NAMES: dict[Spectrum, str] = {name: kind.title for name, kind in SPECTRA.items()}


@dataclass(frozen=True, kw_only=True)
class Loss:
    """Which loss is wanted: a spectral one, unless it is `learned` or a `function`.

    `docs/methods.md` gives the definitions.
    """

    trim: float = 0.9
    """Compare as many eigenvalues as it takes to reach this share of their sum."""
    end: End = "largest"
    """Which end of the spectra to compare. Madsen's published code compares the smallest."""
    weighted: bool = False
    """Use the edge attribute `weight`."""
    spectrum: Spectrum = "laplacian"
    """The heat trace is always compared whole, so `trim` and `end` do not apply to it."""
    learned: bool = False
    """Compare summaries, after a projection fitted to tell the table's models apart.

    The other settings then do not apply.
    """
    summaries: Sequence[Callable[..., Any]] = ()
    """Your own functions from a graph, or its `counts`, to numbers. They join the learned loss."""
    function: Callable[[Graph, Graph], float] | None = None
    """Your own loss between two graphs, in place of all the above."""

    def __post_init__(self) -> None:
        own = self.summaries if isinstance(self.summaries, Sequence) else [self.summaries]
        object.__setattr__(self, "summaries", tuple(own))
        if not all(map(callable, own)):
            raise InputError("Each of the summaries must be a function from a graph to numbers.")
        if self.function is not None and not callable(self.function):
            raise InputError("The loss's function must take two graphs and return a number.")
        if self.function is not None and self.learned:
            raise InputError("A loss is either learned or your own function, not both.")
        if own and not self.learned:
            raise InputError("Your own summaries join the learned loss. Add learned=True.")
        if not (isinstance(self.trim, Real) and 0 < self.trim <= 1):
            raise InputError(f"The trim must be above 0 and at most 1, not {self.trim}.")
        if self.end not in get_args(End):
            raise unknown("end", self.end, get_args(End))
        if self.spectrum not in tuple(SPECTRA):
            raise unknown("spectrum", self.spectrum, SPECTRA)

    @property
    def spectral(self) -> str:
        """The spectral settings in words."""
        kind = kind_of(self)
        cut = "" if kind.whole else f", {self.end} eigenvalues, trim {self.trim:g}"
        return "weighted " * self.weighted + kind.title + cut


DEFAULT_LOSS = Loss()


def kind_of(loss: Loss) -> SpectrumKind:
    return SPECTRA[loss.spectrum]
