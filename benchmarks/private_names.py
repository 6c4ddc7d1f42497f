"""What each private name in internals.py saves a slider. Run: python benchmarks/private_names.py"""

import statistics
import sys
from contextlib import ExitStack, closing

from playwright.sync_api import sync_playwright

from browser import DASHBOARD, launch, serving
from sliders import opened, repaint_ms
from timing import report

WITHOUT = {
    "nothing": "pass",
    "the short debounce": "del internals.Undebounced._debounce",
    "sending at once": "internals.send_at_once = id",
    "unlinking the busy flag": "internals.unlink_busy_flag = id",
}
MOVES = 11


def main() -> None:
    with sync_playwright() as playwright, ExitStack() as stack:
        browser, pages = launch(playwright), {}
        for name, patch in WITHOUT.items():
            code = f"from eigentree_dashboard import internals; {patch}; {DASHBOARD[-1]}"
            server = stack.enter_context(serving(sys.executable, "-c", code, "--no-show"))
            pages[name] = stack.enter_context(closing(opened(browser, server.url, "Acceptance")))
        # In turns, so that other work on the machine slows all alike.
        turns = [
            [repaint_ms(page, "tolerance", 1) for page in pages.values()] for _ in range(MOVES)
        ]
    ours, *others = map(statistics.median, zip(*turns, strict=True))
    report("Tolerance to repaint", ours, "ms")
    for name, milliseconds in zip(list(WITHOUT)[1:], others, strict=True):
        report(f"  times as long without {name}", milliseconds / ours)


if __name__ == "__main__":
    main()
