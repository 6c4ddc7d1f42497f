"""Whether any tree meets a bound, and whether a kernel can reach all those that do."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable
from itertools import chain

import networkx as nx
import numpy as np

from eigentree.chains import exact
from eigentree.chains.energies import Bound, DegreeBound, DepthBound
from eigentree.chains.energies.terms import Energy, describe, terms_of
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.target import is_compiled
from eigentree.support.errors import InputError
from eigentree.support.types import Graph

_CHECKED_TREES = 5_000
"""The most trees on which a user's function is called, to see which are allowed."""
_LINKED_TREES = 50_000
_ROOTED = ("reparent", "gibbs")
"""The kernels that change one parent, and so never turn a path upside down."""


def least_bound(graph: Graph, kind: type[Bound], *, root: Hashable | None = None) -> int:
    """No tree meets a `DepthBound` or `DegreeBound` below this.

    Some tree meets the depth bound returned. That holds for degree only on a graph small enough
    to enumerate: in general, deciding it is as hard as finding a Hamiltonian path.
    """
    if kind not in (DepthBound, DegreeBound):
        raise InputError(f"The kind of bound must be DepthBound or DegreeBound, not {kind!r}.")
    return _least(RootedGraph(graph, root), kind)


def _as_bound(energy: Energy) -> Bound | None:
    """The energy, if it is one of the two bounds of which something can be proved here."""
    return energy if type(energy) is DepthBound or type(energy) is DegreeBound else None


def _least(rooted: RootedGraph, kind: type[Bound]) -> int:
    if kind is DepthBound:
        return int(rooted.distance.max())
    if rooted.is_tree:
        return int(rooted.degrees.max())
    if exact.can_enumerate(rooted.graph):
        return exact.least_degree(exact.all_trees(rooted))
    # A node needs an edge into each of the blocks that meet at it.
    blocks = Counter(chain.from_iterable(nx.biconnected_components(rooted.graph)))
    least = max(2, *blocks.values())
    side = rooted.distance % 2
    if (side[rooted.adjacency.ends].sum(axis=1) == 1).all():
        # In a bipartite graph, every edge has one end on the smaller side.
        least = max(least, math.ceil((len(side) - 1) / np.bincount(side).min()))
    return least


def why_impossible(rooted: RootedGraph, energy: Energy) -> str | None:
    """Says that no tree meets the bound, if that is known."""
    bound = _as_bound(energy)
    if bound is None or bound.bound >= (least := _least(rooted, type(bound))):
        return None
    if isinstance(bound, DepthBound):
        return (
            f"The {bound} cannot be met: some node lies at distance {least} from the root "
            f"{rooted.nodes[rooted.root]!r}. The least bound that can be met is {least}."
        )
    if rooted.is_tree or exact.can_enumerate(rooted.graph):
        return f"The {bound} cannot be met on this graph. The least that can be met is {least}."
    return f"The {bound} cannot be met on this graph, and nor can any below {least}."


def has_one_tree(rooted: RootedGraph, energy: Energy) -> bool:
    """Whether a bound that can be met is known to leave a single tree."""
    bound = _as_bound(energy)
    if isinstance(bound, DegreeBound) and exact.can_enumerate(rooted.graph):
        return bool(
            np.count_nonzero(exact.energies(rooted, exact.all_trees(rooted), bound) == 0) == 1
        )
    if not isinstance(bound, DepthBound):
        return False
    # The tree of shortest paths is allowed. It is alone if no node can hang from any other edge.
    distance, ends = rooted.distance, rooted.adjacency.ends
    node, anchor = np.concatenate([ends, ends[:, ::-1]]).T
    nearer = distance[anchor] < distance[node]
    if nearer.sum() > len(distance) - 1:
        return False
    parent, height = np.zeros_like(distance), np.zeros_like(distance)
    parent[node[nearer]] = anchor[nearer]
    for child in np.argsort(-distance)[:-1]:
        height[parent[child]] = max(height[parent[child]], height[child] + 1)
    level = distance[anchor] == distance[node]
    return not (distance[anchor[level]] + 1 + height[node[level]] <= bound.bound).any()


def why_unreachable(rooted: RootedGraph, energy: Energy, kernel: str) -> str | None:
    """Says that the kernel may miss trees of a hard energy's 0, unless it is known not to.

    Under a depth bound no kernel does. Hang the nodes, nearest first, on their parents in a fixed
    tree of shortest paths: no depth ever grows, so every allowed tree is joined to that one.
    """
    bound = _as_bound(energy)
    if rooted.is_tree or all(type(term) is DepthBound for _, term in terms_of(energy)):
        return None
    # On a complete graph, pivots turn any tree into a path, and any path into any other.
    if isinstance(bound, DegreeBound) and (
        bound.bound >= rooted.degrees.max() or (rooted.is_complete and kernel not in _ROOTED)
    ):
        return None
    groups = _groups(rooted, energy, kernel)
    if groups == 1:
        return None
    finding = (
        "may be unable to reach every allowed tree, and then the draws cover only those that it "
        "can reach from its start"
        if groups is None
        else f"cannot reach every allowed tree: they fall into {groups:,} groups, and a chain "
        "never leaves the group that it starts in"
    )
    return (
        f"While the {describe(energy)} is hard, the {kernel} kernel {finding}. "
        "Tempering reaches them all."
    )


def _groups(rooted: RootedGraph, energy: Energy, kernel: str) -> int | None:
    """How many groups of allowed trees no move joins, or None if there are too many to tell."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    small = exact.can_enumerate(rooted.graph)
    if not small or (not is_compiled(energy) and exact.few_trees(rooted.graph) > _CHECKED_TREES):
        return None
    trees = exact.all_trees(rooted)
    trees = trees[exact.energies(rooted, trees, energy) == 0]
    if not 0 < len(trees) <= _LINKED_TREES:
        return None
    # Two trees are one move apart when they agree in all but one edge (for a swap) or all but one
    # parent. Give each part a random code, and the sum of the codes of the rest tells that.
    nodes = len(rooted.nodes)
    code = np.random.default_rng(0).integers(2**64, size=(nodes + 1, nodes + 1), dtype=np.uint64)
    others = np.delete(np.arange(nodes), rooted.root)
    parts = (code if kernel in _ROOTED else code + code.T)[others, trees[:, others]]
    sums = parts.sum(axis=1, keepdims=True) - parts
    if kernel == "pivot":  # The two edges must also share an end.
        sums = np.hstack([sums + code[nodes, others], sums + code[nodes, trees[:, others]]])
    _, rest = np.unique(sums, return_inverse=True)
    tree = np.repeat(np.arange(len(trees)), sums.shape[1])
    size = len(trees) + rest.max() + 1
    links = coo_array((np.ones(rest.size), (tree, len(trees) + rest.ravel())), shape=(size, size))
    return int(connected_components(links, directed=False)[0])
