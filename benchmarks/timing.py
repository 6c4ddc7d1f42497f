"""Timing and reporting shared by the benchmarks."""

import time
from collections.abc import Callable


def best_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The shortest wall time of `work`, which is the least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def report(
    what: str,
    value: float,
    unit: str = "x",
    *,
    at_least: float | None = None,
    at_most: float | None = None,
) -> None:
    """Print one figure and, if it has a target, whether that was met."""
    verdict = ""
    if at_least is not None:
        verdict = f"target at least {at_least:,g}: {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"target at most {at_most:,g}: {'met' if value <= at_most else 'MISSED'}"
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    print(f"{what:<66} {number:>12} {unit:<8} {verdict}".rstrip(), flush=True)
