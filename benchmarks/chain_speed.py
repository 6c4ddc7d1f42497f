"""Steps per second on one core against NetworkX, and Wilson's algorithm against NetworkX's."""

import math
from collections.abc import Callable
from functools import partial

import networkx as nx
import numpy as np

from chain_baseline import NetworkXChain
from eigentree.chains import KERNELS, Chain, DepthBound, grid_graph, uniform_tree, warm_up
from eigentree.chains.graphs import RootedGraph
from eigentree.chains.wilson import uniform_parents
from timing import best_seconds, report

TARGETS = {
    (11, 10): {"swap": 400, "reparent": 3_000},
    (51, 60): {"swap": 2_000, "reparent": 15_000},
}
Runs = dict[str, tuple[Callable[[], object], int]]


def rates(runs: Runs, rounds: int) -> dict[str, float]:
    """Each run's best count per second. They take turns, so a busy spell hits all alike."""
    best = dict.fromkeys(runs, math.inf)
    for _ in range(rounds):
        for name, (work, _count) in runs.items():
            best[name] = min(best[name], best_seconds(work, 1))
    return {name: count / best[name] for name, (_, count) in runs.items()}


def kernels(side: int, bound: int) -> None:
    grid, energy, root = grid_graph(side, side), DepthBound(bound), (side // 2, side // 2)
    burnt = Chain(grid, energy, root=root, seed=0)
    burnt.advance(1000 * len(grid), 1)
    steps = 30_000 // len(grid)
    baseline = NetworkXChain(grid, burnt.tree(), bound, seed=0)
    runs: Runs = {"NetworkX swap": (partial(baseline.advance, steps, 1), steps)}
    for kernel in KERNELS:
        chain = Chain(grid, energy, root=root, kernel=kernel, seed=1, start=burnt.tree())
        runs[kernel] = (partial(chain.advance, 200_000, 1), 200_000)
    written = Chain(grid, lambda tree: energy(tree), root=root, kernel="swap", start=burnt.tree())
    runs["swap, energy in Python"] = (partial(written.advance, steps, 1), steps)

    found, case = rates(runs, 40), f"{side}x{side}, bound {bound}"
    for name, rate in found.items():
        report(f"{case}: {name}", rate, "steps/s")
    for kernel in KERNELS:
        ratio, target = found[kernel] / found["NetworkX swap"], TARGETS[side, bound].get(kernel)
        report(f"{case}: {kernel} against NetworkX", ratio, at_least=target)


def wilson() -> None:
    grid, random = grid_graph(11, 11), np.random.default_rng(0)
    rooted, unseen = RootedGraph(grid), [grid.copy() for _ in range(500)]
    found = rates(
        {
            "networkx.random_spanning_tree": (lambda: nx.random_spanning_tree(grid), 1),
            "uniform_tree": (lambda: all(uniform_tree(grid, seed=random) for _ in range(500)), 500),
            "uniform_tree, first call on a graph": (
                lambda: all(uniform_tree(unseen.pop(), seed=random) for _ in range(50)),
                50,
            ),
            "Wilson's walk alone": (
                lambda: [uniform_parents(rooted, random) for _ in range(2000)],
                2000,
            ),
        },
        10,
    )
    for name, rate in found.items():
        report(f"11x11: {name}", rate, "trees/s")
    baseline = found.pop("networkx.random_spanning_tree")
    for name, rate in found.items():
        target = 10_000 if name == "uniform_tree" else None
        report(f"11x11: {name} against NetworkX", rate / baseline, at_least=target)


if __name__ == "__main__":
    from threadpoolctl import threadpool_limits

    warm_up()
    for side, bound in TARGETS:
        kernels(side, bound)
    with threadpool_limits(1):
        wilson()
