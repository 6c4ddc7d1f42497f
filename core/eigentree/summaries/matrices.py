"""The eigenvalues of symmetric matrices that have a graph's pattern, for many graphs at once."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.types import Bools, Floats, Ints

_SPARSE_FROM = 60
"""Nodes. For a smaller tree, LAPACK on the full matrix is as fast."""

CELLS_AT_ONCE = 2_000_000
"""Matrix entries in a portion, which bounds the memory and the wait for a cancel."""


def portions(nodes: Ints) -> list[slice]:
    """Stretches of graphs whose matrices can be held at once."""
    portion = np.cumsum(nodes.astype(np.int64) ** 2) // CELLS_AT_ONCE
    starts = np.flatnonzero(np.diff(portion, prepend=-1)).tolist()
    return [slice(*ends) for ends in pairwise([*starts, len(nodes)])]


class Stack(NamedTuple):
    """Graphs of one size, with their edges end to end. `graph` tells whose each one is."""

    graphs: int
    nodes: int
    graph: Ints
    source: Ints
    target: Ints
    weight: Floats

    @classmethod
    def of(cls, edges: EdgeList, weighted: bool) -> Stack:
        """That of a single graph."""
        size = len(edges.source)
        weight = edges.weight if weighted else np.ones(size)
        return cls(1, edges.nodes, np.zeros(size, int), edges.source, edges.target, weight)

    @classmethod
    def among(cls, edges: FlatEdges, chosen: Bools, nodes: int) -> Stack:
        """That of the `chosen` rows, which all have this many nodes."""
        own = chosen[edges.row]
        graph, count = (chosen.cumsum() - 1)[edges.row[own]], int(chosen.sum())
        return cls(count, nodes, graph, edges.source[own], edges.target[own], edges.weight[own])

    def degrees(self) -> Floats:
        """A line for each graph, with the weight that meets at each node."""
        first, size = self.graph * self.nodes, self.graphs * self.nodes
        at_source = np.bincount(first + self.source, self.weight, size)
        total = at_source + np.bincount(first + self.target, self.weight, size)
        return total.reshape(self.graphs, self.nodes).astype(float, copy=False)

    def eigenvalues(self, diagonal: Floats, entries: Floats) -> Floats:
        """A falling line for each line of `diagonal`. `entries` has a value for each edge."""
        if self.nodes < _SPARSE_FROM:
            return _dense(diagonal, self.graph, self.source, self.target, entries)
        values, solved = np.empty_like(diagonal), np.zeros(self.graphs, bool)
        starts = self.graph.searchsorted(np.arange(self.graphs + 1))
        if (np.diff(starts) < self.nodes).any():
            from eigentree.summaries.tree_eigenvalues import solve_forests  # Loads the compiler.

            ends = np.array([self.source, self.target], dtype=np.int64)
            solve_forests(diagonal, starts, ends, np.array(entries), values, solved)
        if not solved.all():
            own, place = ~solved[self.graph], (~solved).cumsum() - 1
            edges = place[self.graph[own]], self.source[own], self.target[own], entries[own]
            values[~solved] = _dense(diagonal[~solved], *edges)
        return values


def _dense(diagonal: Floats, graph: Ints, source: Ints, target: Ints, entries: Floats) -> Floats:
    graphs, nodes = diagonal.shape
    matrices = np.zeros((graphs, nodes, nodes))
    matrices[graph, source, target] = matrices[graph, target, source] = entries
    matrices.reshape(graphs, -1)[:, :: nodes + 1] = diagonal
    return np.ascontiguousarray(np.linalg.eigvalsh(matrices)[:, ::-1], dtype=float)
