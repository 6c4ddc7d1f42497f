"""The Spectra, Losses and Acceptance views, used as a visitor would."""

import re
import zipfile

import networkx as nx
from playwright.sync_api import expect

from browser import DASHBOARD, open_view, serving, visit
from eigentree import Acceptance, Loss, choose_model, spectral_loss

MARKUP = "<img src=x onerror=alert(1)>"
LAID_OUT = """() => [...Bokeh.index.all_views()]
    .filter((view) => view.model.type == "Figure" && view.is_displayed && view.frame.bbox.width)
    .length"""


def press(page, slider, key, times=1):
    for _ in range(times):
        page.locator(f".{slider} input").press(key)


def upload(page, button, *paths):
    page.locator(f".{button} input[type=file]").set_input_files(paths)


def test_both_sliders_change_the_numbers_in_this_tab_only(open_page, mississippi, shipped_table):
    def summary(trim, quantile):
        settings = Loss(trim=trim), Acceptance(quantile=quantile)
        return choose_model(mississippi, shipped_table, *settings).summary

    other, page = open_page(), open_page()
    expect(page.locator("#summary")).to_have_text(summary(0.9, 0.05))
    press(page, "tolerance", "ArrowRight")
    expect(page.locator("#summary")).to_have_text(summary(0.9, 0.06))
    press(page, "trim", "End")
    expect(page.locator("#summary")).to_have_text(summary(1, 0.06))
    expect(other.locator("#summary")).to_have_text(summary(0.9, 0.05))
    expect(page).to_have_url(re.compile("trim=1.*quantile=0.06"))
    page.reload()
    expect(page.locator("#summary")).to_have_text(summary(1, 0.06))


def test_numbers_change_while_a_slider_is_still_held(open_page):
    page = open_page("?view=Losses")
    before = page.locator("#tolerance").inner_text()
    box = page.locator(".trim .MuiSlider-thumb").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] - 120, box["y"], steps=12)
    expect(page.locator("#tolerance")).not_to_have_text(before)
    page.mouse.up()


def test_a_click_in_the_gallery_opens_spectra(open_page, mississippi, shipped_table):
    losses = choose_model(mississippi, shipped_table).losses()["loss"]
    row = losses.sort_values(kind="stable").index[3]
    expected = spectral_loss(mississippi, shipped_table.graph(row))
    page = open_page()
    page.locator(".gallery .card").nth(3).click()
    expect(page.locator("#loss")).to_have_text(f"{expected.loss:.6g}")
    expect(page.locator("#k")).to_have_text(str(expected.k))
    expect(page.locator("svg text", has_text="Holden_Lake")).to_be_visible()


def test_a_prior_can_be_edited(open_page):
    page = open_page()
    prior = page.get_by_label("conformist", exact=True)
    prior.fill("1000")
    prior.press("Enter")
    expect(page.locator(".posteriors tr", has_text="conformist")).to_contain_text("leader")
    prior.fill("0,5")
    prior.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'0,5' is not a number")
    expect(prior).to_have_value("1000")


def test_null_models_join_the_comparison(open_page):
    page = open_page()
    page.get_by_role("checkbox", name="Random trees").click()
    expect(page.locator(".posteriors")).to_contain_text("depth-3")
    page.get_by_role("button", name="Loss options").click()
    page.get_by_label("Use edge weights").click()
    expect(page.get_by_role("alert")).to_contain_text("Random trees have no edge weights")
    expect(page.get_by_label("Use edge weights")).not_to_be_checked()


def test_uploads_and_a_bad_one_that_changes_nothing(open_page, tmp_path):
    nx.write_gml(nx.relabel_nodes(nx.path_graph(8), {0: MARKUP}), tmp_path / "mine.gml")
    nx.write_gml(nx.star_graph(7), tmp_path / "star.gml")
    (tmp_path / "broken.gml").write_text("graph [ node [")
    with zipfile.ZipFile(tmp_path / "stars.zip", "w") as archive:
        archive.write(tmp_path / "star.gml", "star.gml")
    page = open_page()
    upload(page, "upload-observed", tmp_path / "mine.gml")
    expect(page.locator(".headlines")).to_contain_text("8 nodes against")
    expect(page.locator(".headlines")).to_contain_text("made for the graph “Mississippi")
    upload(page, "upload-model", tmp_path / "stars.zip")
    expect(page.locator("#summary")).to_contain_text("“stars” is the only model")
    page.get_by_label("Name of a new model").fill(MARKUP)
    upload(page, "upload-model", tmp_path / "mine.gml", tmp_path / "star.gml")
    expect(page.locator("#summary")).to_contain_text(f"“{MARKUP}”")
    table = page.locator(".posteriors").inner_text()

    for button in ("upload-observed", "upload-model"):
        upload(page, button, tmp_path / "broken.gml")
        expect(page.get_by_role("alert")).to_contain_text("broken.gml")
        page.get_by_label("Dismiss").click()
        expect(page.get_by_role("alert")).to_have_count(0)
    assert page.locator(".posteriors").inner_text() == table
    open_view(page, "Spectra")
    expect(page.locator("#loss")).to_have_text("0")
    expect(page.locator("img[src=x]")).to_have_count(0)


def test_a_link_with_bad_settings_keeps_the_good_ones(open_page):
    page = open_page("?trim=7&quantile=0.2&end=<b>top&view=../x&observed=/data/a.gml&priors=[1]")
    for cause in ("trim=7", "<b>top", "view=../x", "observed=/data/a.gml", "priors=[1]"):
        expect(page.get_by_role("alert")).to_contain_text(cause)
    expect(page.locator("#trim")).to_have_text("0.9")
    expect(page.get_by_text("nearest 20%")).to_be_visible()


def test_the_real_graphs_give_the_numbers_that_choose_prints(open_page, archive, cli_json):
    words = [archive / "mississippi" / "continuity.gml"]
    for model in ("linear", "lineage"):
        words += ["--model", f"{model}={archive / 'continuity' / model}"]
    printed = cli_json("choose", *words)
    with serving(*DASHBOARD, *words, "--no-show") as server:
        page = open_page(url=server.url)
        expect(page.locator("#summary")).to_have_text(printed["summary"])
        expect(page.locator(".headlines")).to_contain_text("size: 20 nodes against 30")
        for model in printed["models"].values():
            counts = f"{model['accepted']} of {model['simulated']}"
            row = page.locator(".posteriors tr", has_text=counts)
            expect(row).to_contain_text(f"{model['posterior']:.3f}")
        for view in ("Spectra", "Losses", "Chain"):
            open_view(page, view)
            expect(page.locator("canvas:visible").first).to_be_visible()
        page.close()


def test_a_browser_too_slow_for_its_first_session_still_asks_no_outside_host(open_page):
    def once_the_session_has_ended(route):
        page.wait_for_timeout(8000)
        route.continue_()

    page = open_page()
    page.route(re.compile(r"/bokeh\.min\.js"), once_the_session_has_ended)
    visit(page, f"{page.url.partition('?')[0]}?trim=0.5")
    expect(page.locator("#trim")).to_have_text("0.5")
    press(page, "trim", "End")
    expect(page.locator("#trim")).to_have_text("1")


def test_an_empty_file_among_the_uploads_is_named(open_page, tmp_path):
    nx.write_gml(nx.path_graph(20), tmp_path / "path.gml")
    (tmp_path / "empty.gml").touch()
    with (tmp_path / "huge.gml").open("wb") as file:
        file.truncate(50_000_001)
    page = open_page()
    upload(page, "upload-model", tmp_path / "empty.gml", tmp_path / "path.gml")
    expect(page.get_by_role("alert")).to_contain_text("empty.gml")
    upload(page, "upload-observed", tmp_path / "huge.gml")
    expect(page.get_by_role("alert")).to_contain_text(["empty.gml", "Too many bytes in huge.gml"])


def test_an_upload_bigger_than_one_websocket_message(open_page, tmp_path):
    lines = nx.generate_gml(nx.path_graph(7))
    (tmp_path / "padded.gml").write_text(("\n" + " " * 600_000).join(lines))
    assert (tmp_path / "padded.gml").stat().st_size > 30_000_000
    page = open_page()
    upload(page, "upload-observed", tmp_path / "padded.gml")
    expect(page.locator(".headlines")).to_contain_text("7 nodes against")


def test_the_second_example_is_decided_and_estimated(open_page):
    page = open_page("?view=Losses")
    expect(page.locator(".observed")).to_contain_text("Mississippi")
    page.get_by_role("radio", name="Region").click()
    expect(page.locator("#verdict")).to_have_text("Decided")
    expect(page.locator("#summary")).to_contain_text("“distance”")
    expect(page.locator(".unusual")).to_contain_text("graph, counts, map")
    before = page.locator("#tolerance").inner_text()
    press(page, "tolerance", "ArrowRight")
    expect(page.locator("#tolerance")).not_to_have_text(before)
    expect(page.locator(".pending")).to_have_count(0)
    open_view(page, "Acceptance")
    expect(page.locator(".estimates")).to_contain_text("decay")
    page.wait_for_function(f"({LAID_OUT})() >= 4")
    expect(page).to_have_url(re.compile("start=region.*Acceptance"))
    page.reload()
    expect(page.locator("#verdict")).to_have_text("Decided")
