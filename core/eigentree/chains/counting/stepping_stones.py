"""The share of all trees that meet a bound, as a product of ratios along a ladder of betas.

With Z(beta) the sum of exp(-beta * energy) over the trees, Z(0) counts them all and Z(inf) those
within the bound. Draws on two neighbouring rungs each estimate Z halfway between them, relative to
their own. The share of draws of energy 0 on the last rung gives the step from there to inf.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import logsumexp, stdtrit

from eigentree.chains.ladder import climb, settled_energies
from eigentree.chains.problem import Problem
from eigentree.chains.starts import first_walker
from eigentree.chains.walker import Walker
from eigentree.support.progress import Progress
from eigentree.support.threads import run_all
from eigentree.support.types import Floats

_CHAINS = 8
"""In each direction."""
_FEWEST_DRAWS = 48
_TAIL = float(stdtrit(2 * (_CHAINS - 1), 0.975))


def log_share(
    problem: Problem,
    precision: float,
    steps: int,
    random: np.random.Generator,
    threads: int,
    progress: Progress,
) -> tuple[float, float]:
    """The natural logarithm of the share, and the half-width of its interval.

    A trial sets the length of a fresh run, which alone gives the result. Stopping as soon as an
    interval looked narrow would favour the intervals that are too narrow.
    """
    found: list[float] = []
    ladder = climb(Walker(problem, random), math.inf, 4 * _FEWEST_DRAWS, found)
    run_all([ladder], 1, lambda: progress(0, steps))
    betas = np.array(found)
    per_draw = 2 * _CHAINS * len(betas) * len(problem.rooted.nodes)
    most = max(steps // per_draw * 3 // 4, _FEWEST_DRAWS)

    def run(draws: int, progress: Progress) -> tuple[float, float, float]:
        return _combine(_climb_all(problem, betas, draws, random, threads, progress), draws)

    def needed(draws: int) -> int:
        *_, error = run(draws, lambda *_: progress(0, steps))
        # The gap between the directions adds about one error, and the trial's own may be low.
        return int(min(draws * ((_TAIL + 2.2) * error / precision) ** 2, most))

    draws = needed(_FEWEST_DRAWS)
    if draws > 12 * _FEWEST_DRAWS:  # So short a trial says little about so long a run.
        draws = needed(draws // 12)
    estimate, margin, _ = run(max(draws, _FEWEST_DRAWS), progress)
    return estimate, margin


def _climb_all(
    problem: Problem,
    betas: Floats,
    draws: int,
    random: np.random.Generator,
    threads: int,
    progress: Progress,
) -> Floats:
    """Log means, by direction, chain, rung, and whether toward the next rung or the one before.

    Half the chains climb from a uniform tree, and half descend from one inside the bound. Chains
    that lag behind their beta then err in opposite directions, and widen the interval.
    """
    means = np.zeros((2, _CHAINS, len(betas), 2))
    halves = np.diff(betas, prepend=0) / 2
    seeds, done = random.integers(2**63, size=(2, _CHAINS)), np.zeros((2, _CHAINS), int)

    def walk(down: int, chain: int) -> Iterator[None]:
        own, energies = np.random.default_rng(seeds[down, chain]), np.empty(draws)
        walker = first_walker(problem, own, math.inf if down else 0)
        if down:  # That first tree is far from typical.
            yield from settled_energies(walker, betas[-1], energies)
        for rung in range(len(betas))[:: -1 if down else 1]:
            yield from settled_energies(walker, betas[rung], energies)
            last = rung == len(betas) - 1
            onward = np.where(energies, -np.inf, 0) if last else -halves[rung + 1] * energies
            means[down, chain, rung] = logsumexp([onward, halves[rung] * energies], axis=1)
            done[down, chain] += 1

    jobs = [walk(*place) for place in np.ndindex(seeds.shape)]
    run_all(jobs, threads, lambda: progress(int(done.sum()), done.size * len(betas)))
    return means - math.log(draws)


def _combine(means: Floats, draws: int) -> tuple[float, float, float]:
    """The estimate, the half-width of its interval, and its standard error by the jackknife."""

    def pooled(chains: Floats) -> Floats:
        onward, back = np.moveaxis(logsumexp(chains, axis=1) - math.log(chains.shape[1]), -1, 0)
        total: Floats = (onward - back).sum(axis=-1)
        return total

    up, down = pooled(means)
    without_one = np.array([pooled(np.delete(means, chain, axis=1)) for chain in range(_CHAINS)])
    if not np.isfinite(without_one).all():  # Hardly a chain ever met the bound.
        return float(pooled(means.reshape(1, -1, *means.shape[2:]))[0]), math.inf, math.inf
    error = math.sqrt((_CHAINS - 1) * without_one.var(axis=0).sum()) / 2
    # Draws that all agree, as under a loose bound, still leave room for what they missed.
    unseen = 10 / (2 * _CHAINS * draws)
    return (up + down) / 2, abs(up - down) / 2 + _TAIL * error + unseen, error + unseen / 4
