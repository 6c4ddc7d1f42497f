"""The maze's frame rate with traces on, against the browser's idle rate, and how fast Pause holds.

Run: python benchmarks/maze.py
"""

from playwright.sync_api import Page, sync_playwright

from browser import launch, new_page, serving, visit
from maze_page import frames_until_still, press, resize, wait_until_moving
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


def main() -> None:
    with serving() as server, sync_playwright() as playwright:
        page = new_page(launch(playwright))
        idle = idle_rate(page)
        report("idle frame rate of a blank page", idle, "fps")
        wait_until_moving(visit(page, f"{server.url}/?view=Chain"))
        page.wait_for_timeout(10_000)  # The server loads its other kernels meanwhile.
        for side in SIDES + BEYOND_TARGET:
            resize(page, side)
            rate, name = paint_rate(page), f"{side}x{side}"
            report(f"{name}: new trees painted", rate, "fps")
            target = 0.5 if side in SIDES else None
            report(f"{name}: against the idle rate", rate / idle, at_least=target)
            report(f"{name}: Pause holds after", frames_until_still(page), "frames", at_most=2)
            press(page, "Play")


if __name__ == "__main__":
    main()
