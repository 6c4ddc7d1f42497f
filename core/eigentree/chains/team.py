"""Several runs that work side by side, under one account of progress and one budget."""

from __future__ import annotations

import math
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from eigentree.chains.arrays import Indices
from eigentree.chains.diagnostics import Diagnostics, judge
from eigentree.chains.energies.terms import require_not_negative
from eigentree.chains.kernels import Measures
from eigentree.chains.ladder import Ladder
from eigentree.chains.schedule import Schedule
from eigentree.chains.walker import Walker, blank_measures, part
from eigentree.support.errors import InputError
from eigentree.support.progress import Progress
from eigentree.support.threads import run_all
from eigentree.support.types import Ints

_HOPELESS = 3
"""Work is given up early once its pace shows that it needs this many times the budget."""


class NotMixedError(InputError):
    """The budget ran out before the chains had mixed. `reached` is the last check, if any."""

    def __init__(self, message: str, reached: Diagnostics | None = None) -> None:
        super().__init__(message)
        self.reached = reached


class Effort:
    """Runs jobs on threads, reports the steps of all its teams, and stops at the budget."""

    def __init__(self, threads: int, budget: float, progress: Progress) -> None:
        self.teams: list[Team] = []
        self.budget = budget
        """In seconds. It decides whether there are draws, and never which."""
        self.expected = 0
        """The steps in all, as far as is known."""
        self.reached: Diagnostics | None = None
        self._threads, self._progress, self._began = threads, progress, math.inf

    @property
    def done(self) -> int:
        return sum(team.work for team in self.teams)

    def run(self, jobs: Sequence[Iterator[None]]) -> None:
        idle, since, before, due = self.done, math.inf, 0, 0.0

        def watch() -> None:
            nonlocal since, before, due
            if (now := time.monotonic()) < due:
                return
            done, due = self.done, now + 0.02
            self._progress(done, max(self.expected, done, 1))
            if done > idle and since == math.inf:  # The wait for the compiler does not count.
                self._began, since, before = min(self._began, now), now, done
            paced = now - since > 10 and done > before
            left = (now - since) * (self.expected - done) / (done - before) if paced else 0
            if now - self._began > self.budget or left > _HOPELESS * self.budget:
                raise self._failure(left)

        run_all(jobs, min(self._threads, len(jobs) or 1), watch)
        self._progress(self.done, max(self.expected, self.done, 1))

    def _failure(self, left: float) -> NotMixedError:
        reached = f"At the last check, {self.reached.figures}. " if self.reached else ""
        needs = f"They need at least {left:,.0f} s more. " if left >= 1 else ""
        return NotMixedError(
            f"The chains have not mixed within the budget of {self.budget:g} s, so there are no "
            f"draws. {reached}{needs}Raise the budget, or ask for a lower beta or a looser bound.",
            self.reached,
        )


class Stretch(NamedTuple):
    """What a team drew. Each array has a row for each run."""

    watched: Measures
    parents: Indices
    moves: Ints
    found: Diagnostics


class Team:
    """Plain chains, or ladders of them."""

    def __init__(self, runs: Sequence[Walker], schedule: Schedule, effort: Effort) -> None:
        self.runs = runs
        self.ladders = [run for run in runs if isinstance(run, Ladder)]
        self.width = sum(len(one.walkers) for one in self.ladders) or len(runs)
        """The chains in all."""
        self.beta = schedule.betas[-1]
        self._schedule, self._effort, self._begun = schedule, effort, runs[0].steps
        effort.teams.append(self)

    @property
    def work(self) -> int:
        """The steps of all its chains."""
        return sum(run.steps - self._begun for run in self.runs) * self.width // len(self.runs)

    def advance_to(self, step: int) -> None:
        runs = [run for run in self.runs if run.steps < step]
        self._run([run.advance(step - run.steps, self._schedule) for run in runs])

    def take(self, draws: int, spacing: int, stride: int = 1, trees: bool = False) -> Stretch:
        """Watch each run every `spacing` steps. A draw is the last of `stride` such looks."""
        runs, problem = self.runs, self.runs[0].problem
        direct = trees and stride == 1
        out = blank_measures(problem, len(runs), draws * stride, trees=direct)
        shape = len(runs), draws if trees else 1, len(problem.rooted.nodes)
        parents = out.parents if direct else np.empty(shape, np.uint32)
        moves, trips = np.array([run.moves for run in runs]), self._trips()

        def job(index: int) -> Iterator[None]:
            size = draws * stride if direct else draws * stride // shape[1]
            for place in range(1 if direct else shape[1]):
                some = part(part(out, index), slice(place * size, (place + 1) * size))
                yield from runs[index].record(spacing, self._schedule, some)
                parents[index, -1 if direct else place] = runs[index].tree.parent

        self._run([job(index) for index in range(len(runs))])
        traces = {name: row for name, row in out._asdict().items() if name != "parents"}
        found = judge(traces, self._trips() - trips if self.ladders else None)
        return Stretch(out, parents, np.array([run.moves for run in runs]) - moves, found)

    def _trips(self) -> int:
        return sum(ladder.trips for ladder in self.ladders)

    def _run(self, jobs: Sequence[Iterator[None]]) -> None:
        self._effort.run(jobs)
        if self.beta == math.inf:
            require_not_negative(self.runs[0].problem.energy, min(run.energy for run in self.runs))
