"""Several chains, run side by side into one set of draws."""

from __future__ import annotations

import math
from collections.abc import Hashable

import numpy as np

from eigentree.aliases import Graph, Seed
from eigentree.chains.arguments import generator
from eigentree.chains.chain import chain_for
from eigentree.chains.draws import Draws
from eigentree.chains.energies import Energy
from eigentree.chains.kernels import DEFAULT_KERNEL
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, as_schedule
from eigentree.chains.starts import allowed_parents
from eigentree.progress import Progress, silent


def sample_trees(
    graph: Graph,
    energy: Energy,
    *,
    beta: float | Schedule,
    root: Hashable | None = None,
    kernel: str = DEFAULT_KERNEL,
    chains: int = 1,
    burn: int | None = None,
    draws: int = 1000,
    thin: int | None = None,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Draws:
    """Draw spanning trees with probability in proportion to exp(-beta * energy)."""
    problem, schedule = Problem(graph, energy, root, kernel), as_schedule(beta)
    problem.check(schedule.betas[-1])
    thin = 20 * len(graph) if thin is None else thin
    burn = 50 * thin if burn is None else burn
    parents = np.empty((chains, draws, len(graph)), np.uint32)
    results = []
    for index, random in enumerate(generator(seed).spawn(chains)):
        chain = chain_for(problem, random)
        if schedule.betas[0] == math.inf:
            chain._plant(allowed_parents(problem, chain, random))
        chain.advance(burn, schedule)
        trace, made = chain._record(thin, schedule, parents[index])
        results.append((*trace, made))
        progress(index + 1, chains)
    e, deepest, mean, made = map(np.array, zip(*results, strict=True))
    return Draws(e, deepest, mean, made, burn, thin, problem, schedule, None, parents)
