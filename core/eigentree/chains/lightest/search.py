"""The lightest tree as users meet it: a weighted graph in, a tree and its clusters out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import networkx as nx
import numpy as np
from scipy import sparse

from eigentree.chains.arguments import require_graph
from eigentree.chains.energies import DepthBound
from eigentree.chains.feasibility import why_impossible
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.lightest.bound import dual_ascent
from eigentree.chains.lightest.levels import Arcs, hang, make_arcs
from eigentree.chains.lightest.methods import METHODS, best_levels
from eigentree.support import limits
from eigentree.support.arguments import generator, whole
from eigentree.support.errors import InputError, unknown
from eigentree.support.progress import Progress, silent, stage
from eigentree.support.results import Tabular
from eigentree.support.types import Floats, Graph, Ints, Seed

if TYPE_CHECKING:
    import pandas as pd

_MOST_NODES = 10_000
_MOST_LAYERED = 1_000_000
"""Nodes times the depth."""


@dataclass(frozen=True, eq=False, repr=False)
class LightestTree(Tabular):
    """The result of `lightest_tree`."""

    tree: Graph
    weight: float
    lower_bound: float
    """No tree within the depth weighs less. If it equals `weight`, `tree` is proved lightest."""
    method: str
    """Which search found the tree, or "minimum spanning tree" if that is within the depth."""
    clusters: tuple[tuple[Any, ...], ...]
    """The root's branches, largest first. Each begins with its node next to the root."""

    @property
    def summary(self) -> str:
        proof = f"none within the depth weighs less than {self.lower_bound:.7g}"
        if self.lower_bound == self.weight:
            proof = "that is proved to be the least"
        count = len(self.clusters)
        return (
            f"The lightest tree found ({self.method}) weighs {self.weight:.7g}, and {proof}. "
            f"Its root has {count:,} branch{'es' * (count != 1)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """One row per node but the root: its cluster from 1, its depth, parent and edge weight."""
        import pandas as pd

        root = self.tree.graph["root"]
        depth = nx.shortest_path_length(self.tree, root)
        parent = dict(nx.bfs_predecessors(self.tree, root))
        rows = [
            (node, number, depth[node], parent[node], self.tree[node][parent[node]]["weight"])
            for number, cluster in enumerate(self.clusters, 1)
            for node in cluster
        ]
        columns = ["node", "cluster", "depth", "parent", "weight"]
        return pd.DataFrame(rows, columns=columns).set_index("node")


def lightest_tree(
    graph: Graph,
    depth: int,
    *,
    root: Any = None,
    method: str | None = None,
    seed: Seed = 0,
    progress: Progress = silent,
) -> LightestTree:
    """Search for the spanning tree of least total `weight` with no node deeper than `depth`.

    `method` is "max-sum" or "anneal". By default both run, and the better tree is kept. Neither is
    sure to find the best, so the result carries a proved lower bound.

    >>> graph = nx.Graph()
    >>> graph.add_weighted_edges_from([("a", "b", 1), ("b", "c", 1), ("c", "d", 1), ("b", "d", 3)])
    >>> lightest_tree(graph, 3, root="a").weight, lightest_tree(graph, 2, root="a").weight
    (3.0, 5.0)
    """
    if method is not None and method not in METHODS:
        raise unknown("method", method, METHODS)
    depth, random = whole(depth, "The depth"), generator(seed)
    require_graph(graph)
    limits.require_at_most(len(graph), _MOST_NODES, "nodes to search for the lightest tree")
    rooted = RootedGraph(graph, root)
    if reason := why_impossible(rooted, DepthBound(depth)):
        raise InputError(reason)
    parent, deepest = _minimum_tree(rooted)
    least = _weights(rooted, parent)
    if deepest <= depth:
        return _result(rooted, parent, "minimum spanning tree", math.inf)
    limits.require_at_most(len(parent) * depth, _MOST_LAYERED, "nodes times the depth")

    # Every tree has as many edges, so a shift and a change of unit leave the best one as it is.
    shift = least.min()
    costs = rooted.edge_weights - shift
    unit = (least - shift).mean() or costs[costs > 0].min(initial=costs.max()) or 1
    arcs = _arcs(rooted, costs / unit, depth)
    ascent = dual_ascent(arcs, stage(progress, 0, 2))
    methods = [method] if method else METHODS
    level, finder = best_levels(arcs, ascent, methods, random, stage(progress, 1, 2))
    bound = max(ascent.cost * unit + shift * len(least), math.fsum(least))
    return _result(rooted, hang(arcs, level)[0], finder, float(bound))


def _arcs(rooted: RootedGraph, costs: Floats, depth: int) -> Arcs:
    adjacency = rooted.adjacency
    owner = np.repeat(np.arange(len(rooted.nodes)), np.diff(adjacency.start))
    distance = rooted.distance.astype(np.int64)
    return make_arcs(
        owner, adjacency.neighbour.astype(np.int64), costs[adjacency.edge], distance, depth
    )


def _minimum_tree(rooted: RootedGraph) -> tuple[Ints, int]:
    """The parents in a minimum spanning tree, negative for the root, and its depth."""
    # SciPy takes a weight of 0 for a missing edge, so it is given the weights' ranks.
    ranks = np.unique(rooted.edge_weights, return_inverse=True)[1] + 1
    size = len(rooted.nodes)
    matrix = sparse.csr_array(
        (ranks, tuple(rooted.adjacency.ends.T.astype(np.int32))), (size, size)
    )
    depths, parent = sparse.csgraph.dijkstra(
        sparse.csgraph.minimum_spanning_tree(matrix),
        directed=False,
        indices=[rooted.root],
        unweighted=True,
        return_predecessors=True,
    )
    return parent[0], int(depths.max())


def _weights(rooted: RootedGraph, parent: Ints) -> Floats:
    children = np.flatnonzero(parent >= 0)
    return rooted.edge_weights[rooted.edge_numbers(children, parent[children])]


def _result(rooted: RootedGraph, parent: Ints, method: str, bound: float) -> LightestTree:
    weights = _weights(rooted, parent)
    weight = math.fsum(weights)
    tree = rooted.tree(np.where(parent < 0, len(parent), parent).astype(np.uint32))
    root = tree.graph["root"]
    branches = nx.restricted_view(tree, [root], [])
    clusters = (tuple(nx.shortest_path_length(branches, head)) for head in tree[root])
    proved = bound >= weight - 1e-12 * np.abs(weights).sum()
    largest_first = tuple(sorted(clusters, key=len, reverse=True))
    return LightestTree(tree, weight, weight if proved else bound, method, largest_first)
