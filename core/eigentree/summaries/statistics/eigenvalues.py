"""The Laplacian spectra, read at fixed shares of their ranks so that any two sizes compare."""

import numpy as np

from eigentree.summaries.graphs import Graphs
from eigentree.summaries.kinds import SPECTRA
from eigentree.summaries.summary import Summary, line_quantiles, logs
from eigentree.support.types import Floats

_LEVELS = np.linspace(0, 1, 19)
"""For a graph of 20 nodes, these are the eigenvalues themselves."""

_PARTS = ("least", *(f"{level:.0%}" for level in _LEVELS[1:-1]), "greatest")


def _eigenvalues(graphs: Graphs, weighted: bool) -> Floats:
    """All but the smallest, which is always 0."""
    return SPECTRA["laplacian"].compute(graphs.stack if weighted else graphs.unweighted)[:, :-1]


def _unweighted(graphs: Graphs) -> Floats:
    # Without the rounding, an eigenvalue that is 1 in every run would seem to vary.
    return line_quantiles(_eigenvalues(graphs, False), _LEVELS).round(9)


def _weighted(graphs: Graphs) -> Floats:
    if not graphs.weighted:
        return np.full((len(graphs), len(_LEVELS)), np.nan)
    return line_quantiles(logs(_eigenvalues(graphs, True), graphs.heaviest), _LEVELS)


LAPLACIAN = Summary("Laplacian spectrum", "graph", _unweighted, _PARTS)
WEIGHTED_LAPLACIAN = Summary("log weighted spectrum", "graph", _weighted, _PARTS)
