"""One step taken from Python: for slow motion, and for energies that the user writes.

It draws the same random bits and calls the same proposals as the compiled loop, so it takes the
same path.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from eigentree.chains import kernels, rules
from eigentree.chains.arrays import Exchange, Tree
from eigentree.chains.energies.terms import evaluate
from eigentree.chains.problem import Problem
from eigentree.chains.randomness import Randomness
from eigentree.chains.target import as_one, cost_of, energy_of
from eigentree.chains.tree import exchange, is_under, shift_branch
from eigentree.support.types import Graph

_NO_TREE = (math.inf, 0.0)


@dataclass(frozen=True)
class Move:
    """What one step proposed and decided. Nodes are given by their place in `Chain.nodes`."""

    kernel: str
    """The kernel's name or, in a mixture, that of the part that took this step."""
    beta: float
    proposed: tuple[int, int] | None = None
    """The new edge, as (child, parent). None if the graph has only one tree."""
    removed: tuple[int, int] | None = None
    """The edge that would go, as (child, parent). It is `proposed` if staying put came up."""
    cycle: tuple[int, ...] = ()
    """For `swap` and `pivot`: the cycle's nodes, from one end of the new edge to the other."""
    subtree: tuple[int, ...] = ()
    """The nodes that the cut parts from the root."""
    change: float | None = None
    """The change in energy if the move is made. None if it would not give a tree, and inf or -inf
    if it would break a hard bound by more or by less."""
    probability: float = 0.0
    """The chance of acceptance or, for `gibbs`, that with which this was drawn."""
    accepted: bool = False
    """Whether the tree changed."""
    choices: tuple[tuple[int, float], ...] = ()
    """For `gibbs`: each allowed parent, with its chance."""


class Stepper:
    """Steps on `tree`. For a user's energy, it keeps a NetworkX copy of the tree in line."""

    def __init__(self, problem: Problem, tree: Tree) -> None:
        self.problem = problem
        self.plant(tree)

    def plant(self, tree: Tree) -> None:
        self.tree, problem = tree, self.problem
        if problem.target is None:
            self._mirror = problem.rooted.tree(tree.parent)
            self._frozen: Graph = self._mirror.copy(as_view=True)
            self._now = evaluate(problem.energy, self._frozen)
            self._tried: dict[Exchange, tuple[float, float]] = {}
            """The cost after the move last tried, so that `make` need not ask for it again."""

    @property
    def energy(self) -> float:
        if (target := self.problem.target) is None:
            return as_one(*self._now)
        return self.problem.number(energy_of(self.tree, target))

    def attempt(self, kernel: int, randomness: Randomness, beta: float) -> Move:
        graph, root = self.problem.rooted.adjacency, self.problem.rooted.root
        kernel, count, drawn = kernels.offer(graph, self.tree, root, kernel, randomness)
        moves = [Exchange(*row) for row in self.tree.offers[: max(count, 1)].tolist()]
        costs = [self.cost(move) for move in moves]
        if drawn:
            excesses, changes = np.transpose(costs)
            sums = np.where(excesses == excesses.min(), changes, np.inf)
            index, allowed = rules.draw_by_cost(sums, count, randomness.uniform, beta), True
            chances = (np.diff(sums, prepend=0) / sums[-1]).tolist()
        else:
            rise = as_one(*costs[0])
            index, allowed = 0, rules.accepts(rise, randomness.uniform, beta)
            chances = [rules.boltzmann(max(rise, 0.0), 0.0, beta)]
        move, cost, name = moves[index], costs[index], kernels.KERNELS[kernel]
        parents = ((one.anchor, p) for one, p in zip(moves, chances, strict=True) if p)
        record = Move(
            kernel=name,
            beta=beta,
            proposed=(move.node, move.anchor),
            removed=self._removed(move),
            cycle=self._cycle(move) if name in ("swap", "pivot") else (),
            subtree=self._subtree(move.cut),
            change=None if cost == _NO_TREE else self.problem.number(as_one(*cost)),
            probability=chances[index],
            accepted=allowed and (move.node, move.anchor) != self._removed(move),
            choices=tuple(parents) if drawn else (),
        )
        if record.accepted:
            self.make(move)
        return record

    def cost(self, move: Exchange) -> tuple[float, float]:
        """What `move` would add to the excess over the hard bounds, and to the energy."""
        target, added = self.problem.target, (move.node, move.anchor)
        if added == (removed := self._removed(move)):
            return 0.0, 0.0
        if is_under(self.tree, move.anchor, move.cut):
            return _NO_TREE
        if target is not None:
            return cost_of(self.tree, target, move)
        self._replace(removed, added)
        try:
            excess, energy = evaluate(self.problem.energy, self._frozen)
        finally:
            self._replace(added, removed)
        self._tried = {move: (excess, energy)}
        return excess - self._now[0], energy - self._now[1]

    def make(self, move: Exchange) -> None:
        if self.problem.target is None:
            self._replace(self._removed(move), (move.node, move.anchor))
            self._now = self._tried.get(move) or evaluate(self.problem.energy, self._frozen)
            self._tried = {}
        exchange(self.tree, move)

    def _removed(self, move: Exchange) -> tuple[int, int]:
        return move.cut, int(self.tree.parent[move.cut])

    def _replace(self, old: tuple[int, int], new: tuple[int, int]) -> None:
        rooted = self.problem.rooted
        self._mirror.remove_edge(*(rooted.nodes[end] for end in old))
        u, v = (rooted.nodes[end] for end in new)
        self._mirror.add_edges_from([(u, v, rooted.graph[u][v])])

    def _subtree(self, top: int) -> tuple[int, ...]:
        size, _ = shift_branch(self.tree, top, 0, 0, 0, math.inf)
        return tuple(self.tree.queue[:size].tolist())

    def _cycle(self, move: Exchange) -> tuple[int, ...]:
        rising, falling = [move.node], [move.anchor]
        parent, depth = self.tree.parent, self.tree.depth
        while rising[-1] != falling[-1]:
            deeper = rising if depth[rising[-1]] >= depth[falling[-1]] else falling
            deeper.append(int(parent[deeper[-1]]))
        return (*rising, *falling[-2::-1])
