"""The counts of spanning trees that can be calculated outright. Logarithms are to base 10."""

import math

import numpy as np

from eigentree.chains.graphs import RootedGraph
from eigentree.support.errors import InputError

_BAND_ENTRIES = 64_000_000
"""Of the Laplacian's factor: any graph of 8,000 nodes, or a grid of 400 by 400."""


def require_band(width: int, rows: int) -> None:
    if width * rows > _BAND_ENTRIES:
        raise InputError(
            f"The graph is too big to count its trees: that needs {width * rows:,} numbers "
            f"in memory, and the limit is {_BAND_ENTRIES:,}. Any graph of 8,000 nodes fits."
        )


def log_all_trees(rooted: RootedGraph) -> float:
    """Kirchhoff's theorem: the determinant of the Laplacian without one row and column.

    A banded factor never overflows, and its size is known before any memory is taken.
    """
    from scipy.linalg import cholesky_banded
    from scipy.sparse import csr_array, tril
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    if rooted.is_tree:
        return 0.0
    graph, nodes = rooted.adjacency, len(rooted.nodes)
    parts = np.ones(len(graph.neighbour), np.int8), graph.neighbour, graph.start
    # Any node may be left out, and a hub would widen the band most.
    kept = np.delete(np.arange(nodes), rooted.degrees.argmax())
    linked = csr_array(parts, shape=(nodes, nodes))[kept][:, kept]
    order = reverse_cuthill_mckee(linked, symmetric_mode=True)
    lower = tril(linked[order][:, order], format="coo")
    width = int((lower.row - lower.col).max(initial=0)) + 1
    require_band(width, len(kept))
    band = np.zeros((width, len(kept)), order="F")
    band[0], band[lower.row - lower.col, lower.col] = rooted.degrees[kept[order]], -1
    factor = cholesky_banded(band, overwrite_ab=True, lower=True, check_finite=False)
    return float(2 * np.log10(factor[0]).sum())


def log_shortest_trees(rooted: RootedGraph) -> float:
    """The trees of shortest paths from the root, which lie within any bound that can be met."""
    ends = rooted.adjacency.ends
    first, second = rooted.distance[ends].T
    farther = np.where(first > second, *ends.T)[first != second]
    return float(np.log10(np.unique(farther, return_counts=True)[1]).sum())


def complete_trees(nodes: int, depth: int) -> int:
    """Of the complete graph, within `depth` of a given root.

    The other nodes form a forest of trees that are one level shallower. The tree that holds the
    first of m nodes has k of them: its other nodes in C(m - 1, k - 1) ways, and its top in k.

    >>> complete_trees(5, 2), complete_trees(5, 4)
    (41, 125)
    """
    ways = [[k * math.comb(m - 1, k - 1) for k in range(1, m + 1)] for m in range(nodes)]
    forests = [1] + [0] * (nodes - 1)
    for _ in range(depth):
        shallower, forests = forests, [1]
        for row in ways[1:]:
            choices = zip(row, shallower, reversed(forests), strict=False)
            forests.append(sum(way * below * rest for way, below, rest in choices))
    return forests[-1]
