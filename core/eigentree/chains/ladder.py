"""A ladder of betas that tunes itself, and replica exchange on it. Counting climbs one too."""

from __future__ import annotations

import copy
import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigentree.chains.arrays import Indices
from eigentree.chains.energies.terms import BoundTerm, terms_of
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, as_schedule
from eigentree.chains.walker import Walker, blank_measures
from eigentree.support.types import Floats

Level = tuple[Problem, float]
"""What one rung samples: an energy, and its beta."""

_LAST_SHARE = 0.3
"""A climb ends where this share of the draws has energy 0."""
_SETTLED_SHARE = 0.8
"""On the way to a finite beta, it also ends where this share has one least energy."""
_COLDEST = 1e9
_SOFT_RUNGS, _RUNGS = 8, 32
"""The most rungs under bounds alone, and under any other energy. The hottest are left out."""


def settled_energies(walker: Walker, beta: float, out: Floats, sweeps: int = 1) -> Iterator[None]:
    """Settle at `beta`, and then fill `out` with a draw after every `sweeps` steps per node."""
    thin, schedule = sweeps * len(walker.tree.parent), as_schedule(beta)
    measures = blank_measures(walker.problem, len(out))
    yield from walker.advance(thin * (len(out) // 5 + 5), schedule)
    yield from walker.record(thin, schedule, measures)
    out[:] = measures.energy


def climb(
    walker: Walker, top: float, draws: int, betas: list[float], slowest: int = 1
) -> Iterator[None]:
    """Fill `betas` from 0 up to below `top`, spaced so that neighbours' energies overlap.

    A gap of one over the energy's standard deviation lets about half of their trades through. Where
    the energy drifts slowly, the draws are spread out, up to `slowest` steps per node.
    """
    beta, unit, sweeps, energies = 0.0, 0.0, 1, np.empty(draws)
    while beta < top and beta <= _COLDEST * unit:
        yield from settled_energies(walker, beta, energies, sweeps)
        least, spread = energies.min(), float(energies.std())
        share = (energies == least).mean()
        arrived = least == 0 and share >= _LAST_SHARE
        if beta and not arrived and sweeps < slowest and np.diff(energies).std() <= 0.7 * spread:
            sweeps *= 2
            continue
        betas.append(beta)
        if arrived or share >= (_SETTLED_SHARE if top < math.inf else 1):
            return
        unit = unit or 1 / spread
        beta += 1 / max(spread, 1 / max(beta, unit))


def tune(
    problem: Problem,
    beta: float,
    random: np.random.Generator,
    parent: Indices,
    levels: list[Level],
    most: int,
) -> Iterator[None]:
    """Fill `levels`, from hot to cold, with the target last. `parent` is any allowed tree.

    A hard bound is first reached through soft ones, and then whatever else the energy holds is
    cooled inside it. A bound that cannot cut the trees apart is softened only if it stands alone.
    """
    hard, nodes = problem.hard(beta), len(parent)
    draws, slowest = 32 if nodes > 2_000 else 64, 32 if problem.target else 2
    cooling: list[float] = []
    if beta < math.inf:
        yield from climb(Walker(problem, random, parent), beta, draws, cooling, slowest)
    levels[:] = [(problem, rung) for rung in (*cooling, beta)]
    if hard is not None and (problem.unreachable(beta) or not problem.has_soft_terms(beta)):
        soft, softening = Problem(problem.rooted, hard, None, problem.kernel), list[float]()
        yield from climb(Walker(soft, random), math.inf, draws, softening, slowest)
        inside = levels if problem.has_soft_terms(beta) else levels[-1:]
        levels[:] = [(soft, rung) for rung in softening[1 - _SOFT_RUNGS :]] + inside
        if len(inside) > 1:  # The two legs meet at beta 0, so neither can lose its hot end.
            levels[:] = _fewer(levels, len(levels) - len(inside), min(most, 2 * _RUNGS))
            return
    bounds = all(isinstance(term, BoundTerm) for _, term in terms_of(problem.energy))
    del levels[: -min(most, _SOFT_RUNGS if bounds else _RUNGS)]
    if len(levels) == 1:
        levels *= 2


def _fewer(levels: list[Level], joint: int, most: int) -> list[Level]:
    spread = np.linspace(0, len(levels) - 1, max(most - 1, 2)).round().astype(int)
    return levels if len(levels) <= most else [levels[i] for i in sorted({joint, *spread.tolist()})]


@dataclass(frozen=True)
class Trade:
    """Two neighbours' try at trading their trees."""

    step: int
    rung: int
    """The hotter of the two, counted from the hottest."""
    probability: float
    accepted: bool


class Ladder(Walker):
    """The walker on the coldest rung, with one on each hotter rung that keeps pace with it.

    After every `sweep` steps, neighbours try to trade: the even pairs and the odd ones by turns,
    so that a replica keeps its direction until it is refused.
    """

    _alone = False

    def __init__(
        self,
        levels: Sequence[Level],
        random: np.random.Generator,
        parent: Indices,
        sweep: int,
        steps: int = 0,
    ) -> None:
        self._hotter = [Walker(problem, random, parent) for problem, _ in levels[:-1]]
        super().__init__(levels[-1][0], random, parent)
        for walker in self.walkers:
            walker.steps = steps
        self.schedules = [as_schedule(beta) for _, beta in levels]
        self.sweep = sweep
        self.replicas = list(range(len(levels)))
        self.trips = 0
        """How often a replica has come from the hottest rung to the coldest."""
        self.trades: deque[Trade] = deque(maxlen=0)
        """Give it room to keep them."""
        self._warmed: set[int] = set()
        self._random = np.random.default_rng(random.integers(2**63))

    @property
    def walkers(self) -> list[Walker]:
        return [*self._hotter, self]

    def copy(self) -> Self:
        twin = super().copy()
        twin._hotter = [walker.copy() for walker in self._hotter]
        twin.replicas, twin._warmed = self.replicas.copy(), self._warmed.copy()
        twin.trades, twin._random = self.trades.copy(), copy.deepcopy(self._random)
        return twin

    def advance(self, steps: int, schedule: Schedule | None = None) -> Iterator[None]:
        """Each rung keeps to its own beta, whatever `schedule`."""
        stop = self.steps + steps
        while self.steps < stop:
            some = min(stop - self.steps, self.sweep - self.steps % self.sweep)
            for walker, own in zip(self.walkers, self.schedules, strict=True):
                yield from Walker.advance(walker, some, own)
            if self.steps % self.sweep == 0:
                self._trade()
                yield

    def _trade(self) -> None:
        replicas = self.replicas
        self._warmed.add(replicas[0])
        for rung in range(self.steps // self.sweep % 2, len(replicas) - 1, 2):
            chance = self._chance(rung)
            if accepted := self._random.random() < chance:
                self.walkers[rung].trade_with(self.walkers[rung + 1])
                replicas[rung], replicas[rung + 1] = replicas[rung + 1], replicas[rung]
            self.trades.append(Trade(self.steps, rung, chance, accepted))
        if replicas[-1] in self._warmed:
            self._warmed.remove(replicas[-1])
            self.trips += 1

    def _chance(self, rung: int) -> float:
        """The Metropolis rule for both rungs' targets together."""
        hot, cold = self.walkers[rung : rung + 2]
        low, high = (one.betas[0] for one in self.schedules[rung : rung + 2])
        if hot.problem is not cold.problem:  # The colder is uniform inside the hotter's bound.
            return float(hot.energy == 0)
        rise = hot.energy - cold.energy
        return 1.0 if rise <= 0 or low == high else math.exp((low - high) * rise)
