"""The spectral loss between two graphs. `packed.py` has its compiled form, for whole tables."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from eigentree.summaries.bounds import fewest_edits, is_tree, path_and_star
from eigentree.summaries.settings import DEFAULT_LOSS, Loss, kind_of
from eigentree.summaries.spectrum import spectrum_of
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, warn
from eigentree.support.types import Floats, Graph

if TYPE_CHECKING:
    import pandas as pd

_TRIM_SLACK = 1e-9
_ROUNDING = 1e-10
"""Far above the eigenvalue solver's relative error, and far below any real difference."""


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """Two spectra, largest value first, and the loss over the `k` values that were compared."""

    loss: float
    k: int
    first: Floats
    second: Floats
    settings: Loss

    @property
    def scaled(self) -> float | None:
        """The loss as a share of that between the path and the star, which is the largest known.

        None but for trees of equal size, by the largest eigenvalues of the unweighted Laplacian.
        """
        trees = self._plain and is_tree(self.first) and is_tree(self.second)
        if not trees or self.settings.end != "largest" or len(self.first) < 4:
            return None
        return self.loss / compare_spectra(*path_and_star(len(self.first)), self.settings).loss

    @property
    def edits(self) -> int | None:
        """It takes at least this many edges added or removed to make one graph into the other.

        None but for graphs of equal size, by the unweighted Laplacian.
        """
        return fewest_edits(self.first, self.second) if self._plain else None

    @property
    def _plain(self) -> bool:
        unweighted = self.settings.spectrum == "laplacian" and not self.settings.weighted
        return unweighted and len(self.first) == len(self.second)

    def to_frame(self) -> pd.DataFrame:
        """The compared pairs, ranked from the compared end, with each one's part of the loss."""
        import pandas as pd

        first, second = (compared(s, self.k, self.settings) for s in (self.first, self.second))
        columns = {"first": first, "second": second, "loss": (first - second) ** 2}
        return pd.DataFrame(columns, index=pd.RangeIndex(1, self.k + 1, name="rank"))

    def __float__(self) -> float:
        return self.loss

    def __repr__(self) -> str:
        return f"Loss {self.loss:.7g} over k = {self.k} values ({self.settings.spectral})"


def spectral_loss(first: Graph, second: Graph, loss: Loss = DEFAULT_LOSS) -> Comparison:
    """The sum of squared differences between the trimmed spectra of two graphs.

    >>> import networkx as nx
    >>> spectral_loss(nx.path_graph(10), nx.star_graph(9))
    Loss 52.53537 over k = 6 values (Laplacian, largest eigenvalues, trim 0.9)
    """
    require_type(loss, Loss, "The loss")
    if loss.learned:
        raise InputError(
            "The learned loss is fitted to a reference table, so two graphs alone have none. "
            "Use it to choose between models."
        )
    if loss.function:
        raise InputError("Your own loss has no spectra to compare. Call it on the two graphs.")
    comparison = compare_spectra(spectrum_of(first, loss), spectrum_of(second, loss), loss)
    if len(first) != len(second) and not kind_of(loss).whole:
        warn(
            f"The graphs differ in size ({len(first)} nodes against {len(second)}), "
            "which by itself raises the loss."
        )
    return comparison


def compare_spectra(first: Floats, second: Floats, loss: Loss) -> Comparison:
    k = min(trimmed_count(first, loss), trimmed_count(second, loss))
    total = float(np.sum((compared(first, k, loss) - compared(second, k, loss)) ** 2))
    return Comparison(total if total > highest_tie(0, first) else 0.0, k, first, second, loss)


def trimmed_count(spectrum: Floats, loss: Loss) -> int:
    """How many of the largest eigenvalues it takes to reach the trim."""
    # Magnitudes, because adjacency eigenvalues sum to zero. Laplacian ones are never negative.
    reached = np.abs(spectrum).cumsum()
    if not reached[-1]:
        return len(spectrum)
    return min(int(reached.searchsorted(share_to_reach(loss) * reached[-1])) + 1, len(spectrum))


def share_to_reach(loss: Loss) -> float:
    """The trim less a slack for rounding, or infinity if all values are to be compared."""
    return np.inf if loss.trim == 1 or kind_of(loss).whole else loss.trim * (1 - _TRIM_SLACK)


def from_smallest(loss: Loss) -> bool:
    return loss.end == "smallest" and not kind_of(loss).whole


def compared(spectrum: Floats, k: int, loss: Loss) -> Floats:
    """The `k` values at the compared end, outermost first."""
    return (spectrum[::-1] if from_smallest(loss) else spectrum)[:k]


def highest_tie(loss: float | Floats, spectrum: Floats) -> Floats:
    """The highest loss to `spectrum` that equals `loss` but for rounding.

    The allowance scales with the spectrum, so that the unit of the weights plays no part.
    """
    distance = np.sqrt(loss)
    highest: Floats = (distance + _ROUNDING * (distance + np.sqrt(spectrum @ spectrum))) ** 2
    return highest
