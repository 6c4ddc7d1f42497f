"""What the page does around its views: the address, reloads, small screens and a lost server."""

import re
import sys
from pathlib import Path

import networkx as nx
import psutil
import pytest
from playwright.sync_api import expect

from browser import open_view, serving, visit


@pytest.mark.parametrize(
    ("link", "completed"),
    [
        ("?view=Losses&models=[]&trim=0.5", "start=mississippi"),
        ("?view=Chain&chain.size=15x15", "chain.root=7,7"),
    ],
)
def test_completing_a_link_adds_no_step_to_the_history(open_page, link, completed):
    page = open_page(link)
    expect(page).to_have_url(re.compile(completed))
    page.go_back()
    assert page.url == "about:blank"


def test_back_and_reload_keep_the_settings_and_the_uploads(open_page, server, tmp_path):
    nx.write_gml(nx.path_graph(8), tmp_path / "mine.gml")
    page = open_page("/app?view=losses&models=[]&trim=0.5")
    expect(page.get_by_role("alert")).to_contain_text("models=[] was ignored")
    expect(page.locator("#trim")).to_have_text("0.5")
    page.locator(".upload-observed input").set_input_files(tmp_path / "mine.gml")
    expect(page).to_have_url(re.compile("observed=mine.gml"))
    expect(page.get_by_role("alert")).to_have_count(0)
    open_view(page, "Chain")
    expect(page).to_have_url(re.compile("view=Chain"))
    expect(page.locator("#trim")).not_to_be_in_viewport()
    page.go_back()
    expect(page.locator(".headlines")).to_contain_text("8 nodes against")
    expect(page.locator("#trim")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".observed")).to_contain_text("Mississippi")
    expect(page.locator("#trim")).to_have_text("0.5")
    page.go_forward()
    expect(page.locator(".observed")).to_contain_text("mine.gml")
    visit(page, page.url.replace("/app", "/"))
    expect(page.locator(".headlines")).to_contain_text("8 nodes against")

    visit(page, re.sub("~[0-9a-f]+", "~0", page.url))
    expect(page.get_by_role("alert")).to_contain_text("made with “mine.gml”")


def test_a_small_dark_screen(open_page):
    page = open_page("?theme=dark")
    page.set_viewport_size({"width": 1024, "height": 768})
    table, chart = page.locator(".posteriors"), page.locator(".bk-Figure").first
    expect(table).to_be_visible()
    page.wait_for_timeout(500)
    above, below = table.bounding_box(), chart.bounding_box()
    assert above["x"] + above["width"] <= 1024
    assert above["y"] + above["height"] <= below["y"]
    page.locator(".tolerance input").press("ArrowRight")
    expect(page.locator(".tolerance .MuiSlider-valueLabel")).to_have_text("6%")


def test_panel_serve_takes_links_on_both_routes_and_its_end_covers_the_page(open_page):
    app = Path(__file__).parents[2] / "dashboard" / "app.py"
    command = (sys.executable, "-m", "panel", "serve", app, "--index", "app")
    origin = ("--address", "127.0.0.1", "--allow-websocket-origin", "127.0.0.1:{port}")
    with serving(*command, *origin) as server:
        page = open_page("/app?trim=0.6", server.url)
        expect(page.locator("#trim")).to_have_text("0.6")
        visit(page, f"{server.url}/?trim=0.5")
        expect(page.locator("#trim")).to_have_text("0.5")
        page.locator(".trim input").press("End")
        expect(page.locator("#trim")).to_have_text("1")
        expect(page.locator("#stopped")).to_have_count(0)
        psutil.Process(server.pid).kill()
        expect(page.locator("#stopped")).to_contain_text("connection to the server is lost")
        page.keyboard.press("Escape")
        expect(page.locator("#stopped")).to_be_visible()
        page.close()
