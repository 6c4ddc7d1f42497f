"""One Markov chain on the spanning trees of a graph."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from typing import NamedTuple, Self

import numpy as np

from eigentree.chains.energies.terms import Energy, describe
from eigentree.chains.kernels import DEFAULT_KERNEL
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, as_schedule
from eigentree.chains.starts import first_walker
from eigentree.chains.stepper import Move
from eigentree.chains.walker import Walker, blank_measures, finish
from eigentree.support import limits
from eigentree.support.arguments import generator, whole
from eigentree.support.types import Floats, Graph, Ints, Seed


class Trace(NamedTuple):
    """One value per draw. The energies are whole numbers for a lone bound."""

    energy: Ints | Floats
    max_depth: Ints
    mean_depth: Floats


class Watched:
    """The current tree of a `Chain`, or that on the coldest rung of a `Tempering`."""

    _walker: Walker

    @property
    def nodes(self) -> list[Hashable]:
        """The graph's nodes, in the order that numbers them."""
        return self._walker.problem.rooted.nodes

    @property
    def parent(self) -> Ints:
        """A copy of each node's parent, by number. The root's is -1."""
        return self._walker.problem.rooted.signed_parents(self._walker.tree.parent)

    @property
    def depth(self) -> Ints:
        """A copy of each node's depth."""
        return self._walker.tree.depth.astype(np.int32)

    @property
    def energy(self) -> float:
        """The current tree's energy, which is inf outside a bound that is scaled by inf."""
        return self._walker.energy

    @property
    def steps(self) -> int:
        """The steps taken so far, refused moves included. A `Schedule` follows this count."""
        return self._walker.steps

    def tree(self) -> Graph:
        """The current tree. Its root is in `tree.graph["root"]`."""
        return self._walker.problem.rooted.tree(self._walker.tree.parent)

    def copy(self) -> Self:
        """A separate chain that would take the same path from here on."""
        twin = copy.copy(self)
        twin._walker = self._walker.copy()
        return twin

    def _trace(self, draws: int, thin: int, schedule: Schedule) -> Trace:
        limits.require_at_most(whole(draws, "The number of draws", 0), limits.RUNS, "draws")
        out = blank_measures(self._walker.problem, draws)
        finish(self._walker.record(whole(thin, "Thin", 1), schedule, out))
        return Trace(out.energy, out.max_depth, out.mean_depth)


class Chain(Watched):
    """A spanning tree that changes step by step, towards the target exp(-beta * energy).

    It starts from `start`, which may be any spanning tree of the graph, or else from a uniform
    tree. The root is the first node unless given. The path depends only on the seed and on each
    step's beta, never on how the steps are split between calls. At infinite beta no step raises
    the energy, so a chain that starts outside a bound works its way in and then stays. A bound
    scaled by inf acts so at every beta, and the uniform tree is first moved inside it.

    >>> from eigentree import DepthBound, Schedule, grid_graph
    >>> chain = Chain(grid_graph(11, 11), DepthBound(10), root=(5, 5), kernel="swap", seed=1)
    >>> _ = chain.advance(5000, Schedule())
    >>> chain.energy, int(chain.depth.max())
    (0, 10)
    """

    def __init__(
        self,
        graph: Graph,
        energy: Energy,
        *,
        root: Hashable | None = None,
        kernel: str = DEFAULT_KERNEL,
        seed: Seed = None,
        start: Graph | None = None,
    ) -> None:
        problem = Problem(graph, energy, root, kernel)
        if start is None:
            problem.check_alone(0)
            self._walker = first_walker(problem, generator(seed), 0)
        else:
            self._walker = Walker(problem, generator(seed), problem.rooted.parents(start))

    def advance(self, steps: int, beta: float | Schedule) -> int:
        """Take `steps` steps, and return how many of them changed the tree."""
        before, steps = self._walker.moves, whole(steps, "The number of steps", 0)
        finish(self._walker.advance(steps, self._checked(beta, steps)))
        return self._walker.moves - before

    def step(self, beta: float | Schedule) -> Move:
        """Take the step that `advance(1, beta)` would, and tell what happened in it."""
        return self._walker.step(self._checked(beta, 1).beta_at(self.steps))

    def trace(self, draws: int, thin: int, beta: float | Schedule) -> Trace:
        """Advance by `thin` steps `draws` times, and measure the tree after each."""
        steps = whole(draws, "The number of draws", 0) * whole(thin, "Thin", 1)
        return self._trace(draws, thin, self._checked(beta, steps))

    def _checked(self, beta: float | Schedule, steps: int) -> Schedule:
        schedule = as_schedule(beta)
        if steps:
            self._walker.problem.check_alone(schedule.beta_at(self.steps + steps - 1))
        return schedule

    def __repr__(self) -> str:
        problem = self._walker.problem
        return (
            f"Chain: {problem.kernel} on {len(self.nodes):,} nodes, {describe(problem.energy)}; "
            f"after {self.steps:,} steps, energy {self.energy:g} and depth {self.depth.max()}"
        )
