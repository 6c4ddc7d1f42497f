import base64
import io
import re

import networkx as nx
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from browser import open_view
from eigentree import Chain, DepthBound, Maze, Schedule, grid_graph
from eigentree.chains import KERNELS, Tempering
from maze_page import enter, frames_until_still, press, step_shown, wait_until_moving


@pytest.fixture
def page(open_page):
    page = open_page("?view=Chain")
    wait_until_moving(page)
    return page


def picture(page):
    return page.locator("#maze").evaluate("canvas => canvas.toDataURL()")


def pause(page):
    frames_until_still(page, watch=3)
    return step_shown(page)


def download(page, name):
    with page.expect_download() as event:
        press(page, f"Download {name}")
    return event.value.path().read_bytes()


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("menuitem", name=option, exact=True).click()


def classic(steps):
    chain = Chain(grid_graph(11, 11), DepthBound(10), root=(5, 5), kernel="swap", seed=1)
    for step in range(steps):
        chain.advance(1, Schedule().beta_at(step % 5000))
    return chain


def test_the_maze_plays_at_once_while_beta_rises_and_pause_holds(page):
    before = picture(page)
    expect(page.locator("#beta")).to_have_text(re.compile("^(5|10|15|20)$"))
    assert picture(page) != before
    assert frames_until_still(page) <= 2
    step = step_shown(page)
    page.wait_for_timeout(700)
    assert step_shown(page) == step
    press(page, "Play")
    wait_until_moving(page)


def passages(page):
    """The edges of the 11x11 grid that the canvas shows as open."""
    image = Image.open(io.BytesIO(base64.b64decode(picture(page).partition(",")[2])))
    cell = (min(image.size) - 8) // 11.5

    def is_open(u, v):
        x, y = (np.add(u, v)[::-1] / 2 - 5) * cell + np.divide(image.size, 2)
        return max(image.getpixel((x, y))[:3]) > 150

    return [edge for edge in grid_graph(11, 11).edges if is_open(*edge)]


def test_the_canvas_shows_the_seeded_chain_at_any_speed(page):
    for notch in (7, 4, 9, 11):
        page.get_by_label("Speed").fill(str(notch))
        wait_until_moving(page)
        tree = classic(pause(page)).tree()
        assert nx.utils.edges_equal(passages(page), tree.edges)
        press(page, "Play")


def test_maze_controls_and_traces_fit_a_small_laptop(page):
    page.set_viewport_size({"width": 1280, "height": 720})
    for part in ("#maze", "#play", "[data-trace=acceptance]", "[data-save=spectra]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_step_and_downloads_act_on_the_tree_that_is_shown(page):
    page.get_by_label("Speed").fill("10")
    wait_until_moving(page)
    step = pause(page) + 2
    press(page, "Step")
    press(page, "Step")
    expect(page.locator("#step")).to_have_text(f"{step:,}")
    expect(page.locator("#caption")).to_have_text(re.compile("cycle.*probability.*(Accep|Refus)"))
    chain = classic(step)
    expect(page.locator("#energy")).to_have_text(str(chain.energy))
    maze = Maze.of(chain.tree(), DepthBound(10))
    assert download(page, "PNG") == maze.png()
    page.get_by_label("solution").check()
    paths = re.compile("<path.*")
    assert paths.findall(download(page, "SVG").decode()) == paths.findall(maze.svg(solution=True))
    assert Image.open(io.BytesIO(download(page, "GIF"))).n_frames > 2
    press(page, "Send to Spectra")
    expect(page.get_by_text(f"Opened: the chain's tree at step {step:,}")).to_be_visible()


def test_reset_and_seed_fix_the_first_tree(page):
    pause(page)
    press(page, "Reset")
    expect(page.locator("#step")).to_have_text("0")
    first = picture(page)
    for seed in (2, 1):
        press(page, "Step")
        expect(page.locator("#step")).to_have_text("1")
        enter(page, "Seed", str(seed))
        expect(page.locator("#step")).to_have_text("0")
        assert (picture(page) == first) == (seed == 1)


def test_pointing_shows_a_path_and_clicking_moves_the_root(page):
    step, plain = pause(page), picture(page)
    box = page.locator("#maze").bounding_box()
    cell = min(box["width"], box["height"]) / 11.6
    place = {"x": box["width"] / 2 - 5 * cell, "y": box["height"] / 2 - 4 * cell}
    page.locator("#maze").hover(position=place)
    depth = classic(step).depth[11]
    expect(page.locator("#caption")).to_contain_text(f"Cell 1,0 is at depth {depth}.")
    assert picture(page) != plain
    page.locator("#maze").click(position=place)
    expect(page.get_by_label("Root", exact=True)).to_have_value("1,0")
    expect(page.locator("#caption")).to_contain_text("Cell 1,0 is at depth 0.")
    expect(page.get_by_role("status")).to_contain_text("least bound that can be met is 19")
    assert step_shown(page) == step


def test_slow_motion_shows_a_proposal_and_then_its_decision(page):
    choose(page, "Kernel", "gibbs")
    press(page, "Tree")
    press(page, "Slow motion")
    expect(page.locator("#caption")).to_have_text(re.compile(r"^Gibbs.*subtree(?!.*Drew)"))
    expect(page.locator("#caption")).to_have_text(re.compile(r"Drew.*probability.*Energy"))


def test_pause_keeps_a_proposal_on_show_and_step_decides_it(page):
    press(page, "Slow motion")
    caption = page.locator("#caption")
    caption.evaluate("""async (caption) => {
        while (!/^Swap.*\\d\\.$/.test(caption.textContent)) await new Promise(requestAnimationFrame)
        caption.getRootNode().querySelector("#play").click()
    }""")
    proposal, step = caption.inner_text(), step_shown(page)
    page.wait_for_timeout(2000)
    assert (caption.inner_text(), step_shown(page)) == (proposal, step)
    press(page, "Step")
    expect(caption).to_have_text(re.compile(f"^{re.escape(proposal)} (Accepted|Refused)"))
    enter(page, "Size", "5x7")
    expect(page.locator("#step")).to_have_text("0")
    expect(caption).to_be_empty()


def test_a_field_can_be_typed_in_twice_running(page):
    for bound in (12, 14):
        enter(page, "Bound", str(bound))
        expect(page.locator("#offence")).to_have_text(f"deeper than {bound}")


def test_the_histogram_converges_and_follows_beta_by_hand(page):
    press(page, "Examples")
    page.get_by_role("menuitem", name="Exact check").click()
    expect(page.locator("#beta")).to_have_text("0.5")
    page.get_by_label("Speed").fill("15")
    expect(page.locator("#distance")).to_have_text(re.compile(r"^0\.\d% apart"))
    page.locator(".beta input").press("End")
    expect(page.locator("#beta")).to_have_text("∞")
    expect(page.locator(".beta .MuiSlider-valueLabel")).to_have_text("∞")
    expect(page.locator("#energy")).to_have_text("0")


def test_the_race_ranks_the_kernels_and_leaves_a_paused_maze_paused(page):
    step = pause(page)
    press(page, "Race")
    expect(page.locator(".lanes b")).to_have_text([*KERNELS, "tempering"])
    expect(page.locator(".leading").first).to_contain_text("effective samples/s")
    expect(page.locator("#caption")).to_have_text(re.compile("At beta 1, .* (leads|wins)"))
    press(page, "Maze")
    expect(page.locator("#play")).to_have_text("Play")
    assert step_shown(page) == step


def test_tempering_is_a_row_of_mazes_that_trade_places(page):
    def letters():
        """From left to right."""
        page.wait_for_timeout(600)
        tiles = page.locator(".tiles b").all()
        return "".join(t.inner_text() for t in sorted(tiles, key=lambda t: t.bounding_box()["x"]))

    pause(page)
    choose(page, "Kernel", "tempering")
    expect(page.locator(".ladder li b").last).to_have_text("β 10")
    press(page, "Reset")
    expect(page.locator("#step")).to_have_text("0")
    assert letters() == "ABCDEFGH"
    press(page, "Play")
    page.get_by_label("Speed").fill("11")
    expect(page.locator("#step")).to_have_text(re.compile(r"^\d+,\d{3}$"))
    pause(page)
    press(page, "Step")
    expect(page.locator("#caption")).to_contain_text("Their chances")
    ladder = Tempering(
        grid_graph(11, 11), DepthBound(10), 10, root=(5, 5), rungs=8, sweep=220, seed=1
    )
    ladder.advance(step_shown(page))
    assert letters() == "".join("ABCDEFGH"[rung.replica] for rung in ladder.rungs) != "ABCDEFGH"
    assert download(page, "PNG") == Maze.of(ladder.tree(), DepthBound(10)).png()
    choose(page, "Kernel", "swap")
    expect(page.locator(".ladder")).to_be_hidden()


def test_typing_is_not_joined_to_what_the_server_fills_in(page):
    enter(page, "Size", "21x21")
    bound = page.get_by_label("Bound", exact=True)
    bound.select_text()
    bound.focus()
    page.keyboard.type("3")
    expect(page.get_by_label("Root", exact=True)).to_have_value("10,10")
    page.keyboard.type("0\n")
    expect(page.locator("#offence")).to_have_text("deeper than 30")


@pytest.mark.parametrize("arrival", ["focus before", "focus after", "click after"])
def test_typing_replaces_what_the_server_has_just_filled_in(page, arrival):
    bound = page.get_by_label("Bound", exact=True)
    page.get_by_label("Size", exact=True).fill("15x15")
    if arrival == "focus before":
        bound.focus()
    else:
        page.keyboard.press("Enter")
    expect(bound).to_have_value("17")
    if arrival == "focus after":
        bound.focus()
    elif arrival == "click after":
        bound.click()
    page.keyboard.type("30\n")
    expect(page.locator("#offence")).to_have_text("deeper than 30")


def test_a_download_just_after_typing_is_delivered_and_a_reload_keeps_the_settings(page):
    page.get_by_label("Size", exact=True).fill("3x8")
    width, height = Image.open(io.BytesIO(download(page, "PNG"))).size
    assert width > 1.5 * height
    expect(page).to_have_url(re.compile("chain.size=3x8"))
    page.reload()
    expect(page.get_by_label("Size", exact=True)).to_have_value("3x8")


def test_the_longest_caption_fits_a_small_window(page):
    page.set_viewport_size({"width": 1024, "height": 768})
    choose(page, "Kernel", "gibbs")
    press(page, "Step")
    caption = page.locator("#caption")
    expect(caption).to_contain_text("Drew")
    expect(caption).to_be_in_viewport(ratio=1)
    assert caption.evaluate("caption => caption.scrollHeight <= caption.clientHeight")


def test_scattered_points_settle_beside_the_lightest_tree(page):
    choose(page, "Graph", "Points")
    enter(page, "Size", "12")
    enter(page, "Bound", "1")
    score = re.compile(r"^11 clusters · weight ([\d.]+) · lightest found \1$")
    expect(page.locator("#score")).to_have_text(score)
    expect(page.locator("#rarity")).to_contain_text("1 in 6.2e10")
    press(page, "Scatter")
    expect(page.get_by_label("Seed", exact=True)).to_have_value("2")


def test_downloads_colour_the_clusters_as_the_screen_does(open_page):
    page = open_page("?view=Chain&chain.family=points&chain.size=50&chain.bound=2")
    wait_until_moving(page)
    pause(page)
    screen = Image.open(io.BytesIO(base64.b64decode(picture(page).partition(",")[2])))
    paths = re.findall(r'class="nodes" stroke="#(\w+)".* d="(.*)"', download(page, "SVG").decode())
    dots = {
        (float(x), float(y)): colour
        for colour, path in paths
        for x, y in re.findall(r"M([\d.]+) ([\d.]+)", path)
    }
    places = np.array(list(dots)) - np.min(list(dots), axis=0)
    room = np.subtract(screen.size, 2 * 1.1 * min(0.5 * min(screen.size) / np.sqrt(50), 34))
    places = (places - places.max(axis=0) / 2) * min(room / places.max(axis=0))
    shown = [
        bytes(screen.getpixel(tuple(at))[:3]).hex() for at in places + np.divide(screen.size, 2)
    ]
    assert len(set(dots.values())) > 3
    # The root's mark and a near neighbour may hide a few.
    assert sum(a == b for a, b in zip(shown, dots.values(), strict=True)) >= 44


def test_a_tree_outside_the_bound_is_not_compared_with_the_lightest(open_page):
    page = open_page("?view=Chain&chain.family=points&chain.bound=2&chain.hard=no&chain.betas=0")
    expect(page.locator("#score")).to_have_text(re.compile(r"weight [\d.]+ · outside the bound$"))


def test_bad_input_is_explained_and_leaves_the_run_as_it_was(page):
    step, before = pause(page), picture(page)
    for label, text, cause in (
        ("Betas", "0, -1", "Beta must be a number"),
        ("Root", "40,2", "Unknown root"),
        ("Betas", "nan", "Beta must be a number"),
        ("Bound", "2.5", "not a whole number"),
        ("Size", "5000x5000", "the limit is 301"),
    ):
        value = page.get_by_label(label, exact=True).input_value()
        enter(page, label, text)
        expect(page.get_by_role("alert")).to_contain_text(cause)
        expect(page.get_by_label(label, exact=True)).to_have_value(value)
    assert (step_shown(page), picture(page)) == (step, before)
    enter(page, "Bound", "7")
    expect(page.get_by_role("status")).to_contain_text("least bound that can be met is 10")
    enter(page, "Betas", "0, inf")
    expect(page.get_by_role("alert")).to_contain_text("least bound that can be met is 10")
    enter(page, "Size", "1x9")
    expect(page.get_by_role("status")).to_contain_text("already a tree")
    press(page, "Play")
    wait_until_moving(page)


def test_an_uploaded_graph_is_drawn_and_its_names_stay_text(page):
    with page.expect_file_chooser() as dialog:
        choose(page, "Graph", "Your file")
    apart = b"source,target\na,b\nc,d\n"
    dialog.value.set_files({"name": "g.csv", "mimeType": "text/csv", "buffer": apart})
    expect(page.locator(".notice.error")).to_contain_text("disconnected")
    file = {"name": "<g>.csv", "mimeType": "text/csv"}
    file["buffer"] = b"source,target\n<i>a</i>,b\nb,c\nc,<i>a</i>\n"
    choose(page, "Graph", "Your file")
    page.locator(".upload-chain input[type=file]").set_input_files(file)
    expect(page.locator(".upload-chain label")).to_have_text("<g>.csv")
    expect(page.get_by_label("Root", exact=True)).to_have_value("<i>a</i>")
    expect(page.get_by_role("button", name="Graph", exact=True)).to_be_visible()
    press(page, "Tree")
    page.locator("#maze").hover()
    expect(page.locator("#caption")).to_contain_text("Node <i>a</i> is at depth 0")


def test_another_view_stops_the_frames_and_two_tabs_are_independent(page, open_page):
    open_view(page, "Losses")
    expect(page.locator("#maze")).to_be_hidden()
    page.wait_for_timeout(500)
    step = page.locator("#step").text_content()
    wait_until_moving(open_page("?view=Chain"))
    assert page.locator("#step").text_content() == step
    open_view(page, "Chain")
    wait_until_moving(page)
