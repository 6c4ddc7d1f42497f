"""The Ford diagram, the order and the map."""

import re
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist

from dated_tables import battleships
from eigentree import Data, InputError, read_counts, seriate
from eigentree.figures import (
    INK,
    NEUTRAL,
    bokeh_figure,
    correspondence_plot,
    fit_diagrams,
    ford_diagram,
    ford_files,
    ford_pages,
    map_plot,
    node_link,
    order_plot,
    picture_bytes,
    seriation_figures,
    with_path,
)
from eigentree.figures.plot import PLACES as COLUMNS
from eigentree.seriation import order

NAMES = ["$\\bad{$", "<script>", "Çatalhöyük"]
COUNTS = pd.DataFrame(
    {"<b>": [20, 100, 180], "early": [180, 100, 20]}, pd.Index(NAMES, name="site")
)
PLACES = pd.DataFrame({"x": [0, 100, 100], "y": [0, 0, 300]}, COUNTS.index)


def frame(layer):
    names = COLUMNS["segment" if layer.shape == "quad" else layer.shape]
    found = pd.DataFrame(dict(zip(names, layer.places, strict=True)))
    return found.assign(colour=layer.colour, alpha=layer.alpha, **layer.tips)


def marks(plot, tooltip):
    (layer,) = (layer for layer in plot.layers if tooltip in layer.tips)
    return frame(layer)


def bars(plot):
    found = marks(plot, "Type")
    return found.assign(width=found.x1 - found.x0, middle=(found.x0 + found.x1) / 2)


def texts(plot):
    return ElementTree.fromstring(picture_bytes(plot, ".svg")).findall(".//{*}text")


def test_bars_keep_to_the_scale_and_early_types_come_first():
    plot = ford_diagram(COUNTS, NAMES)
    drawn = bars(plot)
    assert list(drawn.Type) == ["early", "<b>"] * 3
    ((ruler, text),) = (tick for tick in plot.x.ticks.items() if tick[0])
    percent = drawn.width / ruler * float(text.rstrip("%"))
    assert list(percent) == pytest.approx([90, 10, 50, 50, 10, 90])
    assert list(bars(ford_diagram(COUNTS, NAMES[::-1])).Type[:2]) == ["<b>", "early"]


def test_only_sherds_have_intervals_and_presence_has_equal_bars():
    # Wilson's interval for 180 of 200.
    assert bars(ford_diagram(COUNTS)).Interval[0] == "85.1% to 93.4%"
    assert "Interval" not in bars(ford_diagram(COUNTS / 3))
    present = pd.DataFrame([[1, 0, 0], [1, 1, 1], [0, 1, 1]], NAMES)
    assert np.ptp(bars(ford_diagram(present)).width) == pytest.approx(0)


@pytest.mark.parametrize(("rows", "types"), [(2, 2), (9, 16), (40, 17), (60, 80), (700, 200)])
def test_columns_never_touch(rows, types):
    rng = np.random.default_rng(types)
    counts = pd.DataFrame(rng.poisson(rng.lognormal(0, 2, (rows, types))) + np.eye(rows, types))
    plot = ford_diagram(counts)
    columns = bars(plot).groupby("middle").agg(left=("x0", "min"), right=("x1", "max"))
    columns = columns.groupby(columns.index.to_numpy().round(6)).agg(
        {"left": "min", "right": "max"}
    )
    assert len(columns) == min(types, 80)
    assert (columns.left.to_numpy()[1:] > columns.right.to_numpy()[:-1]).all()
    assert ("121 others" in set(bars(plot).Type)) == (types == 200)
    assert bars(plot).Assemblage.nunique() == counts.any(axis=1).sum()


def test_an_order_must_name_assemblages_with_sherds():
    with pytest.raises(InputError, match="no sherds for Elsewhere"):
        ford_diagram(COUNTS, [NAMES[0], "Elsewhere"])
    with pytest.raises(InputError, match="DataFrame"):
        ford_diagram([[1, 2]])


def test_the_order_is_drawn_with_its_intervals_and_direction():
    found = order(COUNTS // 20, earliest=NAMES[2])
    plot = order_plot(found)
    assert list(marks(plot, "Rank").Assemblage) == NAMES[::-1]
    lines = frame(plot.layers[1])
    assert list(zip(lines.x0, lines.x1, strict=True)) == [found.ranks[n] for n in NAMES[::-1]]
    assert "from the earliest" in plot.x.label
    assert "either end" in order_plot(order(COUNTS, resamples=0)).x.label


def test_an_assemblage_has_one_colour_in_every_figure():
    found, graph = order(COUNTS), seriate(COUNTS, coordinates=PLACES)
    figures = seriation_figures(COUNTS, found, graph)
    seen = [
        dict(marks(figures[name], key)[[key, "colour"]].to_numpy())
        for name, key in (("ford", "Assemblage"), ("order", "Assemblage"), ("map", "Node"))
    ]
    assert seen[0] == seen[1] == seen[2] == with_path(node_link(graph), found.order).node_colours
    assert len(set(seen[0].values())) == 3
    assert list(seriation_figures(COUNTS, found, seriate(COUNTS))) == [
        "ford",
        "order",
        "correspondence",
    ]


def test_a_map_has_north_up_and_one_scale():
    plot = map_plot(seriate(COUNTS, coordinates=PLACES))
    west, corner, north = marks(plot, "Node").set_index("Node").loc[NAMES, ["x", "y"]].to_numpy()
    across = corner[0] - west[0]
    assert plot.y.limits[0] > plot.y.limits[1]
    assert across > 0 and north - corner == pytest.approx([0, -3 * across])


@pytest.mark.parametrize("length", [2, 12, 30])
def test_the_names_along_a_perfect_seriation_do_not_overlap(length):
    drawn = node_link(nx.path_graph([f"13-N-{number}" for number in range(length)]), (440, 380))
    assert len(drawn.labels) == length
    for (x, y, one), (other_x, other_y, other) in combinations(drawn.labels, 2):
        assert abs(x - other_x) > 2.7 * (len(one) + len(other)) or abs(y - other_y) > 9


@pytest.mark.slow
def test_names_stay_text_through_both_backends():
    for plot in seriation_figures(
        COUNTS, order(COUNTS), seriate(COUNTS, coordinates=PLACES)
    ).values():
        assert set(NAMES) <= {text.text for text in texts(plot)}
        assert bokeh_figure(plot, "black").renderers


@pytest.mark.slow
def test_every_name_of_a_large_table_has_room_in_print(archive):
    counts = read_counts(archive / "dated" / "michelsberg.csv", types=["to3..t1a"])
    plot = ford_diagram(counts, order(counts, resamples=0).order)
    drawn = {text.text: text for text in texts(plot)}
    assert set(counts.columns) <= set(drawn)
    down = sorted(float(drawn[name].get("y")) for name in plot.y.ticks.values())
    assert len(down) == 109 and np.diff(down).min() > 9  # Points, for letters of 9.
    assert np.diff(np.unique(bars(plot).middle.round(6))).min() > 12  # Pixels, for letters of 11.


def test_a_crowded_map_numbers_its_places_and_lists_every_name():
    graph = nx.path_graph([f"feature {number} of a site" for number in range(40)])
    for number, (_, place) in enumerate(graph.nodes(data=True)):
        place.update(x=0, y=1000 * (number // 10))
    plot = map_plot(graph)
    *_, numbers, _, names = map(frame, plot.layers)
    assert list(filter(None, numbers.text)) == ["1", "2", "3", "4"]
    assert {name.split()[-4] for name in names.text[:10]} == set(map(str, range(30, 40)))
    assert len(names.drop_duplicates(["x", "y"])) == 40 and names.y.max() < plot.size[1]
    assert len(marks(plot, "Node").drop_duplicates(["x", "y"])) == 40


@pytest.mark.parametrize(
    ("rows", "types", "letters"), [(3, 2, 1), (420, 12, 8), (90, 16, 60), (70, 200, 24)]
)
def test_pages_fit_a_journal_and_have_every_bar_once_on_one_scale(rows, types, letters):
    counts, dates = battleships(np.random.default_rng(rows), shape=(rows, types))
    counts = counts.rename(columns=lambda name: f"{name}".rjust(letters, "x"))
    counts = counts.rename(index=lambda name: name[5:].ljust(letters, "y"))
    found = order(counts, dates=dates.set_axis(counts.index), resamples=0)
    pages = ford_pages(counts, found)
    assert (np.array([page.size for page in pages]) <= np.array([174, 230.2]) / 25.4 * 96).all()
    drawn, whole = pd.concat(map(bars, pages)), bars(ford_diagram(counts, found))
    assert sorted(drawn.Assemblage + drawn.Type) == sorted(whole.Assemblage + whole.Type)
    assert all(set(round(bars(page).y0 + 0.42)) <= set(page.y.ticks) for page in pages)
    assert len({tuple(page.x.ticks.items()) for page in pages}) == 1
    assert set(drawn.colour) == {INK}


@pytest.mark.slow
def test_pages_are_one_pdf_or_numbered_pictures():
    counts, _ = battleships(np.random.default_rng(0), shape=(100, 4))
    ((name, pdf),) = ford_files(counts, None, "a.b.pdf").items()
    assert name == "a.b.pdf" and len(re.findall(rb"/Type /Page\b", pdf)) == 2
    files = ford_files(counts, None, "a.b.svg")
    assert list(files) == ["a.b.svg", "a.b-2.svg"]
    assert set(re.findall(r">(site \d+)<", b"".join(files.values()).decode())) == set(counts.index)


def test_phases_are_marked_and_a_misfit_is_starred():
    counts = pd.DataFrame({"a": range(100, 900, 100), "b": range(800, 0, -100)}, list("stuvwxyz"))
    phases = pd.Series(["I", "III", "I", "I", None, "II", "III", "III"], counts.index)
    plot = ford_diagram(counts, order(counts, dates=phases, resamples=0))
    *_, words, rules, _ = map(frame, plot.layers)
    assert list(plot.y.ticks.values()) == ["s", "* t", *"uvwxyz"]
    assert list(words.text) == ["Date", *phases.dropna()]
    assert list(rules.y0) == [4.5, 5.5]


def test_the_correspondence_analysis_keeps_chi_squared_distances():
    # Three types have only two axes, so these hold all of the inertia.
    counts = pd.DataFrame([[90, 10, 2], [10, 20, 70], [60, 35, 5], [30, 40, 30]], list("abcd"))
    plot = correspondence_plot(counts, order(counts, resamples=0))
    at = marks(plot, "Assemblage").set_index("Assemblage").loc[counts.index, ["x", "y"]]
    profiles = counts.div(counts.sum(axis=1), axis=0) / np.sqrt(counts.sum() / counts.sum().sum())
    assert pdist(at) == pytest.approx(pdist(profiles))
    inertias = counts.sum(axis=1) @ at**2
    assert f"{inertias.x / inertias.sum():.1%}" in plot.x.label
    types = marks(plot, "Type")[["x", "y"]].to_numpy()
    roots = np.sqrt(inertias / counts.sum().sum())
    means = counts.div(counts.sum(axis=1), axis=0).to_numpy() @ types
    assert means == pytest.approx((at * roots).to_numpy())


def test_observed_and_simulated_tables_share_one_scale():
    many = battleships(np.random.default_rng(0), shape=(9, 40))[0]
    runs = [("fashion", Data(counts=COUNTS * 3, one_site=True)), ("drift", Data(counts=many))]
    plot = fit_diagrams(Data(counts=COUNTS, one_site=True), runs, {"fashion": "#ff0000"})
    _, drawn, _, titles, _ = map(frame, plot.layers)
    solid, pale = drawn[drawn.alpha == 1], drawn[drawn.alpha < 1]
    widths = (solid.x1 - solid.x0).groupby(solid.colour).agg(list)
    assert widths[NEUTRAL] == pytest.approx(widths["#ff0000"])
    assert np.array(widths[NEUTRAL]) / sum(widths[NEUTRAL][:2]) == pytest.approx(
        [0.9, 0.1, 0.5, 0.5, 0.1, 0.9]
    )
    assert list(titles.text) == ["Observed", "fashion", "drift"] and len(pale)


@pytest.mark.slow
def test_a_saved_map_is_the_same_wherever_the_sites_are():
    far = PLACES + np.array([767_520, 3_943_300])
    here, there = (map_plot(seriate(COUNTS, coordinates=places)) for places in (PLACES, far))
    assert picture_bytes(here, ".svg") == picture_bytes(there, ".svg")
