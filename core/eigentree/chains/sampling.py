"""Several chains, run side by side into one set of draws."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from numbers import Integral

import numpy as np

from eigentree.chains.arguments import require_graph
from eigentree.chains.draws import Draws
from eigentree.chains.energies.terms import Energy, describe, hard_terms, terms_of
from eigentree.chains.kernels import DEFAULT_KERNEL
from eigentree.chains.problem import Problem
from eigentree.chains.schedule import Schedule, as_schedule, settles_at
from eigentree.chains.starts import enter_bound
from eigentree.chains.threads import run_all, thread_count
from eigentree.chains.walker import Walker, blank_measures, part
from eigentree.support import limits
from eigentree.support.arguments import generator, whole
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Graph, Seed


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
    keep_trees: bool = True,
    seed: Seed = None,
    threads: int | None = None,
    progress: Progress = silent,
) -> Draws:
    """Draw spanning trees with probability in proportion to exp(-beta * energy).

    Each chain starts from its own uniform tree, takes `burn` steps, and then gives a draw after
    every `thin` steps. By default those are 200 and 10 steps per node, and the burn-in starts
    counting where a schedule reaches its last beta. At infinite beta every draw has energy 0.
    A bound scaled by inf, as in `math.inf * DepthBound(3) + TotalWeight()`, holds at any beta.
    Chains that froze or did not mix are warned of. The seed fixes the result, whatever `threads`.

    >>> from eigentree import DepthBound, grid_graph
    >>> drawn = sample_trees(grid_graph(5, 5), DepthBound(5), beta=math.inf, root=(2, 2), seed=1)
    >>> int(drawn.max_depth.max()), drawn.diagnostics.status
    (5, 'mixed')
    """
    require_graph(graph)
    schedule, nodes = as_schedule(beta), len(graph)
    chains, draws = whole(chains, "The number of chains", 1), whole(draws, "The number of draws", 1)
    burn = settles_at(schedule) + 200 * nodes if burn is None else whole(burn, "Burn", 0)
    thin = min(10 * nodes, 100_000) if thin is None else whole(thin, "Thin", 1)
    threads = thread_count(threads)
    limits.require_at_most(chains, limits.CHAINS, "chains")
    limits.require_at_most(chains * draws, limits.RUNS, "draws")
    kept = chains * (draws if keep_trees else 1) * nodes
    limits.require_at_most(kept, limits.TABLE_EDGES, "nodes in the trees to be kept")
    seeds = generator(seed).integers(2**63, size=chains)
    problem = Problem(graph, energy, root, kernel)
    problem.check_alone(schedule.betas[-1])

    hard_from = settles_at(schedule) if schedule.betas[-1] == math.inf else None
    if hard_from is not None:
        _require_bounds(energy)
    if hard_from is not None and hard_from > burn:
        raise InputError(
            f"The schedule reaches inf after {hard_from:,} steps, so burn must be at least that."
        )
    out = blank_measures(problem, chains, draws, trees=keep_trees)
    last = np.empty((chains, 1, nodes), np.uint32)
    steps, moves = np.zeros(chains, np.int64), np.zeros(chains, np.int64)

    def stages(index: int, walker: Walker, random: np.random.Generator) -> Iterator[None]:
        yield from enter_bound(walker, random, 0)
        if hard_from is not None:
            yield from walker.advance(hard_from, schedule)
            yield from enter_bound(walker, random, math.inf)
        yield from walker.advance(burn - walker.steps, schedule)
        before = walker.moves
        yield from walker.record(thin, schedule, part(out, index))
        moves[index], last[index] = walker.moves - before, walker.tree.parent

    def job(index: int) -> Iterator[None]:
        random = np.random.default_rng(seeds[index])
        walker = Walker(problem, random)
        for _ in stages(index, walker, random):
            steps[index] = walker.steps
            if hard_from is not None and problem.target is None and walker.energy < 0:
                raise InputError(
                    "Infinite beta needs an energy that is never below 0, but the "
                    f"{describe(energy)} gave {walker.energy:g}."
                )
            yield

    total = whole(chains * (burn + draws * thin), "The number of steps in all", 1)
    # A function in Python would gain nothing from threads, and may not be safe on them.
    run_all(
        [job(index) for index in range(chains)],
        1 if problem.target is None else min(threads, chains),
        lambda: progress(int(steps.sum()), total),
    )

    result = Draws(
        energy=out.energy,
        max_depth=out.max_depth,
        mean_depth=out.mean_depth,
        moves=moves,
        burn=burn,
        thin=thin,
        _problem=problem,
        _schedule=schedule,
        _seed=int(seed) if isinstance(seed, Integral) else None,
        _mean_parent=out.mean_parent,
        _parents=out.parents if keep_trees else last,
    )
    if result.diagnostics.status in ("frozen", "not mixed"):
        warn(result.diagnostics.verdict)
    return result


def _require_bounds(energy: Energy) -> None:
    """At infinite beta a chain only descends, and would stop at the first local minimum."""
    hard = hard_terms(energy, math.inf)
    for scale, term in terms_of(energy):
        if scale and (scale < 0 or term not in hard):
            raise InputError(
                f"Infinite beta suits only bounds, and the {describe(energy)} has more. Use a "
                "finite beta, with the bound made hard (--hard, or math.inf * bound). For the "
                "tree of least weight, use `eigentree lightest`."
            )
