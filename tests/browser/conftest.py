import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from browser import launch, new_page, serving, visit

expect.set_options(timeout=60_000)


@pytest.fixture(scope="package")
def missing():
    """What to call with advice when a browser is not installed. CI must have them all."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="package")
def chromium(missing):
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error:
            missing(
                "needs Chromium: run `playwright install chromium`, or set CHROMIUM to its path"
            )
        yield browser
        browser.close()


@pytest.fixture(scope="package")
def server():
    """The dashboard with its shipped example."""
    with serving() as running:
        yield running


@pytest.fixture
def open_page(chromium, server):
    """`open_page("?view=Chain")` opens a tab, which must run without errors or outside requests."""
    pages, problems = [], []

    def watch(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            problems.append(f"request to {request.url}")

    def open_(query="", url=None):
        page = new_page(chromium)
        pages.append(page)
        page.on("request", watch)
        page.on("pageerror", lambda error: problems.append(f"script error: {error.stack}"))
        return visit(page, f"{url or server.url}{query}")

    yield open_
    for page in pages:
        page.close()
    assert not problems, "\n".join(problems)
