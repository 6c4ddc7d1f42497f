"""A chain's state, and the bookkeeping around the loops that change it."""

from __future__ import annotations

import copy
import math
from collections.abc import Iterator
from typing import Self

import numpy as np

from eigentree.chains import kernels, proposals
from eigentree.chains.arrays import Exchange, Indices, Tree
from eigentree.chains.kernels import KERNELS, Measures
from eigentree.chains.problem import Problem
from eigentree.chains.randomness import roll
from eigentree.chains.schedule import Schedule, settles_at, stretches
from eigentree.chains.stepper import Move, Stepper
from eigentree.chains.target import as_one
from eigentree.chains.tree import rooted_tree
from eigentree.chains.wilson import new_stream, uniform_parents
from eigentree.support.types import Ints


def blank_measures(problem: Problem, *shape: int, trees: bool = False) -> Measures:
    """Room for an array of draws."""
    return Measures(
        energy=np.empty(shape, problem.number),
        max_depth=np.empty(shape, np.int64),
        mean_depth=np.empty(shape),
        mean_parent=np.empty(shape),
        edge_score=np.empty(shape),
        parents=np.empty((*shape, len(problem.rooted.nodes) * trees), np.uint32),
    )


def part(measures: Measures, where: int | slice) -> Measures:
    """A view of some of the draws."""
    return Measures._make(array[where] for array in measures)


def finish(work: Iterator[None]) -> None:
    """Do long work without watching it."""
    for _ in work:
        pass


class Walker(Stepper):
    """Long work is a generator that pauses every few hundredths of a second, to be watched."""

    _alone = True
    """Whether nothing comes between its steps, so that one call can take many draws."""

    def __init__(
        self, problem: Problem, random: np.random.Generator, parent: Indices | None = None
    ) -> None:
        self.problem = problem
        self.steps = 0
        self.moves = 0
        """The steps so far that changed the tree."""
        self._kernel = KERNELS.index(problem.kernel)
        self._stream = new_stream(random)
        self.replant(uniform_parents(problem.rooted, random) if parent is None else parent)

    def replant(self, parent: Indices) -> None:
        rooted = self.problem.rooted
        self.plant(rooted_tree(rooted.adjacency, parent, rooted.root))

    @property
    def edges(self) -> Ints:
        """The numbers of the tree's edges."""
        return np.delete(self.tree.up, self.problem.rooted.root).astype(np.int64)

    def propose(self) -> Exchange:
        """A symmetric proposal for the caller to judge: a swap. The graph must not be a tree."""
        stream, randomness = roll(self._stream)
        self._took(1, stream)
        proposals.swap(self.problem.rooted.adjacency, self.tree, randomness)
        return Exchange(*self.tree.offers[0].tolist())

    def log_ratio(self, move: Exchange, beta: float) -> float:
        """The log of the target's probability after `move` over that before."""
        change = as_one(*self.cost(move))
        return -change if change == 0 or math.isinf(change) else -beta * change

    def make(self, move: Exchange) -> None:
        """Accept the last proposal."""
        super().make(move)
        self.moves += 1

    def trade_with(self, other: Walker) -> None:
        """Exchange trees with a walker on the same graph."""
        ours = self.tree
        self.plant(other.tree)
        other.plant(ours)

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.plant(Tree._make(array.copy() for array in self.tree))
        return twin

    def step(self, beta: float) -> Move:
        stream, randomness = roll(self._stream)
        if self.problem.rooted.is_tree:
            move = Move(self.problem.kernel, beta)
        else:
            move = self.attempt(self._kernel, randomness, beta)
        self._took(1, stream)
        return move

    def advance(self, steps: int, schedule: Schedule) -> Iterator[None]:
        problem = self.problem
        if problem.rooted.is_tree:
            self.steps += steps
            return
        for length, beta in stretches(schedule, self.steps, steps, problem.piece):
            if problem.target is None:
                for _ in range(length):
                    self.step(beta)
            else:
                state = (problem.rooted.adjacency, self.tree, problem.target, self._kernel)
                self._took(length, *kernels.run(*state, self._stream, length, beta))
            yield

    def record(self, thin: int, schedule: Schedule, out: Measures) -> Iterator[None]:
        """Fill `out` with a draw after every `thin` steps."""
        problem, done = self.problem, 0
        batch = problem.piece // thin if self._alone and not problem.rooted.is_tree else 0
        while done < len(out.energy):
            if batch and problem.target is not None and self.steps >= settles_at(schedule):
                beta, some = schedule.betas[-1], part(out, slice(done, done + batch))
                state = (problem.rooted.adjacency, self.tree, problem.target, self._kernel)
                result = kernels.record(*state, self._stream, thin, beta, some)
                self._took(len(some.energy) * thin, *result)
                done += batch
            else:
                yield from self.advance(thin, schedule)
                kernels.measure(self.tree, float(self.energy), out, done)
                done += 1
            yield

    def _took(self, steps: int, stream: int | np.uint64, moves: int = 0) -> None:
        self.steps += steps
        self.moves += moves
        self._stream = np.uint64(stream)
