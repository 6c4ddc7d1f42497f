"""The maze's frame rate with traces on, against the browser's idle rate and the last release.

Run: python benchmarks/maze.py
"""

import subprocess
import sys
from collections.abc import Mapping
from contextlib import closing

from playwright.sync_api import Browser, Page, sync_playwright

from browser import launch, new_page, serving, visit
from maze_page import frames_until_still, press, resize, wait_until_moving
from release import COMMIT, WARM_UP, released
from timing import report

SIDES = (11, 21, 31, 51, 101)
BEYOND_TARGET = (201, 301)
SECONDS = 6


def idle_rate(page: Page) -> float:
    script = """async (seconds) => {
        const nextFrame = () => new Promise(requestAnimationFrame)
        const start = await nextFrame()
        let frames = 0, now = start
        for (; now - start < 1000 * seconds; frames++) now = await nextFrame()
        return 1000 * frames / (now - start)
    }"""
    return float(page.evaluate(script, 3))


def paint_rate(page: Page) -> float:
    """Paints per second that showed another tree than the paint before."""
    script = """async (canvas, seconds) => {
        const [start, paints] = [performance.now(), canvas.newTrees]
        await new Promise((done) => setTimeout(done, 1000 * seconds))
        return 1000 * (canvas.newTrees - paints) / (performance.now() - start)
    }"""
    return float(page.locator("#maze").evaluate(script, SECONDS))


def measure(browser: Browser, env: Mapping[str, str] | None = None) -> dict[int, tuple[float, int]]:
    """For each side of the grid, the rate of painting and the frames that Pause takes to hold."""
    found = {}
    with serving(env=env) as server, closing(new_page(browser)) as page:
        wait_until_moving(visit(page, f"{server.url}/?view=Chain"))
        page.wait_for_timeout(10_000)  # The server loads its other kernels meanwhile.
        for side in SIDES + BEYOND_TARGET:
            resize(page, side)
            found[side] = paint_rate(page), frames_until_still(page)
            press(page, "Play")
    return found


def tempering_rate(browser: Browser) -> float:
    with serving() as server, closing(new_page(browser)) as page:
        link = "?view=Chain&chain.size=25x25&chain.kernel=tempering"
        wait_until_moving(visit(page, f"{server.url}/{link}"))
        page.wait_for_timeout(10_000)
        return paint_rate(page)


def main() -> None:
    with released() as env, sync_playwright() as playwright:
        subprocess.run([sys.executable, "-c", WARM_UP], env=env, check=True)
        browser = launch(playwright)
        idle = idle_rate(new_page(browser))
        now, before = measure(browser), measure(browser, env)
        tempering = tempering_rate(browser)
    report("idle frame rate of a blank page", idle, "fps")
    report("25x25, tempering on 8 rungs: against the idle rate", tempering / idle, at_least=0.5)
    for side, (rate, frames) in now.items():
        name, target = f"{side}x{side}", 0.5 if side in SIDES else None
        report(f"{name}: new trees painted", rate, "fps")
        report(f"{name}: against the idle rate", rate / idle, at_least=target)
        report(f"{name}: against {COMMIT}", rate / before[side][0])
        report(f"{name}: Pause holds after", frames, "frames", at_most=2)


if __name__ == "__main__":
    main()
