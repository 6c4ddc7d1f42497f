"""A first tree inside a hard bound, as little changed from a given tree as is easy."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from eigentree.chains.arrays import Indices
from eigentree.chains.energies import DepthBound
from eigentree.chains.energies.terms import describe, require_not_negative
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.kernels import best_kernel
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import as_schedule
from eigentree.chains.stepper import Stepper
from eigentree.chains.walker import Walker, finish
from eigentree.chains.wilson import shortest_parents, uniform_parents
from eigentree.support.errors import InputError

_LOOKS = 200
"""How often one round of annealing raises beta and looks at the energy."""


def first_walker(problem: Problem, random: np.random.Generator, beta: float) -> Walker:
    """A walker on a uniform tree, moved inside whatever is hard at `beta`."""
    walker = Walker(problem, random)
    finish(enter_bound(walker, random, beta))
    return walker


def unlike_start(rooted: RootedGraph, random: np.random.Generator, index: int) -> Indices:
    """By turns a uniform tree, the shallowest, another uniform one, and a winding one."""
    if index % 2 == 0:
        return uniform_parents(rooted, random)
    return shortest_parents(rooted, random) if index % 4 == 1 else _winding(rooted)


def enter_bound(walker: Walker, random: np.random.Generator, beta: float) -> Iterator[None]:
    """Give the walker a tree that is allowed at `beta`, without counting any steps."""
    rooted, hard = walker.problem.rooted, walker.problem.hard(beta)
    if hard is None:
        return
    walker.problem.check(beta)
    problem = Problem(rooted, hard, None, best_kernel(hard, math.inf))
    if (energy := Stepper(problem, walker.tree).energy) <= 0:
        require_not_negative(hard, energy)
        return
    if type(hard) is DepthBound:
        walker.replant(_shortened(walker, hard.bound, random))
        return
    search = Walker(problem, random, walker.tree.parent)
    yield from _anneal(search)
    if search.energy > 0 and problem.target is not None:
        search.replant(_winding(rooted))
        yield from _anneal(search, coldest=True)
    if search.energy > 0:
        raise InputError(
            f"No tree of energy 0 was found for the {describe(hard)}, and a hard bound needs one "
            "to start from. There may be none. Use a soft bound and a finite beta."
        )
    walker.replant(search.tree.parent)


def _shortened(walker: Walker, bound: int, random: np.random.Generator) -> Indices:
    """Send each node that is too deep along a shortest path to the root. No depth grows by it."""
    nearer = shortest_parents(walker.problem.rooted, random)
    rerouted = [False] * len(nearer) + [True]
    onward = nearer.tolist()
    for node in np.flatnonzero(walker.tree.depth > bound).tolist():
        while not rerouted[node]:
            rerouted[node], node = True, onward[node]
    return np.where(rerouted[:-1], nearer, walker.tree.parent)


def _anneal(search: Walker, coldest: bool = False) -> Iterator[None]:
    """Cool ever more slowly, until the energy is 0 or a few seconds' worth of steps is spent."""
    nodes, budget = len(search.problem.rooted.nodes), 40 * search.problem.piece
    betas = np.geomspace(1, 2 * math.log(nodes) + 10, _LOOKS)
    steps, stop = max(1, min(nodes // 10, budget // _LOOKS)), search.steps + budget
    while search.steps < stop and not search.problem.rooted.is_tree:
        for beta in betas:
            if search.energy <= 0:
                return
            yield from search.advance(steps, as_schedule(betas[-1] if coldest else beta))
        steps *= 2


def _winding(rooted: RootedGraph) -> Indices:
    """A depth-first tree by Warnsdorff's rule: go on to the neighbour with the fewest ways out.

    It seldom branches, and on a grid it is a single path.
    """
    start, neighbour = rooted.adjacency.start.tolist(), rooted.adjacency.neighbour
    nodes = len(rooted.nodes)
    # Ties go to one side throughout, which keeps the path from cutting the rest in two.
    exits = rooted.degrees + np.linspace(0, 0.5, nodes)
    stack = [int(exits.argmin())]
    parent = np.full(nodes, nodes, np.uint32)
    exits[stack] = np.inf
    while stack:
        around = neighbour[start[stack[-1]] : start[stack[-1] + 1]]
        node = int(around[exits[around].argmin()])
        if exits[node] == np.inf:
            stack.pop()
            continue
        parent[node], exits[node] = stack[-1], np.inf
        exits[neighbour[start[node] : start[node + 1]]] -= 1
        stack.append(node)
    # Turn the path from the root to the first node upside down.
    node, below = rooted.root, nodes
    while node != nodes:
        above = int(parent[node])
        parent[node], node, below = below, above, node
    return parent
