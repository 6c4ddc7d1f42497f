"""Changing a tree by one exchange of edges, and what that does to its depths and degrees."""

from typing import Any

import numpy as np

from eigentree.chains.arrays import Adjacency, Exchange, Indices, Tree, index, signed
from eigentree.support.compiler import compiled, inner

_ONE = np.uint64(1)


def rooted_tree(graph: Adjacency, parent: Indices, root: int) -> Tree:
    """The tree in which each node has the given parent."""
    nodes, edges, widest = len(parent), len(graph.ends), np.diff(graph.start).max()

    def zeros(size: int) -> Indices:
        return np.zeros(size, np.uint32)

    tree = Tree(
        parent=parent.astype(np.uint32),
        depth=zeros(nodes),
        degree=zeros(nodes),
        link=zeros(2 * nodes),
        back=zeros(nodes + 1),
        up=zeros(nodes),
        spare=zeros(edges - nodes + 1),
        slot=zeros(edges),
        queue=zeros(nodes + 2),
        former=zeros(nodes),
        path=zeros(2 * nodes),
        offers=np.zeros((widest, 4), np.uint32),
        tally=np.zeros(nodes + 1, np.int64),
        weight=np.zeros(widest),
    )
    grow(graph, tree, root)
    return tree


@compiled
def grow(graph: Adjacency, tree: Tree, root: int) -> None:
    """Bring the rest of `tree` into line with its parents."""
    tree.link[:], tree.degree[:] = len(tree.parent), 0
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
    slot = 0
    for edge in range(len(used)):
        if not used[edge]:
            tree.spare[slot], tree.slot[edge] = edge, slot
            slot += 1


@inner
def _hang(tree: Tree, node: int, parent: int, edge: int) -> None:
    sibling = tree.link[2 * parent]
    tree.link[2 * node + 1], tree.back[sibling] = sibling, 2 * node + 1
    tree.link[2 * parent], tree.back[node] = node, 2 * parent
    tree.parent[node], tree.up[node] = parent, edge


@inner
def rehang(tree: Tree, node: int, parent: int, edge: int) -> None:
    """Take `node` from among its siblings, and hang it on `parent`."""
    sibling, place = tree.link[2 * node + 1], tree.back[node]
    tree.link[place], tree.back[sibling] = sibling, place
    _hang(tree, node, parent, edge)


@inner
def is_under(tree: Tree, node: int, top: int) -> bool:
    """Whether `node` lies in the subtree of `top`."""
    for _ in range(signed(tree.depth[node]) - signed(tree.depth[top])):
        node = tree.parent[node]
    return node == top


@inner
def _shift_node(tree: Tree, node: int, place: int, shift: int, bound: int) -> int:
    depth = tree.depth[node]
    tree.former[place], tree.depth[node] = depth, depth + shift
    return int(depth + shift > bound) - int(depth > bound)


@inner
def shift_branch(
    tree: Tree, top: int, shift: int, bound: int, queued: int, budget: float
) -> tuple[int, int]:
    """Add `shift` to the depths in the subtree of `top`, and append its nodes to the queue.

    Returns how many nodes are now queued, and how many more are deeper than `bound`. It stops as
    soon as that passes `budget`.
    """
    none = len(tree.parent)
    head: Any = np.uint64(queued)
    child = tree.link[np.uint64(2 * top)]
    tree.queue[head], tree.queue[head + _ONE] = top, child
    change = _shift_node(tree, index(top), head, shift, bound)
    head += _ONE
    tail = head + np.uint64(child != none)
    while (head < tail) & (change <= budget):
        node = tree.queue[head]
        change += _shift_node(tree, node, head, shift, bound)
        head += _ONE
        # Whether a node has a child or a sibling cannot be predicted, so there is no branch on
        # it: each is written, and kept only if it is real.
        child, sibling = tree.link[2 * node], tree.link[2 * node + 1]
        tree.queue[tail] = child
        tail += np.uint64(child != none)
        tree.queue[tail] = sibling
        tail += np.uint64(sibling != none)
    return signed(head), change


@inner
def shift_depths(tree: Tree, move: Exchange, bound: int, budget: float) -> tuple[int, int]:
    """Set the depths to what they would be after `move`. Returns as `shift_branch` does."""
    node, below = move.node, -1
    shift = signed(tree.depth[move.anchor]) + 1 - signed(tree.depth[node])
    queued = change = 0
    while True:
        if shift:
            # The shift grows along the path, so once it is positive the change can only grow too.
            left = budget - change if shift > 0 else np.inf
            if below >= 0:
                # The path's last node took its own subtree along already. Step over it.
                tree.link[tree.back[below]] = tree.link[2 * below + 1]
            queued, more = shift_branch(tree, node, shift, bound, queued, left)
            if below >= 0:
                tree.link[tree.back[below]] = below
            change += more
        if node == move.cut or change > budget:
            return queued, change
        node, below = tree.parent[node], node
        shift += 2


@inner
def restore_depths(tree: Tree, queued: int) -> None:
    """Undo `shift_branch` or `shift_depths`."""
    for place in range(queued):
        tree.depth[tree.queue[place]] = tree.former[place]


@inner
def count_above(values: Indices, bound: float) -> float:
    limit, count = signed(bound), 0
    for place in range(len(values)):
        count += values[place] > limit
    return float(count)


@inner
def relink(tree: Tree, move: Exchange) -> None:
    """Make `move`, once `shift_depths` has set the depths for it."""
    tree.degree[move.node] += 1
    tree.degree[move.anchor] += 1
    tree.degree[move.cut] -= 1
    tree.degree[tree.parent[move.cut]] -= 1
    slot, removed = tree.slot[move.edge], tree.up[move.cut]
    tree.spare[slot], tree.slot[removed] = removed, slot

    node, parent, edge = move.node, move.anchor, move.edge
    while True:
        above, upward = tree.parent[node], tree.up[node]
        rehang(tree, node, parent, edge)
        if node == move.cut:
            return
        node, parent, edge = above, node, upward


@inner
def exchange(tree: Tree, move: Exchange) -> None:
    """Make `move`, whatever it costs."""
    shift_depths(tree, move, 0, np.inf)
    relink(tree, move)
