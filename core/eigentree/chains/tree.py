"""Changing a tree by one exchange of edges, and what that does to its depths and degrees."""

import numpy as np

from eigentree.chains.arrays import Adjacency, Exchange, Indices, Tree, inner
from eigentree.compiler import compiled


def plant(graph: Adjacency, parent: Indices, root: int) -> Tree:
    """The tree in which each node has the given parent."""
    nodes, edges = len(parent), len(graph.ends)

    def zeros(size: int) -> Indices:
        return np.zeros(size, np.uint32)

    tree = Tree(
        parent=parent.astype(np.uint32),
        depth=zeros(nodes),
        degree=zeros(nodes),
        link=np.full(2 * nodes, nodes, np.uint32),
        back=zeros(nodes + 1),
        up=zeros(nodes),
        spare=zeros(edges - nodes + 1),
        slot=zeros(edges),
        queue=zeros(nodes + 2),
        fresh=zeros(nodes),
        path=zeros(2 * nodes),
        tally=np.zeros(nodes + 1, np.int64),
        weight=np.zeros(np.diff(graph.start).max()),
    )
    _grow(graph, tree, root)
    return tree


@compiled
def _grow(graph: Adjacency, tree: Tree, root: int) -> None:
    used = np.zeros(len(graph.ends), np.bool_)
    tree.queue[0], size = root, 1
    for head in range(len(tree.parent)):
        node = tree.queue[head]
        for arc in range(graph.start[node], graph.start[node + 1]):
            child = graph.neighbour[arc]
            if tree.parent[child] == node:
                _hang(tree, child, node, graph.edge[arc])
                used[graph.edge[arc]] = True
                tree.depth[child] = tree.depth[node] + 1
                tree.degree[child] += 1
                tree.degree[node] += 1
                tree.queue[size] = child
                size += 1
    for slot, edge in enumerate(np.flatnonzero(~used)):
        tree.spare[slot], tree.slot[edge] = edge, slot


@inner
def _hang(tree: Tree, node: int, parent: int, edge: int) -> None:
    sibling = tree.link[2 * parent]
    tree.link[2 * node + 1], tree.back[sibling] = sibling, 2 * node + 1
    tree.link[2 * parent], tree.back[node] = node, 2 * parent
    tree.parent[node], tree.up[node] = parent, edge


@inner
def _unhook(tree: Tree, node: int) -> None:
    sibling, place = tree.link[2 * node + 1], tree.back[node]
    tree.link[place], tree.back[sibling] = sibling, place


@inner
def is_under(tree: Tree, node: int, top: int) -> bool:
    """Whether `node` lies in the subtree of `top`."""
    for _ in range(np.int64(tree.depth[node]) - np.int64(tree.depth[top])):
        node = tree.parent[node]
    return node == top


@inner
def shift_branch(
    tree: Tree, top: int, skip: int, shift: int, bound: int, size: int, budget: float
) -> tuple[int, int]:
    """Queue the subtree of `top`, without that of its child `skip`, at depths `shift` greater.

    Returns the queue's new size, and how many more nodes are deeper than `bound`. It stops as
    soon as that passes `budget`.
    """
    none = len(tree.parent)
    head, change = size, 0
    tree.queue[size] = top
    size += 1
    while head < size and change <= budget:
        node = tree.queue[head]
        depth = np.int64(tree.depth[node])
        tree.fresh[head] = depth + shift
        change += int(depth + shift > bound) - int(depth > bound)
        head += 1
        # Whether a node has a child or a sibling cannot be predicted, so there is no branch on
        # it: each is written, and kept only if it is real.
        child, sibling = tree.link[2 * node], tree.link[2 * node + 1]
        if child == skip and skip != none:
            child = tree.link[2 * skip + 1]
        if sibling == skip and skip != none:
            sibling = tree.link[2 * skip + 1]
        tree.queue[size] = child
        size += child != none
        tree.queue[size] = sibling
        size += (sibling != none) & (node != top)
    return size, change


@inner
def depth_change(tree: Tree, move: Exchange, bound: int, budget: float) -> tuple[int, int]:
    """Queue the new depths for `move`. Returns as `shift_branch` does."""
    node, below = move.node, len(tree.parent)
    shift = np.int64(tree.depth[move.anchor]) + 1 - np.int64(tree.depth[node])
    size = change = 0
    while True:
        # The shift grows along the path, so once it is positive the change can only grow too.
        if shift:
            left = budget - change if shift > 0 else np.inf
            size, more = shift_branch(tree, node, below, int(shift), bound, size, left)
            change += more
        if node == move.cut or change > budget:
            return size, change
        node, below = tree.parent[node], node
        shift += 2


@inner
def degree_change(tree: Tree, move: Exchange, bound: int) -> int:
    """How many more nodes would have a degree above `bound` after `move`."""
    left = tree.parent[move.cut]
    change = 0
    for end in (move.node, move.anchor):
        change += int(tree.degree[end] == bound and end != move.cut and end != left)
    for end in (move.cut, np.int64(left)):
        change -= int(tree.degree[end] == bound + 1 and end != move.node and end != move.anchor)
    return change


@inner
def commit(tree: Tree, move: Exchange, size: int) -> None:
    """Make `move`, whose `size` new depths are queued."""
    for index in range(size):
        tree.depth[tree.queue[index]] = tree.fresh[index]
    tree.degree[move.node] += 1
    tree.degree[move.anchor] += 1
    tree.degree[move.cut] -= 1
    tree.degree[tree.parent[move.cut]] -= 1
    slot, removed = tree.slot[move.edge], tree.up[move.cut]
    tree.spare[slot], tree.slot[removed] = removed, slot

    node, parent, edge = move.node, move.anchor, move.edge
    while True:
        above, upward = tree.parent[node], tree.up[node]
        _unhook(tree, node)
        _hang(tree, node, parent, edge)
        if node == move.cut:
            return
        node, parent, edge = above, node, upward


@inner
def exchange(tree: Tree, move: Exchange) -> None:
    """Make `move`, whatever it costs."""
    size, _ = depth_change(tree, move, 0, np.inf)
    commit(tree, move, size)
