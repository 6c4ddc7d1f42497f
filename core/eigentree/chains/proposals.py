"""What each kernel offers in one step. `rules` then decides.

Each function puts its moves in `tree.offers`, and returns how many there are. A lone move that
would change nothing, or give no tree, is put there but not counted.
"""

from eigentree.chains.arrays import Adjacency, Exchange, Tree, index, make_exchange, signed
from eigentree.chains.randomness import Randomness, pick, pick_node
from eigentree.chains.tree import is_under
from eigentree.support.compiler import inner


@inner
def offered(tree: Tree, place: int) -> Exchange:
    offers = tree.offers
    return make_exchange(offers[place, 0], offers[place, 1], offers[place, 2], offers[place, 3])


@inner
def _offer(tree: Tree, place: int, move: Exchange) -> None:
    offers = tree.offers
    offers[place, 0], offers[place, 1], offers[place, 2], offers[place, 3] = move


@inner
def swap(graph: Adjacency, tree: Tree, randomness: Randomness) -> int:
    """Add a uniform non-tree edge, and remove a uniform other edge of the cycle that it closes."""
    edge = tree.spare[pick(randomness.first, len(tree.spare))]
    one, other = graph.ends[edge, 0], graph.ends[edge, 1]
    if tree.depth[one] < tree.depth[other]:
        one, other = other, one
    # Climb from both ends until they meet. Each node passed stands for the edge above it.
    lead = signed(tree.depth[one]) - signed(tree.depth[other])
    low, high, length = one, other, 0
    while length < lead:
        tree.path[length] = low
        low = tree.parent[low]
        length += 1
    while low != high:
        tree.path[length], tree.path[length + 1] = low, high
        low, high = tree.parent[low], tree.parent[high]
        length += 2
    place = signed(pick(randomness.second, length))
    if place >= lead and (place - lead) % 2:
        one, other = other, one
    _offer(tree, 0, make_exchange(one, other, tree.path[place], edge))
    return 1


@inner
def any_arc(graph: Adjacency, randomness: Randomness) -> tuple[int, int, int]:
    """The ends of a uniform edge, in either order, and its number."""
    edge, side = pick(randomness.first, len(graph.ends)), randomness.second & 1
    return graph.ends[edge, index(side)], graph.ends[edge, index(1 - side)], index(edge)


@inner
def pivot(graph: Adjacency, tree: Tree, randomness: Randomness) -> int:
    """Add a uniform edge, and remove its neighbour on the cycle at one end or the other.

    That end keeps its degree. So the tip of a corridor moves at no cost, however long the cycle.
    """
    node, other, edge = any_arc(graph, randomness)
    below = other
    for _ in range(signed(tree.depth[other]) - signed(tree.depth[node]) - 1):
        below = tree.parent[below]
    if tree.parent[below] == node:
        move = make_exchange(other, node, below, edge)
    else:
        move = make_exchange(node, other, node, edge)
    _offer(tree, 0, move)
    return int(edge != tree.up[move.cut])


@inner
def any_parent(graph: Adjacency, tree: Tree, root: int, randomness: Randomness) -> Exchange:
    node = pick_node(tree, root, randomness)
    start = graph.start[node]
    arc = start + pick(randomness.second, graph.start[node + 1] - start)
    return make_exchange(node, graph.neighbour[arc], node, graph.edge[arc])


@inner
def is_idle(tree: Tree, node: int, anchor: int) -> bool:
    """Whether `anchor` is the node's parent already, or lies in the node's own subtree."""
    # Most proposals are edges of the tree, one way up or the other. One product tests for both.
    if (tree.parent[node] ^ anchor) * (tree.parent[anchor] ^ node) == 0:
        return True
    return tree.depth[anchor] > tree.depth[node] + 1 and is_under(tree, anchor, node)


@inner
def reparent(graph: Adjacency, tree: Tree, root: int, randomness: Randomness) -> int:
    """Hang a uniform non-root node on a uniform neighbour."""
    move = any_parent(graph, tree, root, randomness)
    _offer(tree, 0, move)
    return 0 if is_idle(tree, move.node, move.anchor) else 1


@inner
def gibbs(graph: Adjacency, tree: Tree, root: int, randomness: Randomness) -> int:
    """Hang a uniform non-root node on any neighbour outside its subtree, its parent included."""
    node, count = pick_node(tree, root, randomness), 0
    for arc in range(graph.start[node], graph.start[node + 1]):
        if not is_under(tree, graph.neighbour[arc], node):
            _offer(tree, count, make_exchange(node, graph.neighbour[arc], node, graph.edge[arc]))
            count += 1
    return count
