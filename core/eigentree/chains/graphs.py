"""Any connected NetworkX graph, checked and numbered for the compiled loops."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping
from functools import cached_property
from itertools import chain
from numbers import Real
from typing import Any, cast

import networkx as nx
import numpy as np

from eigentree.chains.arguments import require_graph
from eigentree.chains.arrays import Adjacency, Indices
from eigentree.support import limits
from eigentree.support.compiler import compiled
from eigentree.support.edges import EdgeList
from eigentree.support.errors import InputError, unknown, warn
from eigentree.support.types import Floats, Graph, Ints

_HEAVIEST = 1e100
"""So that no sum of weights, however it is scaled, overflows."""


class RootedGraph:
    """A connected graph with its nodes numbered and a root chosen. Chains can share one.

    Without a root, the first node is taken.
    """

    def __init__(self, graph: Graph, root: Hashable | None = None) -> None:
        self.graph, self._given = _simple(graph), graph
        self.nodes: list[Hashable] = list(graph)
        self.number = {node: index for index, node in enumerate(self.nodes)}
        if root is not None and root not in graph:
            raise unknown("root", root, self.nodes[:10_000])
        self.root = 0 if root is None else self.number[root]
        self.adjacency = self._adjacency()
        self.distance: Ints = _distances(self.adjacency, self.root)
        """Each node's distance from the root in the graph, which is its least possible depth."""
        if (apart := np.flatnonzero(self.distance < 0)).size:
            raise InputError(
                "The graph is disconnected, so it has no spanning tree: no path joins "
                f"{self.nodes[self.root]!r} to {self.nodes[apart[0]]!r}."
            )

    @property
    def is_tree(self) -> bool:
        return len(self.adjacency.ends) == len(self.nodes) - 1

    @property
    def is_complete(self) -> bool:
        return 2 * len(self.adjacency.ends) == len(self.nodes) * (len(self.nodes) - 1)

    @cached_property
    def degrees(self) -> Ints:
        return np.diff(self.adjacency.start).astype(np.int64)

    @cached_property
    def edge_weights(self) -> Floats:
        """Each edge's weight, by its number. One that is missing or not finite is refused."""
        if doubt := self._given.graph.get("doubtful_zeros"):
            raise InputError(doubt)
        number = self.number
        given = [
            (number[u], number[v], checked_weight(u, v, data))
            for u, v, data in self._given.edges(data=True)
            if u != v
        ]
        first, second, values = np.array(given, float).reshape(-1, 3).T
        edges = self.edge_numbers(first.astype(np.int64), second.astype(np.int64))
        weights = np.empty(len(self.adjacency.ends))
        weights[edges] = values
        if (differing := np.flatnonzero(weights[edges] != values)).size:
            u, v = (self.nodes[end] for end in given[differing[0]][:2])
            raise InputError(f"The edge {u!r} – {v!r} is given twice, with different weights.")
        return weights

    def edge_numbers(self, first: Ints, second: Ints) -> Ints:
        """The numbers of the edges that join these nodes, pair by pair."""
        size, (low, high) = len(self.nodes), self.adjacency.ends.T.astype(np.int64)
        wanted = np.minimum(first, second).astype(np.int64) * size + np.maximum(first, second)
        return np.searchsorted(low * size + high, wanted)

    def tree(self, parent: Indices) -> Graph:
        """The tree in which each node has the given parent."""
        return tree_of(self.graph, parent)

    def signed_parents(self, parent: Indices) -> Ints:
        """A copy as users get it, with -1 for the root."""
        signed = parent.astype(np.int32)
        signed[self.root] = -1
        return signed

    def parents(self, tree: Graph) -> Indices:
        """The inverse of `tree`."""
        require_graph(tree, "The tree")
        spans = set(tree) == set(self.nodes) and all(self.graph.has_edge(*e) for e in tree.edges())
        if not spans or not nx.is_tree(tree):
            raise InputError("The start is not a spanning tree of the graph.")
        parent = np.full(len(self.nodes), len(self.nodes), np.uint32)
        for above, node in nx.bfs_edges(nx.Graph(tree), self.nodes[self.root]):
            parent[self.number[node]] = self.number[above]
        return parent

    def weights(self, nodes: Ints, parents: Ints) -> Floats:
        """The weight of the edge from each node to its parent, NaN where it has none."""
        if not any("weight" in data for *_, data in self.graph.edges(data=True)):
            return np.broadcast_to(np.nan, parents.shape)
        edges, weights = EdgeList.from_graph(self.graph), np.empty(len(self.adjacency.ends))
        weights[self.edge_numbers(edges.source, edges.target)] = edges.weight
        return weights[self.edge_numbers(nodes, parents)]

    def _adjacency(self) -> Adjacency:
        around = [neighbours for _, neighbours in self.graph.adjacency()]
        degrees = np.fromiter(map(len, around), np.int64, len(around))
        limits.require_at_most(int(degrees.sum()) // 2, limits.CHAIN_EDGES, "edges for a chain")
        start = np.concatenate([[0], np.cumsum(degrees)]).astype(np.uint32)
        numbers = map(self.number.__getitem__, chain.from_iterable(around))
        return _number_edges(start, np.fromiter(numbers, np.uint32, start[-1]))


def checked_weight(u: Hashable, v: Hashable, data: Mapping[str, Any]) -> float:
    if (weight := data.get("weight")) is None:
        raise InputError(f"The edge {u!r} – {v!r} has no weight, and every edge needs one.")
    # The plain types come first, as the test for `Real` is slow.
    size: Any = abs(weight) if isinstance(weight, float | int | Real) else math.nan
    if not (size if isinstance(size, int) else float(size)) <= _HEAVIEST:
        raise InputError(
            f"The edge {u!r} – {v!r} has the weight {weight!r}. A weight must be a finite number, "
            f"at most {_HEAVIEST:g} in size."
        )
    return float(weight)


def tree_of(graph: Graph, parent: Indices) -> Graph:
    """The spanning tree with these parents. Nodes and edges keep copies of their attributes."""
    nodes, root = list(graph), None
    linked: list[dict[Hashable, dict[str, Any]]] = [{} for _ in nodes]
    for (node, around), own, above in zip(graph.adjacency(), linked, parent.tolist(), strict=True):
        if above == len(nodes):
            root = node
        else:
            own[nodes[above]] = linked[above][node] = around[nodes[above]].copy()
    # `add_edges_from` alone would take ten times as long as it takes to draw a uniform tree.
    tree: Any = nx.Graph(root=root)
    tree._node = {node: data.copy() for node, data in graph.nodes(data=True)}
    tree._adj = dict(zip(nodes, linked, strict=True))
    return cast(Graph, tree)


def _simple(graph: Graph) -> Graph:
    require_graph(graph)
    if not len(graph):
        raise InputError("The graph has no nodes.")
    limits.require_at_most(len(graph), limits.CHAIN_NODES, "nodes for a chain")
    if not (graph.is_directed() or graph.is_multigraph() or nx.number_of_selfloops(graph)):
        return graph
    simple: Graph = nx.Graph(graph)
    simple.remove_edges_from(list(nx.selfloop_edges(simple)))
    if graph.is_directed() or simple.number_of_edges() < graph.number_of_edges():
        warn(
            "The graph had directions, self-loops or repeated edges. "
            "It was treated as simple and undirected."
        )
    return simple


@compiled
def _number_edges(start: Indices, unsorted: Indices) -> Adjacency:
    """Also sorts each node's neighbours, so that the order of the edges never affects a chain."""
    neighbour, edge = np.empty_like(unsorted), np.empty_like(unsorted)
    free = start.copy()
    for node in range(len(start) - 1):
        for other in unsorted[start[node] : start[node + 1]]:
            neighbour[free[other]] = node
            free[other] += 1
    ends = np.empty((len(neighbour) // 2, 2), np.uint32)
    free, count = start.copy(), 0
    for node in range(len(start) - 1):
        for arc in range(free[node], start[node + 1]):
            other = neighbour[arc]
            edge[arc] = edge[free[other]] = count
            ends[count, 0], ends[count, 1] = node, other
            free[other] += 1
            count += 1
    return Adjacency(start, neighbour, edge, ends)


@compiled
def _distances(graph: Adjacency, root: int) -> Ints:
    distance = np.full(len(graph.start) - 1, -1)
    distance[root] = 0
    queue = [root]
    for node in queue:
        for other in graph.neighbour[graph.start[node] : graph.start[node + 1]]:
            if distance[other] < 0:
                distance[other] = distance[node] + 1
                queue.append(other)
    return distance
