"""The kernels on one target, each given the same processor time."""

import math
import time
from dataclasses import replace
from itertools import count
from typing import Any

from eigentree.chains import KERNELS, TEMPERING, Chain, Tempering
from eigentree.support import Floats, Progress, collect_warnings, limits, silent
from eigentree_dashboard.views.chain.mixing import TRUSTED, Spread, Turnover, block_means, trapped
from eigentree_dashboard.views.chain.settings import ChainSettings

_TURN_SECONDS = 0.05
_ROUNDS = 60
_SWEEP = 1_000
"""The least steps between trades, which cost as much as some hundreds."""


class _Lane:
    def __init__(self, settings: ChainSettings, progress: Progress) -> None:
        self._kernel, nodes = settings.kernel, len(settings.graph)
        self._chain: Chain | Tempering
        with collect_warnings() as warnings:
            if settings.tempered:
                self._chain = settings.ladder(sweep=max(nodes, _SWEEP), progress=progress)
                self._stride: tuple[float, ...] = (self._chain.sweep,)
            else:
                # Often enough to lose little, and seldom enough that measuring costs little.
                thin = min(nodes, 8 * math.isqrt(nodes))
                self._chain, self._stride = settings.chain(), (thin, settings.schedule.betas[-1])
            trial = self._chain.copy()
            self._time(trial, 1)  # Loading the compiled code is no part of the race.
        self._cut_off = any("cannot reach" in warning for warning in warnings)
        self._draws = next(2**k for k in count() if self._time(trial, 2**k)[0] > _TURN_SECONDS / 12)
        self.depths, self.energies = list[Floats](), list[Floats]()
        self.turnover, self._seconds = Turnover(), 0.0

    def _time(self, chain: Any, draws: int) -> tuple[float, Any]:
        began = time.thread_time()
        trace = chain.trace(draws, *self._stride)
        return time.thread_time() - began, trace

    def run_until(self, seconds: float) -> None:
        while self._seconds < seconds:
            spent, trace = self._time(self._chain, self._draws)
            self._seconds += spent
            self.depths.append(block_means(trace.mean_depth))
            self.energies.append(block_means(trace.energy))
            self.turnover.add(self._chain.parent)
        self.turnover.end_round(self._chain.parent)

    def standing(self, energy: Spread, depth: Spread, is_trapped: bool) -> dict[str, Any]:
        """A quantity that never changed is evidence of nothing, and is passed over."""
        size = min((one.size for one in (energy, depth) if not math.isnan(one.size)), default=0.0)
        doubt = "" if size >= TRUSTED else "not mixed yet" if size else "no change seen"
        return {
            "kernel": self._kernel,
            "parent": self._chain.parent,
            "rate": size / (self._seconds / 2),
            "steps_per_second": self._chain.steps / self._seconds,
            "doubt": doubt or "trapped" * (is_trapped or self._cut_off),
        }


class Race:
    """At the last beta of the schedule. The seed gives every kernel the same first tree."""

    def __init__(
        self, settings: ChainSettings, rounds: int = _ROUNDS, progress: Progress = silent
    ) -> None:
        self._beta, self._rounds, self._done = settings.schedule.betas[-1], rounds, 0
        kernels = [*KERNELS, *[TEMPERING] * (len(settings.graph) <= limits.VIEW_TEMPERED)]
        self._lanes = [_Lane(replace(settings, kernel=kernel), progress) for kernel in kernels]
        self._floor = 0 if settings.plain and settings.can_be_met else None

    def run_round(self, progress: Progress = silent) -> dict[str, Any]:
        """Returns the standings, with each kernel's `rate` in effective samples per second."""
        self._done += 1
        for index, lane in enumerate(self._lanes):
            progress(index, len(self._lanes))
            lane.run_until(self._done * _TURN_SECONDS)
        energies = [Spread.of(lane.energies) for lane in self._lanes]
        depths = [Spread.of(lane.depths) for lane in self._lanes]
        stuck = trapped(energies, depths, [lane.turnover.mean for lane in self._lanes], self._floor)
        lanes = list(map(_Lane.standing, self._lanes, energies, depths, stuck))
        finished = self._done >= self._rounds
        outcome = "no kernel has mixed well enough to be ranked"
        if trusted := [lane for lane in lanes if not lane["doubt"]]:
            best = max(trusted, key=lambda lane: lane["rate"])
            outcome = f"{best['kernel']} {'wins' if finished else 'leads'}"
        when = f"At beta {self._beta:g}, after {self._done * _TURN_SECONDS:.1f} s each"
        when = when.replace("inf", "∞")
        return {"lanes": lanes, "finished": finished, "summary": f"{when}, {outcome}."}
