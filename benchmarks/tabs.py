"""The server's memory while 50 tabs are opened, used and closed. Run: python benchmarks/tabs.py"""

import time

import psutil
from playwright.sync_api import Browser, sync_playwright

from browser import launch, new_page, open_view, serving, visit
from timing import report

WARM_TABS, TABS = 10, 50
SESSION_SECONDS = 12
"""The server ends a closed tab's session after 5 seconds, and collects its garbage after that."""


def use_a_tab(browser: Browser, url: str) -> None:
    """It is closed in the middle of the checks."""
    page = visit(new_page(browser), url)
    page.locator(".trim input").press("ArrowLeft")
    for view in ("Data", "Spectra", "Losses", "Chain", "Checks"):
        open_view(page, view)
        page.wait_for_timeout(700)
    page.close()


def megabytes_after(tabs: int, browser: Browser, url: str, process: psutil.Process) -> float:
    for _ in range(tabs):
        use_a_tab(browser, url)
    time.sleep(SESSION_SECONDS)
    return process.memory_info().rss / 1e6


if __name__ == "__main__":
    with sync_playwright() as playwright, serving() as server:
        setting = launch(playwright), server.url, psutil.Process(server.pid)
        before = megabytes_after(WARM_TABS, *setting)
        report(f"Memory after {WARM_TABS} tabs, which load every library", before, "MB")
        for done in (TABS // 2, TABS):
            after = megabytes_after(TABS // 2, *setting)
            report(f"After {done} more", after, "MB")
        report(f"After {TABS} tabs, against before", after / before, at_most=1.1)
        report("Processor use with all tabs closed", setting[2].cpu_percent(3), "%", at_most=2)
