"""Memory of the server and the page over a long animation, and the work left when it ends.

Run: python benchmarks/maze_memory.py [--minutes 10] [--side 51]
"""

import argparse
import statistics
import time
from collections.abc import Callable

import psutil
from playwright.sync_api import sync_playwright

from browser import launch, new_page, open_view, serving, visit
from maze_page import resize, step_shown, wait_until_moving
from timing import report

SAMPLES = 30
SETTLING_SECONDS = 30
"""The kernels load, and the traces and the album for the GIF fill up."""


def busy_share(server: psutil.Process, wait: Callable[[float], None]) -> float:
    """The server's use of one core, in percent, after a moment to settle."""
    wait(2)
    server.cpu_percent()
    wait(5)
    return server.cpu_percent()


def report_growth(what: str, megabytes: list[float]) -> None:
    """Compare the last fifth of the samples with the first."""
    fifth = len(megabytes) // 5
    first, last = statistics.median(megabytes[:fifth]), statistics.median(megabytes[-fifth:])
    report(f"{what}, at the start", first, "MB")
    report(f"{what}, at the end", last, "MB")
    report(f"{what}, end against start", last / first, at_most=1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--side", type=int, default=51, help="of the grid")
    options = parser.parse_args()
    with serving() as running, sync_playwright() as playwright:
        server, page = psutil.Process(running.pid), new_page(launch(playwright))

        def wait(seconds: float) -> None:
            page.wait_for_timeout(1000 * seconds)

        wait_until_moving(visit(page, f"{running.url}/?view=Chain"))
        resize(page, options.side)
        tools = page.context.new_cdp_session(page)
        wait(SETTLING_SECONDS)
        resident, heap, start = [], [], step_shown(page)
        for _ in range(SAMPLES):
            wait(60 * options.minutes / SAMPLES)
            tools.send("HeapProfiler.collectGarbage")
            usage = tools.send("Runtime.getHeapUsage")
            heap.append((usage["usedSize"] + usage.get("backingStorageSize", 0)) / 1e6)
            resident.append(server.memory_info().rss / 1e6)
        report(f"steps shown in {options.minutes:g} minutes", step_shown(page) - start, "")
        report_growth("server's resident memory", resident)
        report_growth("page's script memory", heap)
        report("server's processor use while playing", busy_share(server, wait), "%")
        open_view(page, "Losses")
        report("the same with another view on show", busy_share(server, wait), "%", at_most=2)
        open_view(page, "Chain")
        wait_until_moving(page)
        page.close()
        time.sleep(10)  # The server frees the session.
        report("the same after the tab has closed", busy_share(server, time.sleep), "%", at_most=2)


if __name__ == "__main__":
    main()
