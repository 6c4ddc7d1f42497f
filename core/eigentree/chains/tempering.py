"""Replica exchange, step by step."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from eigentree.chains.arguments import valid_beta
from eigentree.chains.chain import Trace, Watched
from eigentree.chains.energies.terms import Energy, require_bounds
from eigentree.chains.kernels import DEFAULT_KERNEL
from eigentree.chains.ladder import Ladder, Level, Trade, tune
from eigentree.chains.problem import Problem
from eigentree.chains.starts import enter_bound
from eigentree.chains.walker import Walker, finish
from eigentree.support.arguments import generator, whole
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Graph, Ints, Seed

TEMPERING = "tempering"
"""Its name where a kernel is asked for."""


@dataclass(frozen=True, eq=False)
class Rung:
    """One rung, and the tree that is on it now."""

    beta: float
    softened: bool
    """Whether its energy is the hard bound made soft, with nothing else."""
    replica: int
    """The rung on which this tree's chain began."""
    energy: float
    parent: Ints


class Tempering(Watched):
    """Chains at rising betas that trade their trees. The coldest samples the target exactly.

    The ladder is tuned at the outset, to at most `rungs` rungs, and then stays as it is. A hard
    bound is the top of a ladder of soft ones, so every allowed tree is within reach. A step is one
    of `kernel` on every rung, and trades come every `sweep` steps: by default, one per node. The
    path does not depend on how the steps are split between calls.

    >>> from eigentree import DegreeBound, grid_graph
    >>> ladder = Tempering(grid_graph(5, 5), DegreeBound(2), float("inf"), rungs=4, seed=1)
    >>> trades = ladder.advance(10_000)
    >>> [rung.softened for rung in ladder.rungs], ladder.energy, ladder.trips > 0
    ([True, True, True, False], 0, True)
    """

    _walker: Ladder

    def __init__(
        self,
        graph: Graph,
        energy: Energy,
        beta: float,
        *,
        root: Hashable | None = None,
        kernel: str = DEFAULT_KERNEL,
        rungs: int | None = None,
        sweep: int | None = None,
        seed: Seed = None,
        start: Graph | None = None,
        progress: Progress = silent,
    ) -> None:
        beta, random = valid_beta(beta), generator(seed)
        problem = Problem(graph, energy, root, kernel)
        most = sys.maxsize if rungs is None else whole(rungs, "The number of rungs", 2)
        self.sweep = len(graph) if sweep is None else whole(sweep, "The steps of a sweep", 1)
        require_bounds(energy, beta)
        problem.check(beta)
        first = Walker(problem, random, None if start is None else problem.rooted.parents(start))
        levels: list[Level] = []
        for _ in enter_bound(first, random, beta):
            progress(0, 2)
        for _ in tune(problem, beta, random, first.tree.parent, levels, most):
            progress(1, 2)
        self._walker = Ladder(levels, random, first.tree.parent, self.sweep)

    @property
    def rungs(self) -> list[Rung]:
        """From hot to cold."""
        ladder = self._walker
        return [
            Rung(
                beta=schedule.betas[0],
                softened=walker.problem is not ladder.problem,
                replica=replica,
                energy=walker.energy,
                parent=ladder.problem.rooted.signed_parents(walker.tree.parent),
            )
            for walker, schedule, replica in zip(
                ladder.walkers, ladder.schedules, ladder.replicas, strict=True
            )
        ]

    @property
    def trips(self) -> int:
        """How often a tree has come all the way from the hottest rung to the coldest."""
        return self._walker.trips

    def advance(self, steps: int) -> list[Trade]:
        """Take `steps` steps on every rung, and tell of the trades that were tried."""
        ladder = self._walker
        ladder.trades = trades = deque[Trade]()
        finish(ladder.advance(whole(steps, "The number of steps", 0)))
        ladder.trades = deque(maxlen=0)
        return list(trades)

    def trace(self, draws: int, thin: int) -> Trace:
        """Advance by `thin` steps `draws` times, and measure the coldest tree after each."""
        return self._trace(draws, thin, self._walker.schedules[-1])

    def __repr__(self) -> str:
        betas = ", ".join(f"{rung.beta:.3g}" for rung in self.rungs)
        return f"Tempering at betas {betas}: {self.trips:,} trips in {self.steps:,} steps"
