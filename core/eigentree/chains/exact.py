"""Every spanning tree of a small graph, and so the exact answers that a chain should approach."""

from __future__ import annotations

import math
from collections.abc import Hashable, Mapping

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from eigentree.chains.arguments import require_graph, valid_beta
from eigentree.chains.arrays import Adjacency, Tree
from eigentree.chains.energies.terms import BoundTerm, Energy, evaluate
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.rules import boltzmann
from eigentree.chains.target import Target, as_one, compiled_target, energy_of
from eigentree.chains.tree import grow, rooted_tree
from eigentree.support.compiler import compiled
from eigentree.support.errors import InputError
from eigentree.support.types import Floats, Graph, Ints

_NODES = 64
_TREES = 600_000

Forest = NDArray[np.uint8]
"""One tree per row, as each node's parent."""


def can_enumerate(graph: Graph) -> bool:
    """Whether the graph is small enough for `exact_counts`. The answer comes at once."""
    return few_trees(graph) <= _TREES


def few_trees(graph: Graph) -> float:
    """The number of spanning trees, by Kirchhoff's theorem, or inf if the graph is not small."""
    require_graph(graph)
    if len(graph) > _NODES:
        return math.inf
    simple: Graph = nx.Graph(graph.edges())
    simple.add_nodes_from(graph)
    linked = nx.to_numpy_array(simple)
    laplacian = np.diag(linked.sum(axis=1)) - linked
    return round(float(np.linalg.det(laplacian[1:, 1:])))


def exact_counts(graph: Graph, energy: Energy, *, root: Hashable | None = None) -> dict[float, int]:
    """How many spanning trees have each energy, in order of energy. It is inf past a hard bound.

    >>> from eigentree.chains import DepthBound
    >>> exact_counts(nx.complete_graph(5), DepthBound(2))
    {0: 41, 1: 48, 2: 36}
    """
    rooted = RootedGraph(graph, root)
    values, counts = np.unique(energies(rooted, all_trees(rooted), energy), return_counts=True)
    return dict(zip(values.tolist(), counts.tolist(), strict=True))


def exact_distribution(counts: Mapping[float, int], beta: float) -> dict[float, float]:
    """The probability of each energy at `beta`. At inf, the least energy has all of it."""
    if not isinstance(counts, Mapping) or not min(counts, default=math.inf) < math.inf:
        raise InputError("The counts must map at least one finite energy to its number of trees.")
    beta, least = valid_beta(beta), float(min(counts))
    weights = {e: count * boltzmann(float(e), least, beta) for e, count in counts.items()}
    total = sum(weights.values())
    return {energy: weight / total for energy, weight in weights.items()}


def all_trees(rooted: RootedGraph) -> Forest:
    if not can_enumerate(rooted.graph):
        raise InputError(
            f"The graph is too big to list its trees. The limit is {_TREES:,} trees and "
            f"{_NODES} nodes."
        )
    farthest_first = np.argsort(-rooted.distance, kind="stable")[:-1]
    return _list_trees(rooted.adjacency, farthest_first, int(few_trees(rooted.graph)))


def energies(rooted: RootedGraph, trees: Forest, energy: Energy) -> Ints | Floats:
    """The energy of each tree."""
    target = compiled_target(rooted, energy)
    if target is None:
        built = (rooted.tree(row.astype(np.uint32)) for row in trees)
        return np.array([as_one(*evaluate(energy, tree)) for tree in built])
    tree = rooted_tree(rooted.adjacency, trees[0].astype(np.uint32), rooted.root)
    values = _energies(rooted.adjacency, tree, target, trees)
    return values.astype(np.int64) if isinstance(energy, BoundTerm) else values


def least_degree(trees: Forest) -> int:
    """The least, over the trees, of the highest degree in each."""
    nodes = trees.shape[1]
    highest = np.zeros(len(trees), np.uint8)
    for node in range(nodes):
        degree = (trees == node).sum(axis=1, dtype=np.uint8) + (trees[:, node] != nodes)
        highest = np.maximum(highest, degree)
    return int(highest.min())


@compiled
def _list_trees(graph: Adjacency, order: Ints, count: int) -> Forest:
    """Give the nodes their parents in turn, in every way that closes no cycle.

    Farther nodes go first, so each has a neighbour still free, and no choice is a dead end.
    """
    nodes = len(order) + 1
    trees = np.full((count, nodes), nodes, np.uint8)
    parent = np.full(nodes, nodes, np.uint8)
    tried = np.zeros(nodes, np.int64)
    level = found = 0
    while level >= 0:
        if level == len(order):
            for node in range(nodes):  # Assigning the row at once takes seconds to compile.
                trees[found, node] = parent[node]
            found += 1
            level -= 1
            continue
        node = order[level]
        parent[node] = nodes
        arc = graph.start[node] + tried[level]
        if arc == graph.start[node + 1]:
            tried[level] = 0
            level -= 1
            continue
        tried[level] += 1
        top = graph.neighbour[arc]
        while parent[top] != nodes:
            top = parent[top]
        if top != node:
            parent[node] = graph.neighbour[arc]
            level += 1
    return trees


@compiled
def _energies(graph: Adjacency, tree: Tree, target: Target, trees: Forest) -> Floats:
    values = np.empty(len(trees))
    for row in range(len(trees)):
        for node in range(trees.shape[1]):
            tree.parent[node] = trees[row, node]
        grow(graph, tree, target.root)
        values[row] = energy_of(tree, target)
    return values
