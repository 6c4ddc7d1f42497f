"""Each view, briefly, in Firefox. Playwright cannot drive a stock Firefox, so Selenium does."""

import os
import shutil

import networkx as nx
import pytest
from selenium import webdriver
from selenium.common.exceptions import JavascriptException, StaleElementReferenceException
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from browser import LAPTOP
from eigentree.choice import compare

# Panel nests shadow roots, which no selector of Selenium's crosses.
FIND = """
const [selector, text, hidden] = arguments, roots = [document], found = []
for (const root of roots) {
  found.push(...root.querySelectorAll(selector))
  for (const {shadowRoot} of root.querySelectorAll("*")) if (shadowRoot) roots.push(shadowRoot)
}
return found.filter((element) =>
  (element.shadowRoot ?? element).textContent.includes(text)
  && (hidden || element.checkVisibility()))
"""
INKED = """
const canvas = arguments[0], copy = new OffscreenCanvas(64, 64).getContext("2d")
copy.drawImage(canvas, 0, 0, 64, 64)
return new Set(new Uint32Array(copy.getImageData(0, 0, 64, 64).data.buffer)).size > 20
"""


class Firefox:
    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.errors = driver, downloads, []
        driver.script.add_javascript_error_handler(self._record)

    def _record(self, entry):
        """With the place, since the message alone names only a variable of minified code."""
        frames = (entry.stacktrace or {}).get("callFrames", [])
        places = ["{functionName} {url}:{lineNumber}:{columnNumber}".format(**f) for f in frames]
        self.errors.append("\n    ".join([entry.text, *places]))

    def until(self, condition, what=""):
        passing = (JavascriptException, StaleElementReferenceException)
        return WebDriverWait(self.driver, 60, 0.5, passing).until(lambda _: condition(), what)

    def all(self, selector, text="", hidden=False):
        return self.driver.execute_script(FIND, selector, text, hidden)

    def find(self, selector, text="", hidden=False):
        return self.until(lambda: self.all(selector, text, hidden), f"{selector} {text}")[0]

    def open(self, view):
        self.find("[role=tab]", view).click()
        self.until(lambda: f"view={view}" in self.driver.current_url)

    def painted(self):
        self.until(lambda: any(self.driver.execute_script(INKED, c) for c in self.all("canvas")))

    def press(self, name, key):
        self.find(f"input[type=range][aria-valuetext='{name}']", hidden=True).send_keys(key)


@pytest.fixture(scope="module")
def firefox(server, tmp_path_factory, missing):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    geckodriver = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    if not (program and geckodriver):
        missing("needs Firefox, and geckodriver on the path or named by GECKODRIVER")
    downloads = tmp_path_factory.mktemp("downloads")
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program, True
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        driver.set_window_size(*LAPTOP)
        browser = Firefox(driver, downloads)
        driver.get(f"{server.url}/?view=Losses")
        browser.find("#summary")
        browser.until(lambda: not browser.all("#loader"))
        yield browser


@pytest.fixture(autouse=True)
def _no_script_errors(firefox):
    yield
    errors, firefox.errors[:] = [e for e in firefox.errors if "ResizeObserver" not in e], []
    assert not errors, "\n".join(errors)


def test_acceptance_leads_to_spectra_and_back(firefox, mississippi, shipped_table):
    firefox.open("Acceptance")
    firefox.find(".posteriors", "of 1,000")
    firefox.painted()
    firefox.find(".gallery .card").click()
    firefox.until(lambda: "view=Spectra" in firefox.driver.current_url)
    nearest = compare(mississippi, shipped_table).smallest_loss
    assert firefox.find("#loss").text == f"{nearest:.6g}"
    firefox.driver.back()
    firefox.find(".posteriors")


def test_spectra_keeps_an_upload_over_a_reload(firefox, tmp_path):
    nx.write_gml(nx.path_graph(9), tmp_path / "mine.gml")
    firefox.open("Spectra")
    firefox.painted()
    holder = firefox.find(".upload-second").shadow_root
    holder.find_element("css selector", "input").send_keys(str(tmp_path / "mine.gml"))
    firefox.until(lambda: "mine.gml" in firefox.driver.current_url)
    firefox.driver.refresh()
    firefox.find(".caution", "20 nodes against 9")
    firefox.until(lambda: not firefox.all("#loader"))
    assert not firefox.all("#stopped")


def test_losses_follows_the_tolerance(firefox):
    firefox.open("Losses")
    firefox.painted()
    firefox.press("5%", Keys.ARROW_RIGHT)
    firefox.find(".setting", "nearest 6%")


def test_checks_gives_a_file(firefox):
    firefox.open("Checks")
    firefox.find(".fresh")
    firefox.find("button", "as CSV").click()
    file = firefox.downloads / "losses.csv"
    firefox.until(lambda: file.exists() and file.read_text().count("\n") > 5000)


def test_data_draws_its_counts(firefox):
    firefox.open("Data")
    firefox.find(".reading", "simulated-counts.csv")
    firefox.painted()


def test_the_maze_plays(firefox):
    firefox.open("Chain")
    firefox.painted()
    picture = "return arguments[0].toDataURL()"
    maze = max(firefox.all("canvas"), key=lambda canvas: canvas.size["height"])
    first = firefox.driver.execute_script(picture, maze)
    firefox.until(lambda: firefox.driver.execute_script(picture, maze) != first)
