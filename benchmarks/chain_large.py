"""Time and memory to anneal a big grid into a depth bound."""

import time
import tracemalloc

from eigentree.chains import KERNELS, Chain, DepthBound, Schedule, grid_graph, warm_up
from timing import report

GIVE_UP = 30
"""Seconds."""


def anneal(side: int, bound: int, kernel: str, seconds: float = GIVE_UP) -> Chain:
    """From a uniform tree, raise beta from 0.001 to 10 over five steps per node, until it fits."""
    grid, centre = grid_graph(side, side), (side // 2, side // 2)
    chain = Chain(grid, DepthBound(bound), root=centre, kernel=kernel, seed=0)
    schedule = Schedule((0.001, 0.01, 0.1, 1, 10), len(grid))
    deadline = time.perf_counter() + seconds
    while chain.energy and time.perf_counter() < deadline:
        chain.advance(10_000, schedule)
    return chain


def peak_bytes(side: int, bound: int) -> int:
    """Everything that Python, NumPy and Numba allocate, the NetworkX grid included."""
    tracemalloc.start()
    anneal(side, bound, "mixture")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


if __name__ == "__main__":
    warm_up()
    for kernel in KERNELS:
        began = time.perf_counter()
        chain = anneal(301, 360, kernel)
        outcome = f"gave up at energy {chain.energy:,}" if chain.energy else "energy 0"
        what = f"301x301 to bound 360: {kernel}, {chain.steps:,} steps, {outcome}"
        report(what, time.perf_counter() - began, "s")
    small, large = peak_bytes(101, 120), peak_bytes(301, 360)
    report("301x301: peak memory", large / 1e6, "MB")
    report(
        "Memory per node, 301x301 against 101x101", large / 301**2 / (small / 101**2), at_most=1.2
    )
