"""How live the Data view stays while it simulates on every core."""

import statistics

from playwright.sync_api import Page, sync_playwright

from browser import launch, new_page, serving, visit
from timing import report

# From a click on an assemblage until the server's new drawing is in the page.
CLICK = """(dot) => new Promise((resolve) => {
    const began = performance.now()
    new MutationObserver((_, observer) => {
        observer.disconnect()
        requestAnimationFrame(() => resolve(performance.now() - began))
    }).observe(dot.closest(".eigentree"), {childList: true})
    dot.dispatchEvent(new MouseEvent("click", {bubbles: true}))
})"""


def click_to_repaint(page: Page) -> list[float]:
    times = []
    for name in ("T02-1", "T09-1") * 15:
        times.append(page.locator(".seriation circle", has_text=name).evaluate(CLICK))
        page.wait_for_timeout(200)
    return times


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        query = "view=Data&seriation.show=graph&study.runs=20000"
        page = visit(new_page(launch(playwright)), f"{server.url}/?{query}")
        page.wait_for_timeout(8_000)  # The server loads its kernels in the background.
        idle = click_to_repaint(page)
        page.get_by_role("button", name="Simulate", exact=True).click()
        page.get_by_text("Loss distributions").wait_for()
        busy = click_to_repaint(page)
    for what, times in (("idle", idle), ("while simulating", busy)):
        report(f"click to repaint, {what}: median", statistics.median(times), "ms")
        report("  slowest", max(times), "ms")
    report("while simulating, against idle", statistics.median(busy) / statistics.median(idle))


if __name__ == "__main__":
    main()
