"""The installed commands, run outside the checkout. CI points this at fresh environments too."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import new_page, open_view, serving, visit

ENVIRONMENT = os.environ.get("EIGENTREE_ENVIRONMENT")
SCRIPTS = Path(ENVIRONMENT) / "bin" if ENVIRONMENT else Path(sys.executable).parent


@pytest.fixture(autouse=True)
def _outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def output_of(program, *words):
    return subprocess.run([SCRIPTS / program, *words], capture_output=True, check=True).stdout


def test_the_dashboard_serves_the_example_and_choose_agrees(chromium):
    folder = output_of("python", "-c", "import eigentree; print(eigentree.sample_file(''))")
    samples = Path(folder.decode().strip())
    observed, table = samples / "mississippi-continuity.gml", samples / "mississippi-table.parquet"
    printed = json.loads(output_of("eigentree", "choose", observed, "--table", table, "--json"))
    assert sum(model["simulated"] for model in printed["models"].values()) >= 5000

    with serving(SCRIPTS / "eigentree-dashboard", "--no-show") as server:
        page = visit(new_page(chromium), server.url)
        expect(page.locator("#summary")).to_have_text(printed["summary"])
        open_view(page, "Chain")
        expect(page.locator("canvas:visible").first).to_be_visible()
        page.close()
