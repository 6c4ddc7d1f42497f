"""Several chains, run side by side into one set of draws."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np

from eigentree.chains import tuning
from eigentree.chains.arguments import require_graph
from eigentree.chains.diagnostics import Diagnostics
from eigentree.chains.draws import Draws
from eigentree.chains.energies.terms import Energy, require_bounds
from eigentree.chains.feasibility import has_one_tree
from eigentree.chains.kernels import KERNELS, best_kernel
from eigentree.chains.ladder import Ladder, Level, tune
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, as_schedule, settles_at
from eigentree.chains.starts import enter_bound, unlike_start
from eigentree.chains.team import Effort, Team
from eigentree.chains.tempering import TEMPERING
from eigentree.chains.walker import Walker
from eigentree.support import limits
from eigentree.support.arguments import generator, whole
from eigentree.support.errors import InputError, unknown, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.threads import thread_count
from eigentree.support.types import Graph, Seed

_RUNS = 4
"""That share the work of a lone chain. It cannot follow the cores, or the draws would too."""
_BUDGET = 600
_LIVE_NODES = 40_000_000
"""In all the chains that run at once, at about 90 bytes each."""
_SWEEP = 500
"""Fewer steps between trades would spend most of the time in Python."""


def sample_trees(
    graph: Graph,
    energy: Energy,
    *,
    beta: float | Schedule,
    root: Hashable | None = None,
    kernel: str | None = None,
    chains: int = 1,
    burn: int | None = None,
    draws: int = 1000,
    thin: int | None = None,
    budget: float | None = None,
    keep_trees: bool = True,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Draws:
    """Draw spanning trees with probability in proportion to exp(-beta * energy).

    Runs from unlike starts set the burn-in and the spacing, with tempering where that is needed,
    and go on until R-hat is at most 1.01 and the effective size at least 400. If `budget` seconds
    (600) run out first, this raises `NotMixedError`. With `thin`, a draw comes after just so many
    steps, and draws that did not mix are only warned of. With `burn` as well, nothing is tried out.

    At infinite beta every draw has energy 0. A bound scaled by inf, as in `math.inf * DepthBound(3)
    + TotalWeight()`, holds at any beta. The seed fixes the draws, whatever `threads` and `budget`.

    >>> from eigentree import DepthBound, grid_graph
    >>> drawn = sample_trees(grid_graph(5, 5), DepthBound(5), beta=math.inf, root=(2, 2), seed=1)
    >>> int(drawn.max_depth.max()), drawn.diagnostics.status
    (5, 'mixed')
    """
    require_graph(graph)
    settings = energy, as_schedule(beta), kernel, chains, burn, draws, thin, budget, keep_trees
    return Sampling(len(graph), *settings, seed, threads).run(graph, root, progress)


@dataclass
class Sampling:
    """The settings of `sample_trees`. They are checked before the graph need be built."""

    nodes: int
    energy: Energy
    schedule: Schedule
    kernel: str | None
    chains: int
    burn: int | None
    draws: int
    thin: int | None
    budget: float | None
    keep_trees: bool
    seed: Seed
    threads: int | None

    def __post_init__(self) -> None:
        self.chains = whole(self.chains, "The number of chains", 1)
        self.draws = whole(self.draws, "The number of draws", 1)
        self.burn = burn = None if self.burn is None else whole(self.burn, "Burn", 0)
        self.thin = None if self.thin is None else whole(self.thin, "Thin", 1)
        self._random, self._threads = generator(self.seed), thread_count(self.threads)
        if self.kernel not in (None, *KERNELS, TEMPERING):
            raise unknown("kernel", self.kernel, (*KERNELS, TEMPERING))
        if self.budget is not None and not (isinstance(self.budget, Real) and self.budget > 0):
            raise InputError(
                f"The budget must be a number of seconds above 0, not {self.budget!r}."
            )
        limits.require_at_most(self.chains, limits.CHAINS, "chains")
        limits.require_at_most(self.chains * self.draws, limits.RUNS, "draws")
        limits.require_at_most(self.chains * self.nodes, _LIVE_NODES, "nodes in all the chains")
        kept = self.chains * (self.draws if self.keep_trees else 1) * self.nodes
        limits.require_at_most(kept, limits.TABLE_EDGES, "nodes in the trees to be kept")
        whole(self.chains * ((burn or 0) + self.draws * (self.thin or 1)), "The steps in all", 1)
        self._beta, self._settles = self.schedule.betas[-1], settles_at(self.schedule)
        require_bounds(self.energy, self._beta)
        self._annealing = False
        if burn is not None and burn < self._settles:
            if self._beta == math.inf or self.kernel == TEMPERING:
                raise InputError(
                    f"The schedule reaches {self._beta:g} after {self._settles:,} steps, so burn "
                    "must be at least that."
                )
            self.thin = self.thin or min(10 * self.nodes, 100_000)
            self._annealing = burn + self.thin <= self._settles

    def run(self, graph: Graph, root: Hashable | None, progress: Progress = silent) -> Draws:
        beta, burn, thin = self._beta, self.burn, self.thin
        named = self.kernel if self.kernel in KERNELS else None
        problem = Problem(graph, self.energy, root, named or best_kernel(self.energy, beta))
        (problem.check_alone if self._annealing else problem.check)(beta)
        hard = problem.hard(beta)
        alone = problem.rooted.is_tree or bool(hard and has_one_tree(problem.rooted, hard))
        if alone:
            burn, thin = self._settles if burn is None else burn, thin or 1
        tunes = burn is None or thin is None
        runs = _RUNS if self.chains == 1 and thin is None else self.chains
        each = math.ceil(self.draws * self.chains / runs)
        # A function in Python would gain nothing from threads, and may not be safe on them.
        effort = Effort(self._threads if problem.target else 1, self.budget or _BUDGET, progress)
        if thin is not None and burn is not None:
            effort.budget, effort.expected = self.budget or math.inf, runs * (burn + each * thin)

        team = self._start(problem, runs, tunes, effort)
        plain = team
        if not (alone or self._annealing) and (
            self.kernel == TEMPERING or problem.unreachable(beta)
        ):
            team = self._tempered(plain, effort)
            effort.expected = effort.expected * team.width // runs
        team.advance_to(burn or 0)
        if tunes:
            helps = team is plain and beta > 0 and problem.has_soft_terms(beta)
            temper = (lambda: self._tempered(plain, effort)) if helps else None
            team, steps = tuning.settle(team, temper, effort, each)
        if thin is None:
            taken, burn, thin = tuning.draw_mixed(team, steps, effort, each, self.keep_trees)
        else:
            burn = team.runs[0].steps
            effort.budget = self.budget or math.inf
            effort.expected = effort.done + each * thin * team.width
            taken = team.take(each, thin, trees=self.keep_trees)

        def rows(values: np.ndarray, stride: int = 1) -> np.ndarray:
            kept = values[:, stride - 1 :: stride]
            return kept.reshape(self.chains, -1, *values.shape[2:])[:, -self.draws :]

        watched, ladders = taken.watched, team.ladders
        stride = watched.energy.shape[1] // each
        return Draws(
            energy=rows(watched.energy, stride),
            max_depth=rows(watched.max_depth, stride),
            mean_depth=rows(watched.mean_depth, stride),
            moves=taken.moves.reshape(self.chains, -1).sum(axis=1)
            * self.draws
            * self.chains
            // (runs * each),
            burn=burn,
            thin=thin,
            diagnostics=self._judged(taken.found, alone),
            ladder=tuple(one.betas[0] for one in ladders[0].schedules) if ladders else (),
            _problem=problem,
            _schedule=self.schedule,
            _seed=int(self.seed) if isinstance(self.seed, Integral) else None,
            _parents=rows(taken.parents) if self.keep_trees else rows(taken.parents)[:, -1:],
        )

    def _start(self, problem: Problem, runs: int, unlike: bool, effort: Effort) -> Team:
        """Plain chains inside any hard bound, and past the schedule unless draws come along it."""
        randoms = [np.random.default_rng(seed) for seed in self._random.integers(2**63, size=runs)]
        walkers = [
            Walker(problem, random, unlike_start(problem.rooted, random, index * unlike))
            for index, random in enumerate(randoms)
        ]
        team = Team(walkers, self.schedule, effort)
        lead = self._settles if self.burn is None else min(self.burn, self._settles)

        def start(walker: Walker, random: np.random.Generator) -> Iterator[None]:
            yield from enter_bound(walker, random, 0)
            yield from walker.advance(lead, self.schedule)
            if self._beta == math.inf:
                yield from enter_bound(walker, random, math.inf)

        effort.run(list(map(start, walkers, randoms)))
        return team

    def _tempered(self, plain: Team, effort: Effort) -> Team:
        """A ladder for each run, which goes on from its tree. All have the same rungs."""
        first, levels = plain.runs[0], list[Level]()
        most = max(_LIVE_NODES // (len(plain.runs) * self.nodes), 2)
        effort.run([tune(first.problem, self._beta, self._random, first.tree.parent, levels, most)])
        sweep = max(self.nodes, min(_SWEEP, (self.thin or 10**9) // 4) * bool(first.problem.target))
        ladders = [
            Ladder(levels, self._random, run.tree.parent, sweep, run.steps) for run in plain.runs
        ]
        return Team(ladders, self.schedule, effort)

    def _judged(self, found: Diagnostics, alone: bool) -> Diagnostics:
        if alone:
            verdict = "Only one tree is possible, and every draw is that tree."
            return replace(found, status="one tree", verdict=verdict)
        if self._annealing:
            verdict = "Beta changed between the draws, so they have no one target to mix to."
            return replace(found, status="annealing", verdict=verdict)
        if found.status in ("frozen", "not mixed"):
            warn(found.verdict)
        return found if self.thin else found.of_fewer(self.chains * self.draws)
