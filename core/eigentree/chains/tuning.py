"""Finding how long to run, and whether to temper. All of it ends before the kept draws begin."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from eigentree.chains import exact
from eigentree.chains.energies.terms import hard_terms, terms_of
from eigentree.chains.problem import Problem
from eigentree.chains.team import Effort, Stretch, Team

_R_HAT, _EFFECTIVE = 1.01, 400
"""What the kept run must reach."""
_TRIAL_R_HAT, _TRIAL_EFFECTIVE = 1.1, 100
"""What a trial must reach, for its autocorrelation to be believed."""
_LOOKS, _LOOKS_EACH = 1000, 250
"""The fewest looks at the trees, in all and in each run, by which so low an R-hat can be told."""
_PATIENCE = 1000
"""Steps per node in one trial, after which tempering is tried as well."""
_AMPLE, _CHEAP = 4, 600
"""Up to so many steps a draw, so many autocorrelation times are taken, as a guard against slow
changes that no measure shows. A ladder, whose trades cost more than so few steps, may take more."""


@dataclass
class _Trial:
    team: Team
    spacing: int

    @property
    def looks(self) -> int:
        return max(_LOOKS_EACH, _LOOKS // len(self.team.runs))

    @property
    def cost(self) -> int:
        return self.looks * self.spacing * self.team.width


def settle(
    first: Team, temper: Callable[[], Team] | None, effort: Effort, draws: int
) -> tuple[Team, float]:
    """Run ever longer trials until the runs agree. Returns them, and their steps per free draw.

    If plain chains are slow, ladders from `temper` take turns with them. The first to agree win.
    """

    def trial_of(team: Team) -> _Trial:
        return _Trial(team, team.ladders[0].sweep if team.ladders else max(nodes // 4, 8))

    problem = first.runs[0].problem
    nodes, rival, favour = len(problem.rooted.nodes), None, 1
    lead = trial_of(first)
    while True:
        trial = rival if rival and favour * rival.cost < lead.cost else lead
        team = trial.team
        least = _LOOKS // _TRIAL_EFFECTIVE // 2 * trial.spacing * max(draws, trial.looks)
        effort.expected = effort.done + trial.cost + least * team.width
        taken = team.take(trial.looks, trial.spacing)
        found = effort.reached = taken.found
        hidden = (
            not team.ladders and temper is not None and _may_hide_trees(problem, team.beta, taken)
        )
        if found.worst_r_hat <= _TRIAL_R_HAT and found.worth >= _TRIAL_EFFECTIVE and not hidden:
            return team, _steps_per_free_draw(taken, trial.spacing)
        if trial is lead and temper is not None:
            # Chains that are getting there keep most of the time, since a ladder's steps are dear.
            favour = 1 if hidden else 8 if found.worth >= 15 else favour
            if not rival and trial.looks * trial.spacing >= _PATIENCE * nodes:
                rival = trial_of(temper())
        trial.spacing *= 2 if found.worth >= _TRIAL_EFFECTIVE / 3 else 4


def draw_mixed(
    team: Team, steps: float, effort: Effort, draws: int, trees: bool
) -> tuple[Stretch, int, int]:
    """Draw about every `steps` steps, and again more sparsely if the checks fail.

    Returns the draws of each run, and their burn and thin.
    """
    looks = _Trial(team, 1).looks
    stride = math.ceil(looks / draws)
    thin = max(steps, min(_AMPLE * steps, _CHEAP * (8 if team.ladders else 1))) * max(
        looks / draws, 1
    )
    while True:
        spacing, burn = math.ceil(thin / stride), team.runs[0].steps
        effort.expected = effort.done + draws * stride * spacing * team.width
        taken = team.take(draws, spacing, stride, trees)
        found = effort.reached = taken.found
        if found.worst_r_hat <= _R_HAT and found.worth >= _EFFECTIVE:
            return taken, burn, stride * spacing
        thin *= np.clip(_steps_per_free_draw(taken, spacing) / spacing, 1.5, 4)


def _steps_per_free_draw(taken: Stretch, spacing: int) -> float:
    """The integrated autocorrelation time of the slowest quantity."""
    return spacing * taken.watched.energy.size / max(taken.found.worth, 1)


def _may_hide_trees(problem: Problem, beta: float, taken: Stretch) -> bool:
    """Whether a soft bound is so cold that it may cut the trees apart, as a hard one would.

    Runs that all began on one side would then agree, and be wrong.
    """
    energy, terms = taken.watched.energy, terms_of(problem.energy)
    raised = (energy > energy.min()).mean()
    if len(terms) > 1:  # The other terms keep the energy moving, so go by the price of a breach.
        bounds = hard_terms(problem.energy, math.inf)
        cold = any(term in bounds and 5 <= scale * beta < math.inf for scale, term in terms)
    else:
        cold = raised <= (0.5 if exact.can_enumerate(problem.rooted.graph) else 0.01)
    return bool(cold) and problem.unreachable(math.inf) is not None
