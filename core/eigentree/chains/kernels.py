"""The kernels by name, and the compiled loops that run a chain and measure it."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from eigentree.chains import proposals, rules
from eigentree.chains.arrays import Adjacency, Indices, Tree, index, signed
from eigentree.chains.energies.catalogue import ENERGIES
from eigentree.chains.energies.degree import DegreeBound
from eigentree.chains.energies.terms import Energy, terms_of
from eigentree.chains.randomness import Randomness, roll
from eigentree.chains.target import Target, energy_of
from eigentree.chains.tree import count_above, rehang, restore_depths, shift_branch
from eigentree.support.compiler import inner, loop
from eigentree.support.splitmix import Bits, advance
from eigentree.support.types import Floats, Ints

KERNELS = ("swap", "reparent", "gibbs", "mixture", "pivot")
SWAP, REPARENT, GIBBS, MIXTURE, PIVOT = range(5)
DEFAULT_KERNEL = "swap"
"""Under a depth bound, it gives the most effective samples per second."""

_DEGREE, _degree_change = ENERGIES.index(DegreeBound), DegreeBound.change
_MIX = np.repeat([SWAP, REPARENT, GIBBS], [10, 21, 1])
"""The mixture's shares. `gibbs` does least for its cost, above all where degrees are high."""


def best_kernel(energy: Energy, beta: float) -> str:
    """Swaps seldom find the few free moves of a tree that is nearly one corridor."""
    corridors = any(
        term == DegreeBound(2) and (scale == math.inf or scale * beta >= 5)
        for scale, term in terms_of(energy)
    )
    return "pivot" if corridors else DEFAULT_KERNEL


@inner
def offer(
    graph: Adjacency, tree: Tree, root: int, kernel: int, randomness: Randomness
) -> tuple[int, int, bool]:
    """Put one step's moves in `tree.offers`.

    Returns the kernel, which for the mixture is one of its parts; the number of moves; and whether
    one is to be drawn from among them, where otherwise the Metropolis rule judges the first.
    """
    if kernel == MIXTURE:
        kernel = _MIX[randomness.mix % len(_MIX)]
    if kernel == SWAP:
        return kernel, proposals.swap(graph, tree, randomness), False
    if kernel == REPARENT:
        return kernel, proposals.reparent(graph, tree, root, randomness), False
    if kernel == GIBBS:
        return kernel, proposals.gibbs(graph, tree, root, randomness), True
    return kernel, proposals.pivot(graph, tree, randomness), False


@loop
def run(
    graph: Adjacency, tree: Tree, target: Target, kernel: int, stream: Bits, steps: int, beta: float
) -> tuple[Bits, int]:
    """Take steps. Returns the stream's state, and the moves made."""
    if kernel == REPARENT and target.scale == 1 and len(target.kinds) == 1:
        return _reparent_by_depth(graph, tree, target, stream, steps, beta)
    # Pivots that surely add one to a lone degree bound are refused before their cycle is sought.
    lone = len(target.kinds) == 1 and target.kinds[0] == _DEGREE and target.scales[0] > 0
    sifts, bound = lone and kernel == PIVOT, signed(target.numbers[0, 0]) if lone else 0
    slim = rules.boltzmann(target.scales[0], 0.0, beta) if sifts else 1.0
    made, broken = 0, count_above(tree.degree, bound) if sifts else 0.0
    for _ in range(steps):
        stream, randomness = roll(stream)
        if randomness.uniform > slim and _adds_a_branch(graph, tree, bound, broken, randomness):
            continue
        _, count, drawn = offer(graph, tree, target.root, kernel, randomness)
        if drawn:
            made += rules.draw(tree, target, count, randomness.uniform, beta)
        elif count:
            move = proposals.offered(tree, 0)
            change = _degree_change(tree, move, target.numbers[0]) if sifts else 0.0
            if rules.attempt(tree, target, move, randomness.uniform, beta):
                made, broken = made + 1, broken + change
    return stream, made


@inner
def _adds_a_branch(
    graph: Adjacency, tree: Tree, bound: int, broken: float, randomness: Randomness
) -> bool:
    """Whether this pivot takes one node past the bound, and brings none of the `broken` back."""
    node, other, _ = proposals.any_arc(graph, randomness)
    sure = tree.degree[other] == bound
    if broken:
        for arc in range(graph.start[node], graph.start[node + 1]):
            sure &= tree.degree[graph.neighbour[arc]] != bound + 1
    return bool(sure)


@loop
def _reparent_by_depth(
    graph: Adjacency, tree: Tree, target: Target, stream: Bits, steps: int, beta: float
) -> tuple[Bits, int]:
    """`reparent` under a lone depth bound, whose steps are so cheap that a lean loop pays.

    It does not keep up the degrees or the spare edges, which such a chain never reads.
    """
    made = 0
    ahead, upcoming = roll(stream)
    next_move = proposals.any_parent(graph, tree, target.root, upcoming)
    for _ in range(steps):
        # A proposal does not depend on the tree. Making it a step early keeps the processor from
        # waiting for it after every mispredicted branch.
        stream, uniform, move = ahead, upcoming.uniform, next_move
        ahead, upcoming = roll(stream)
        next_move = proposals.any_parent(graph, tree, target.root, upcoming)
        node, anchor = index(move.node), index(move.anchor)
        if proposals.is_idle(tree, node, anchor):
            continue
        shift = signed(tree.depth[anchor]) + 1 - signed(tree.depth[node])
        if shift:
            budget = rules.allowance(uniform, beta)
            queued, change = shift_branch(tree, node, shift, target.bound, 0, budget)
            if change > 0 and (change > budget or not rules.accepts(change, uniform, beta)):
                restore_depths(tree, queued)
                continue
        rehang(tree, node, anchor, move.edge)
        made += 1
    return stream, made


class Measures(NamedTuple):
    """What is kept of each draw."""

    energy: NDArray[Any]
    max_depth: Ints
    mean_depth: Floats
    mean_parent: Floats
    """The mean of the parents' numbers. It moves with the tree even where no depth can change."""
    edge_score: Floats
    """The sum of a fixed, arbitrary score over the tree's edges. It changes with any one edge."""
    parents: Indices
    """A row for each tree. The rows are empty if the trees are not kept."""


@inner
def measure(tree: Tree, energy: float, out: Measures, draw: int) -> None:
    nodes = len(tree.depth)
    deepest, depths, parents, scores = index(0), 0, 0, 0
    for node in range(nodes):
        deepest = max(deepest, tree.depth[node])
        depths += tree.depth[node]
        parents += tree.parent[node]
        scores += signed(advance(np.uint64(tree.up[node]))[1] >> np.uint64(44))
    out.energy[draw], out.max_depth[draw] = energy, deepest
    out.mean_depth[draw], out.mean_parent[draw] = depths / nodes, parents / nodes
    out.edge_score[draw] = scores
    for node in range(out.parents.shape[1]):
        out.parents[draw, node] = tree.parent[node]


@loop
def record(
    graph: Adjacency,
    tree: Tree,
    target: Target,
    kernel: int,
    stream: Bits,
    thin: int,
    beta: float,
    out: Measures,
) -> tuple[Bits, int]:
    """Fill `out` with a draw after every `thin` steps. Returns as `run` does."""
    made = 0
    for draw in range(len(out.energy)):
        stream, more = run(graph, tree, target, kernel, stream, thin, beta)
        made += more
        measure(tree, energy_of(tree, target), out, draw)
    return stream, made
