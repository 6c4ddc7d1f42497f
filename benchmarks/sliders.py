"""From a slider to the repainted page, in Chromium. Run: python benchmarks/sliders.py"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page, expect, sync_playwright

from browser import DASHBOARD, launch, new_page, serving, visit
from eigentree import write_table
from random_table import random_table
from release import COMMIT, released
from timing import report

VIEWS = ("Spectra", "Losses", "Acceptance")
REBUILDING = (sys.executable, Path(__file__).with_name("sliders_baseline.py"))
Times = dict[tuple[str, str], float]
_WRITE = """
import sys, eigentree, random_table
eigentree.write_graph(random_table.random_table(5, seed=1).graph(2), sys.argv[1])
eigentree.write_table(random_table.random_table(1000), sys.argv[2])
"""

# A repaint ends with the first frame after both the new label and the last drawing on any canvas.
_STOPWATCH = """
window.watch = {}
const mark = () => requestAnimationFrame(() => setTimeout(() => watch.end = performance.now()))
addEventListener("keydown", () => watch = {start: performance.now()}, true)
const draw = CanvasRenderingContext2D.prototype.stroke
let marked = false
CanvasRenderingContext2D.prototype.stroke = function (...args) {
  if (!marked) {
    marked = true
    queueMicrotask(() => { marked = false; watch.end = null; mark() })
  }
  return draw.apply(this, args)
}
window.follow = (label) => new MutationObserver(() => {
  if (!watch.labelled) { watch.labelled = true; mark() }
}).observe(label.closest(".eigentree"), {childList: true})
"""
_SETTLED = "watch.labelled && watch.end && performance.now() - watch.end > 900"


def repaint_ms(page: Page, slider: str, moves: int) -> float:
    """The median over single steps of the slider, each to a position that is new."""
    page.locator(f"#{slider}").evaluate("label => follow(label)")
    times = []
    for _ in range(moves):
        page.locator(f".{slider} input").press("ArrowLeft")
        page.wait_for_function(_SETTLED, polling=200)
        times.append(float(page.evaluate("watch.end - watch.start")))
    return statistics.median(times)


def catch_up_ms(browser: Browser, url: str) -> float:
    """From the end of a quick drag to and fro until the page shows where the slider stopped."""
    page = opened(browser, url, "Acceptance")
    box = page.locator(".trim .MuiSlider-thumb").bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    for shift in (-150, 0, -180):
        page.mouse.move(x + shift, y, steps=60)
    page.mouse.up()
    start = time.perf_counter()
    page.locator("#trim", has_text=page.locator(".trim input").input_value()).wait_for()
    seconds = time.perf_counter() - start
    page.close()
    return 1000 * seconds


def opened(browser: Browser, url: str, view: str) -> Page:
    page = new_page(browser)
    page.add_init_script(_STOPWATCH)
    visit(page, f"{url}/?view={view}")
    page.wait_for_timeout(1000)
    if view != "Checks":
        expect(page.locator(".pending, .outdated, .busy, .stale")).to_have_count(0, timeout=120_000)
    return page


def all_views(browser: Browser, url: str, moves: int) -> Times:
    times = {}
    for view in VIEWS:
        page = opened(browser, url, view)
        # The tolerance changes no plot in Spectra.
        for slider in ("trim",) if view == "Spectra" else ("tolerance", "trim"):
            times[view, slider] = repaint_ms(page, slider, moves)
        page.close()
    return times


def during_checks(browser: Browser, url: str, moves: int) -> float:
    """Each move restarts the checks, and the next one comes while they run."""
    page = opened(browser, url, "Checks")
    milliseconds = repaint_ms(page, "tolerance", moves)
    assert page.locator(".stale").count(), "The checks ended before the last move."
    page.close()
    return milliseconds


def against_baselines(browser: Browser, folder: Path, moves: int) -> Times:
    files = folder / "observed.gml", folder / "small.parquet"
    words = (*DASHBOARD, files[0], "--table", files[1], "--no-show")
    with released() as env:
        # The release writes the files, so that it can read them.
        scripts = Path(env["RELEASE"], "benchmarks")
        subprocess.run([sys.executable, "-c", _WRITE, *files], env=env, cwd=scripts, check=True)
        with serving(*words, env=env) as server:
            before = all_views(browser, server.url, moves)
    with serving(*words) as server:
        now = all_views(browser, server.url, moves)
    with serving(*REBUILDING, *files) as server:
        rebuilt = all_views(browser, server.url, moves)
    for (view, slider), milliseconds in now.items():
        report(f"{view}, {slider}: slider to repaint with 1,000 runs", milliseconds, "ms")
        report("  speed-up over pn.bind", rebuilt[view, slider] / milliseconds, at_least=5)
        report(f"  speed-up over {COMMIT}", before[view, slider] / milliseconds, at_least=1)
    total = sum(now.values())
    report("All five moves: speed-up over pn.bind", sum(rebuilt.values()) / total, at_least=5)
    report(f"  speed-up over {COMMIT}", sum(before.values()) / total, at_least=1)
    return now


def learned(browser: Browser, moves: int) -> None:
    with serving() as server:
        spectral, ours = (
            repaint_ms(opened(browser, server.url, f"Losses&learned={flag}"), "tolerance", moves)
            for flag in (0, 1)
        )
    report("Losses, tolerance, shipped example: learned loss", ours, "ms")
    report("  against the spectral loss", ours / spectral, at_most=1.25)


def at_scale(browser: Browser, folder: Path, few: Times, moves: int) -> None:
    write_table(random_table(1_000_000), big := folder / "big.parquet")
    with serving(*DASHBOARD, folder / "observed.gml", "--table", big, "--no-show") as server:
        many = all_views(browser, server.url, moves)
        dragged = catch_up_ms(browser, server.url)
        busy = during_checks(browser, server.url, moves)
        peak = peak_bytes(server.pid)
    with serving() as server:
        example = during_checks(browser, server.url, moves)
    for (view, slider), milliseconds in few.items():
        what = f"{view}, {slider}: 1,000,000 runs against 1,000"
        report(what, many[view, slider] / milliseconds, at_most=1.5)
    report("  all five moves", sum(many.values()) / sum(few.values()), at_most=1.5)
    report("Catching up after a long drag, 1,000,000 runs", dragged, "ms")
    report("Tolerance to repaint while checks run, shipped example", example, "ms")
    report("  against Acceptance with no checks", example / few["Acceptance", "tolerance"])
    report("Tolerance to repaint while checks run, 1,000,000 runs", busy, "ms")
    report("Server's peak memory with 1,000,000 runs", peak / 1e9, "GB", at_most=2)


def peak_bytes(pid: int) -> int:
    """Linux keeps the true peak. Elsewhere, this is the memory in use now."""
    status = Path(f"/proc/{pid}/status")
    if not status.exists():
        return psutil.Process(pid).memory_info().rss
    return 1024 * int(status.read_text().split("VmHWM:")[1].split()[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moves", type=int, default=7)
    parser.add_argument("--learned", action="store_true", help="also under the learned loss")
    parser.add_argument("--million", action="store_true", help="also with 1,000,000 runs")
    options = parser.parse_args()
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        chromium = launch(playwright)
        times = against_baselines(chromium, Path(scratch), options.moves)
        if options.learned:
            learned(chromium, options.moves)
        if options.million:
            at_scale(chromium, Path(scratch), times, options.moves)
