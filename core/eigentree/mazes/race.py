"""The kernels on one target, each given the same processor time."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass

import numpy as np

from eigentree.aliases import Ints
from eigentree.chains import KERNELS, Chain, effective_size
from eigentree.mazes.setup import Setup
from eigentree.progress import Progress, silent

_TURN_SECONDS = 0.05
_ROUNDS = 60
_DRAWS = 8_000
"""A lane that has more keeps every other one, and draws half as often from then on."""
_TRUSTED = 20
"""An effective sample size below this is itself too uncertain to rank by."""


@dataclass(frozen=True)
class Standing:
    kernel: str
    parent: Ints
    rate: float
    """Effective samples per second."""
    steps_per_second: float
    doubt: str


class _Lane:
    def __init__(self, setup: Setup, kernel: str, beta: float) -> None:
        self._kernel, self._beta = kernel, beta
        self._chain = Chain(
            setup.graph, setup.bound, root=setup.root, kernel=kernel, seed=setup.seed
        )
        self._chain.trace(1, 1, beta)  # Loading the compiled code is no part of the race.
        self._draws = np.empty((2, 0))
        self._thin, self._batch, self._seconds = 1, 1, 0.0

    def run_until(self, seconds: float) -> None:
        while self._seconds < seconds:
            began = time.thread_time()
            trace = self._chain.trace(self._batch, self._thin, self._beta)
            spent = time.thread_time() - began
            self._seconds += spent
            self._draws = np.hstack([self._draws, [trace.mean_depth, trace.energy]])
            if spent < _TURN_SECONDS / 8:
                self._batch = min(2 * self._batch, _DRAWS // 4)
            if self._draws.shape[1] > _DRAWS:
                self._draws = self._draws[:, ::-2][:, ::-1]
                self._thin, self._batch = 2 * self._thin, max(self._batch // 2, 1)

    def standing(self) -> Standing:
        """The first half is burn-in. A quantity that never changed is evidence of nothing."""
        sizes = [effective_size(row[len(row) // 2 :]) for row in self._draws]
        size = min((size for size in sizes if not math.isnan(size)), default=0.0)
        doubt = "" if size >= _TRUSTED else "not mixed yet" if size else "nothing changed"
        rate, pace = size / (self._seconds / 2), self._chain.steps / self._seconds
        return Standing(self._kernel, self._chain.parent, rate, pace, doubt)


class Race:
    """At the last beta of the setup's schedule. The seed gives every kernel the same first tree."""

    def __init__(self, setup: Setup, rounds: int = _ROUNDS) -> None:
        self._beta, self._rounds, self._done = setup.schedule.betas[-1], rounds, 0
        self._lanes = [_Lane(setup, kernel, self._beta) for kernel in KERNELS]
        self.standings: list[Standing] = []

    @property
    def finished(self) -> bool:
        return self._done >= self._rounds

    def run_round(self, progress: Progress = silent) -> None:
        self._done += 1
        for index, lane in enumerate(self._lanes):
            progress(index, len(self._lanes))
            lane.run_until(self._done * _TURN_SECONDS)
        self.standings = [lane.standing() for lane in self._lanes]

    @property
    def summary(self) -> str:
        when = f"At beta {self._beta:g}, after {self._done * _TURN_SECONDS:.1f} s each"
        trusted = [standing for standing in self.standings if not standing.doubt]
        if not trusted:
            return f"{when}, no kernel has mixed well enough to be ranked."
        best = max(trusted, key=lambda standing: standing.rate)
        return f"{when}, {best.kernel} {'wins' if self.finished else 'leads'}."
