"""One Markov chain on the spanning trees of a graph."""

from __future__ import annotations

import copy
from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from eigentree import limits
from eigentree.aliases import Floats, Graph, Ints, Seed
from eigentree.chains import kernels
from eigentree.chains.arguments import generator, whole
from eigentree.chains.arrays import Indices, Tree
from eigentree.chains.energies import Energy, describe
from eigentree.chains.kernels import DEFAULT_KERNEL, KERNELS
from eigentree.chains.problem import Problem
from eigentree.chains.record import record
from eigentree.chains.schedule import Schedule, as_schedule, settles_at, stretches
from eigentree.chains.slow import Move, Stepper
from eigentree.chains.tree import plant
from eigentree.chains.wilson import new_stream, uniform_parents


class Trace(NamedTuple):
    """One value per draw. The energies are whole numbers for the two bounds."""

    energy: Ints | Floats
    max_depth: Ints
    mean_depth: Floats


class Chain:
    """A spanning tree that changes step by step, towards the target exp(-beta * energy).

    It starts from `start`, which may be any spanning tree of the graph, or else from a uniform
    tree. The root is the first node unless given. The path depends only on the seed and on each
    step's beta, never on how the steps are split between calls. At infinite beta no step raises
    the energy, so a chain that starts outside a bound works its way in and then stays.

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
        problem, random = Problem(graph, energy, root, kernel), generator(seed)
        self._begin(problem, random, None if start is None else problem.rooted.parents(start))

    def _begin(self, problem: Problem, random: np.random.Generator, parent: Indices | None) -> None:
        self._problem = problem
        self._stream = new_stream(random)
        self._steps = 0
        self._plant(uniform_parents(problem.rooted, random) if parent is None else parent)

    def _plant(self, parent: Indices) -> None:
        rooted = self._problem.rooted
        self._tree = plant(rooted.adjacency, parent, rooted.root)
        self._stepper = Stepper(self._problem, self._tree)

    @property
    def nodes(self) -> list[Hashable]:
        """The graph's nodes, in the order that numbers them."""
        return self._problem.rooted.nodes

    @property
    def parent(self) -> Ints:
        """A copy of each node's parent, by number. The root's is -1."""
        parent = self._tree.parent.astype(np.int32)
        parent[self._problem.rooted.root] = -1
        return parent

    @property
    def depth(self) -> Ints:
        """A copy of each node's depth."""
        return self._tree.depth.astype(np.int32)

    @property
    def energy(self) -> float:
        """The current tree's energy."""
        return self._stepper.energy

    @property
    def steps(self) -> int:
        """The steps taken so far, refused moves included. A `Schedule` follows this count."""
        return self._steps

    def tree(self) -> Graph:
        """The current tree. Its root is in `tree.graph["root"]`."""
        return self._problem.rooted.tree(self._tree.parent)

    def copy(self) -> Chain:
        """A separate chain that would take the same path from here on."""
        twin = copy.copy(self)
        twin._tree = Tree._make(array.copy() for array in self._tree)
        twin._stepper = Stepper(self._problem, twin._tree)
        return twin

    def advance(self, steps: int, beta: float | Schedule) -> int:
        """Take `steps` steps, and return how many of them changed the tree."""
        steps = whole(steps, "The number of steps", 0)
        parts = stretches(as_schedule(beta), self._steps, steps)
        return sum(self._run(length, value) for length, value in parts)

    def step(self, beta: float | Schedule) -> Move:
        """Take the step that `advance(1, beta)` would, and tell what happened in it."""
        value = as_schedule(beta).beta_at(self._steps)
        self._problem.check(value)
        stream, dice = kernels.roll(self._stream, KERNELS.index(self._problem.kernel))
        if self._problem.rooted.is_tree:
            move = Move(KERNELS[dice.kernel], value)
        else:
            dice = dice._replace(first=np.uint64(dice.first), second=np.uint64(dice.second))
            move = self._stepper.step(dice, value)
        self._stream = np.uint64(stream)
        self._steps += 1
        return move

    def trace(self, draws: int, thin: int, beta: float | Schedule) -> Trace:
        """Advance by `thin` steps `draws` times, and measure the tree after each."""
        limits.require_at_most(whole(draws, "The number of draws", 0), limits.RUNS, "draws")
        nothing = np.empty((draws, 0), np.uint32)
        return self._record(whole(thin, "Thin", 1), as_schedule(beta), nothing)[0]

    def _run(self, steps: int, beta: float) -> int:
        problem = self._problem
        problem.check(beta)
        if problem.rooted.is_tree:
            self._steps += steps
            return 0
        if problem.target is None:
            return sum(self.step(beta).accepted for _ in range(steps))
        kernel = KERNELS.index(problem.kernel)
        stream, made, change = kernels.run(
            problem.rooted.adjacency, self._tree, problem.target, kernel, self._stream, steps, beta
        )
        self._took(steps, stream, change)
        return made

    def _record(self, thin: int, schedule: Schedule, parents: Indices) -> tuple[Trace, int]:
        """One draw per row of `parents`, which takes the trees unless it has no columns."""
        problem, draws = self._problem, len(parents)
        energy = np.empty(draws, float if problem.target is None else np.int64)
        deepest, mean = np.empty(draws, np.int64), np.empty(draws)
        done = made = 0
        while done < draws:
            if (
                problem.target
                and not problem.rooted.is_tree
                and self._steps >= settles_at(schedule)
            ):
                problem.check(schedule.betas[-1])
                stream, more, change = record(
                    problem.rooted.adjacency,
                    self._tree,
                    problem.target,
                    KERNELS.index(problem.kernel),
                    self._stream,
                    thin,
                    schedule.betas[-1],
                    (energy[done:], deepest[done:], mean[done:], parents[done:]),
                )
                energy[done:] += int(self.energy)
                self._took((draws - done) * thin, stream, change)
                made += more
                break
            made += self.advance(thin, schedule)
            depth = self._tree.depth
            energy[done], deepest[done], mean[done] = self.energy, depth.max(), depth.mean()
            parents[done] = self._tree.parent[: parents.shape[1]]
            done += 1
        return Trace(energy, deepest, mean), made

    def _took(self, steps: int, stream: int | np.uint64, change: int) -> None:
        self._steps += steps
        self._stream = np.uint64(stream)
        self._stepper.energy += change

    def __repr__(self) -> str:
        problem = self._problem
        return (
            f"Chain: {problem.kernel} on {len(self.nodes):,} nodes, {describe(problem.energy)}; "
            f"after {self.steps:,} steps, energy {self.energy:g} and depth {self.depth.max()}"
        )


def chain_for(
    problem: Problem, random: np.random.Generator, parent: Indices | None = None
) -> Chain:
    """A chain on a problem that is already set up."""
    chain = Chain.__new__(Chain)
    chain._begin(problem, random, parent)
    return chain
