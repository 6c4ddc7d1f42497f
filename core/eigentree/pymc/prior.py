"""A distribution over spanning trees, each written as 0 or 1 for every edge of the graph."""

from __future__ import annotations

import math
from collections.abc import Hashable
from numbers import Real

import numpy as np
from scipy import sparse

from eigentree.chains import DepthBound, Energy
from eigentree.chains.arguments import valid_beta
from eigentree.chains.arrays import Indices
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import as_schedule
from eigentree.chains.starts import first_walker
from eigentree.chains.walker import Walker, finish
from eigentree.support.errors import InputError
from eigentree.support.types import Graph, Ints

_BURN_PER_NODE = 200


class TreePrior:
    """Probability in proportion to exp(-beta * energy), or uniform if there is no energy."""

    def __init__(
        self, graph: Graph, energy: Energy | None, beta: float, root: Hashable | None
    ) -> None:
        if not isinstance(beta, float | Real):
            raise InputError(
                f"Beta must be a number, not {beta!r}. A random beta would need the sum over all "
                "trees at each of its values."
            )
        self.uniform, self.beta = energy is None, valid_beta(beta)
        self.problem = Problem(graph, 0 * DepthBound(0) if energy is None else energy, root, "swap")
        self.problem.check_alone(self.beta)
        rooted = self.problem.rooted
        if graph.is_directed() or graph.number_of_edges() != len(rooted.adjacency.ends):
            raise InputError(
                "A SpanningTree has one value for each edge, so its graph must be undirected, "
                "with no self-loop or repeated edge."
            )
        pairs = [(rooted.number[u], rooted.number[v]) for u, v in graph.edges()]
        self._ends = np.array(pairs, np.int32).reshape(-1, 2).T
        self.place: Ints = rooted.edge_numbers(*self._ends).argsort()
        """For each of the chain's edge numbers, that edge's place in `graph.edges`."""
        self._last = (b"", 0.0)

    def indicators(self, walker: Walker) -> Ints:
        chosen = np.zeros(len(self.place), np.int64)
        chosen[self.place[walker.edges]] = 1
        return chosen

    def walker_on(self, chosen: Ints, random: np.random.Generator) -> Walker | None:
        """None if `chosen` is no spanning tree."""
        parent = self._parents(chosen)
        return None if parent is None else Walker(self.problem, random, parent)

    def draw(self, random: np.random.Generator) -> Ints:
        """Exact if uniform, and otherwise the end of a chain of its own."""
        walker = first_walker(self.problem, random, self.beta)
        if not self.uniform:
            self.advance(walker, _BURN_PER_NODE * len(self.problem.rooted.nodes))
        return self.indicators(walker)

    def advance(self, walker: Walker, steps: int) -> None:
        finish(walker.advance(steps, as_schedule(self.beta)))

    def log_weight(self, chosen: Ints) -> float:
        """The log of the probability, but for a constant."""
        # NUTS asks again at every one of its steps, while the tree stands still.
        key, (last_key, last) = np.asarray(chosen, float).tobytes(), self._last
        if key != last_key:
            walker = self.walker_on(chosen, np.random.default_rng(0))
            energy = math.inf if walker is None else walker.energy
            last = -energy if energy in (0, math.inf) else -self.beta * energy
            self._last = key, last
        return float(last)

    def _parents(self, chosen: Ints) -> Indices | None:
        rooted = self.problem.rooted
        size, on = len(rooted.nodes), chosen == 1
        if chosen.shape != self.place.shape or not on.sum() == np.count_nonzero(chosen) == size - 1:
            return None
        tree = sparse.csr_array((np.ones(size - 1), tuple(self._ends[:, on])), (size, size))
        reached, parent = sparse.csgraph.breadth_first_order(tree, rooted.root, directed=False)
        return (
            np.where(parent < 0, size, parent).astype(np.uint32) if len(reached) == size else None
        )
