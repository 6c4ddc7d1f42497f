"""The three kernels: what each proposes, and how a proposal is judged.

Every step takes the same amount of randomness, whatever becomes of it. So a chain's path depends
only on its seed and its betas, and a step in Python can stand in for a compiled one.
"""

import math
from typing import NamedTuple

import numpy as np

from eigentree.aliases import Floats
from eigentree.chains.arrays import Adjacency, Exchange, Target, Tree, inner
from eigentree.chains.tree import (
    commit,
    degree_change,
    depth_change,
    exchange,
    is_under,
    shift_branch,
)
from eigentree.splitmix import HALF, LOW, Bits, advance, below

KERNELS = ("swap", "reparent", "gibbs", "mixture")
SWAP, REPARENT, GIBBS, MIXTURE = range(4)
DEFAULT_KERNEL = "mixture"

_MIX = np.array([SWAP, SWAP, REPARENT, REPARENT, REPARENT, REPARENT, REPARENT, GIBBS])
"""The mixture draws each step's kernel from this list."""


class Dice(NamedTuple):
    """One step's randomness."""

    kernel: int
    first: Bits
    second: Bits
    uniform: float
    """Above 0 and below 1."""


@inner
def roll(stream: Bits, kernel: int) -> tuple[Bits, Dice]:
    """The stream's next state, and the dice for one step."""
    stream, picks = advance(stream)
    stream, bits = advance(stream)
    if kernel == MIXTURE:
        kernel = _MIX[bits % np.uint64(len(_MIX))]
    uniform = (np.int64(bits >> np.uint64(12)) + 0.5) / 2**52
    return stream, Dice(kernel, picks >> HALF, picks & LOW, float(uniform))


@inner
def allowance(uniform: float, beta: float) -> float:
    """The greatest rise in energy that the Metropolis rule accepts at this step.

    Knowing it beforehand lets a hopeless move be dropped before its whole cost is counted.
    """
    return -math.log(uniform) / beta if beta else math.inf


@inner
def propose_swap(graph: Adjacency, tree: Tree, dice: Dice) -> Exchange:
    """Add a uniform non-tree edge, and remove a uniform other edge of the cycle that it closes."""
    edge = tree.spare[below(dice.first, len(tree.spare))]
    one, other = graph.ends[edge, 0], graph.ends[edge, 1]
    if tree.depth[one] < tree.depth[other]:
        one, other = other, one
    # Climb from both ends until they meet. Each node passed stands for the edge above it.
    lead = np.int64(tree.depth[one]) - np.int64(tree.depth[other])
    low, high, length = one, other, 0
    while length < lead:
        tree.path[length] = low
        low = tree.parent[low]
        length += 1
    while low != high:
        tree.path[length], tree.path[length + 1] = low, high
        low, high = tree.parent[low], tree.parent[high]
        length += 2
    place = np.int64(below(dice.second, length))
    if place >= lead and (place - lead) % 2:
        one, other = other, one
    return _exchange(one, other, tree.path[place], edge)


@inner
def propose_reparent(graph: Adjacency, tree: Tree, root: int, dice: Dice) -> Exchange:
    """Hang a uniform non-root node on a uniform neighbour."""
    node = pick_node(tree, root, dice)
    start = graph.start[node]
    arc = start + below(dice.second, graph.start[node + 1] - start)
    return _exchange(node, graph.neighbour[arc], node, graph.edge[arc])


@inner
def pick_node(tree: Tree, root: int, dice: Dice) -> int:
    """A uniform node other than the root."""
    node = np.int64(below(dice.first, len(tree.parent) - 1))
    return int(node + (node >= root))


@inner
def _exchange(node: int, anchor: int, cut: int, edge: int) -> Exchange:
    """Gives every field one type, so that what takes an `Exchange` is compiled once."""
    return Exchange(np.int64(node), np.int64(anchor), np.int64(cut), np.int64(edge))  # type: ignore[arg-type]


@inner
def metropolis(
    tree: Tree, target: Target, move: Exchange, uniform: float, beta: float
) -> tuple[bool, int]:
    """Make `move` or refuse it. Returns whether it was made, and the change in energy."""
    budget = allowance(uniform, beta)
    if target.by_degree:
        change = degree_change(tree, move, target.bound)
        if change > budget:
            return False, 0
        size, _ = depth_change(tree, move, 0, np.inf)
    else:
        size, change = depth_change(tree, move, target.bound, budget)
        if change > budget:
            return False, 0
    commit(tree, move, size)
    return True, change


@inner
def gibbs_costs(graph: Adjacency, tree: Tree, target: Target, node: int) -> int:
    """Put in `tree.weight` the change in energy for each of the node's neighbours as its parent.

    It is infinite for those in the node's own subtree. Returns the number of neighbours.
    """
    start, count = np.int64(graph.start[node]), graph.start[node + 1] - graph.start[node]
    top, reach = np.int64(tree.depth[node]), -1
    for index in range(count):
        anchor = graph.neighbour[start + index]
        shift = np.int64(tree.depth[anchor]) + 1 - top
        cost = 0.0
        if is_under(tree, anchor, node):
            cost = np.inf
        elif target.by_degree:
            cost = degree_change(tree, _exchange(node, anchor, node, 0), target.bound)
        elif shift:
            if reach < 0:
                reach = _tally_levels(tree, node)
            after = min(max(target.bound + 1 - top - shift, 0), reach)
            before = min(max(target.bound + 1 - top, 0), reach)
            cost = tree.tally[before] - tree.tally[after]
        tree.weight[index] = cost
    return int(count)


@inner
def _tally_levels(tree: Tree, top: int) -> int:
    """Make `tally[k]` the size of the subtree's first k levels, and return how many it has."""
    size, _ = shift_branch(tree, top, len(tree.parent), 0, 0, 0, np.inf)
    tree.tally[: size + 1] = 0
    levels = 0
    for index in range(size):
        level = np.int64(tree.fresh[index]) - np.int64(tree.depth[top]) + 1
        tree.tally[level] += 1
        levels = max(levels, int(level))
    for level in range(levels):
        tree.tally[level + 1] += tree.tally[level]
    return levels


@inner
def boltzmann(cost: float, least: float, beta: float) -> float:
    """The weight of a choice beside the cheapest one. It is right for any beta from 0 to inf."""
    if cost == least:
        return 1.0
    return 0.0 if cost == math.inf else math.exp(-beta * (cost - least))


@inner
def draw_by_cost(costs: Floats, count: int, uniform: float, beta: float) -> int:
    """One of the first `count` choices, in proportion to exp(-beta * cost)."""
    least, total = math.inf, 0.0
    for index in range(count):
        least = min(least, costs[index])
    for index in range(count):
        total += boltzmann(costs[index], least, beta)
    goal, reached = uniform * total, 0.0
    for index in range(count - 1):
        reached += boltzmann(costs[index], least, beta)
        if reached >= goal:
            return index
    return count - 1


@inner
def _gibbs(
    graph: Adjacency, tree: Tree, target: Target, dice: Dice, beta: float
) -> tuple[bool, int]:
    node = pick_node(tree, target.root, dice)
    index = draw_by_cost(tree.weight, gibbs_costs(graph, tree, target, node), dice.uniform, beta)
    arc = graph.start[node] + index
    if graph.neighbour[arc] == tree.parent[node]:
        return False, 0
    exchange(tree, _exchange(node, graph.neighbour[arc], node, graph.edge[arc]))
    return True, int(tree.weight[index])


@inner
def run(
    graph: Adjacency, tree: Tree, target: Target, kernel: int, stream: Bits, steps: int, beta: float
) -> tuple[Bits, int, int]:
    """Take steps. Returns the stream's state, the moves made, and the change in energy."""
    made = total = 0
    for _ in range(steps):
        stream, dice = roll(stream, kernel)
        if dice.kernel == REPARENT:
            move = propose_reparent(graph, tree, target.root, dice)
            if move.anchor == tree.parent[move.node] or is_under(tree, move.anchor, move.node):
                continue
            moved, change = metropolis(tree, target, move, dice.uniform, beta)
        elif dice.kernel == SWAP:
            move = propose_swap(graph, tree, dice)
            moved, change = metropolis(tree, target, move, dice.uniform, beta)
        else:
            moved, change = _gibbs(graph, tree, target, dice, beta)
        made += moved
        total += change
    return stream, made, total
