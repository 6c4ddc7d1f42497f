"""Driving the Chain view, for its browser tests and benchmarks."""

from playwright.sync_api import Page, expect


def step_shown(page: Page) -> int:
    return int(page.locator("#step").inner_text().replace(",", ""))


def wait_until_moving(page: Page) -> None:
    step = page.locator("#step")
    for _ in range(2):  # The first change may be a restart.
        expect(step).not_to_have_text(step.inner_text(), timeout=180_000)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


def enter(page: Page, label: str, text: str) -> None:
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def resize(page: Page, side: int) -> None:
    enter(page, "Size", f"{side}x{side}")
    expect(page.get_by_label("Root", exact=True)).to_have_value(f"{side // 2},{side // 2}")
    wait_until_moving(page)


def frames_until_still(page: Page, watch: int = 40) -> int:
    """Press Pause, and return the last of the next frames in which the picture still changed."""
    script = """async (canvas, watch) => {
        const look = () => canvas.toDataURL()
        const nextFrame = () => new Promise(requestAnimationFrame)
        await nextFrame()
        canvas.getRootNode().querySelector("#play").click()
        let [before, last] = [look(), 0]
        for (let frame = 1; frame <= watch; frame++) {
            await nextFrame()
            const now = look()
            if (now !== before) [before, last] = [now, frame]
        }
        return last
    }"""
    return int(page.locator("#maze").evaluate(script, watch))
