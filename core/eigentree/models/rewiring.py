"""Random graphs that keep an observed graph's number of edges, or every one of its degrees."""

import numpy as np

from eigentree.support.compiler import loop
from eigentree.support.edges import EdgeList
from eigentree.support.types import Bools, Ints

_TRIES_PER_EDGE = 30


def same_edges(observed: EdgeList, random: np.random.Generator) -> EdgeList:
    """Uniform over the graphs with as many nodes and edges."""
    low, high = np.triu_indices(observed.nodes, 1)
    pairs = random.choice(len(low), len(observed.source), replace=False)
    return _unweighted(observed.nodes, low[pairs], high[pairs])


def same_degrees(observed: EdgeList, random: np.random.Generator) -> EdgeList:
    """The graph after many swaps of two edges' ends, which tend to uniform over such graphs.

    A swap that would make a loop or a repeat counts as a step. Counting only those that succeed,
    as NetworkX does, would favour the graphs in which most are possible.
    """
    nodes, count = observed.nodes, len(observed.source)
    linked = np.zeros((nodes, nodes), bool)
    linked[observed.source, observed.target] = linked[observed.target, observed.source] = True
    # Few swaps succeed in a dense graph, and its complement has the same ones.
    dense = 4 * count > nodes * (nodes - 1)
    if dense:
        linked = ~linked & ~np.eye(nodes, dtype=bool)
    pairs = np.argwhere(np.triu(linked)) if dense else np.column_stack(observed[1:3])
    ends = pairs.astype(np.int64).ravel()
    if ends.size:
        _swap(linked, ends, random.integers(ends.size, size=(_TRIES_PER_EDGE * len(pairs), 2)))
    if dense:
        return _unweighted(nodes, *np.nonzero(np.triu(~linked, 1)))
    return _unweighted(nodes, ends[::2], ends[1::2])


@loop
def _swap(linked: Bools, ends: Ints, tries: Ints) -> None:
    """Edge k has the ends 2k and 2k + 1. Each try exchanges two ends."""
    for step in range(len(tries)):
        first, second = tries[step, 0], tries[step, 1]
        a, b, c, d = ends[first ^ 1], ends[first], ends[second ^ 1], ends[second]
        if a != d and c != b and not linked[a, d] and not linked[c, b]:
            linked[a, b] = linked[b, a] = linked[c, d] = linked[d, c] = False
            linked[a, d] = linked[d, a] = linked[c, b] = linked[b, c] = True
            ends[first], ends[second] = d, b


def _unweighted(nodes: int, source: Ints, target: Ints) -> EdgeList:
    missing = np.broadcast_to(np.nan, len(source))
    return EdgeList(nodes, source.astype(np.int32), target.astype(np.int32), missing)
