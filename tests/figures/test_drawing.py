"""One definition of a plot, through both backends, and the node-link drawing."""

import io
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from bokeh.models import HoverTool, PlainText
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from eigentree import InputError
from eigentree.figures import (
    INK,
    Axis,
    Layer,
    Plot,
    bokeh_figure,
    labels,
    node_link,
    picture_bytes,
    redraw,
    row_axis,
    svg,
)
from eigentree.figures.layout import layout
from eigentree.support import collect_warnings

NAMES = ["<img src=x>", "$$x^$$", "_under\x01"]
SHOWN = ["<img src=x>", "$$x^$$", "_under "]
RED, BLUE = "#ff0000", "#0000ff"


def bars():
    """Red fills the upper left quarter of the frame, and blue the lower half."""
    boxes = [(0, -0.5, 1, 0.5), (0, 0.5, 2, 1.5)]
    return Layer("quad", boxes, colour=[RED, BLUE], tips={"Name": NAMES[:2]})


def awkward():
    layers = [bars(), Layer("text", [(1, 2, NAMES[1])]), Layer("segment", [])]
    legend = dict.fromkeys(NAMES, RED)
    return Plot(layers, NAMES[0], (400, 200), Axis(NAMES[1]), row_axis(NAMES), legend)


def texts(drawing):
    root = ElementTree.fromstring(str(drawing))
    return [one.text for one in root.iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.slow
def test_names_stay_text_in_print():
    drawing = svg(awkward())
    assert [texts(drawing).count(name) for name in SHOWN] == [2, 4, 2]
    assert "currentColor" in drawing
    assert INK not in drawing


def test_names_stay_text_on_the_screen():
    figure = bokeh_figure(awkward(), "#eeeeee")
    ticks = list(figure.yaxis[0].major_label_overrides.values())
    assert all(isinstance(text, PlainText) for text in [*ticks, figure.xaxis[0].axis_label])
    assert [text.text for text in ticks] == SHOWN
    (hover,) = figure.select(HoverTool)
    ((_, field),) = hover.tooltips
    assert list(hover.renderers[0].data_source.data[field.removeprefix("@")]) == NAMES[:2]
    assert figure.renderers[1].glyph.text_color == "#eeeeee"


def test_both_backends_put_the_same_marks_in_the_same_places():
    axes = Axis(limits=(0, 2), visible=False), Axis(limits=(1.5, -0.5), visible=False)
    plot = Plot([bars()], "bars", (40, 20), *axes)
    image = Image.open(io.BytesIO(picture_bytes(plot, ".PNG"))).convert("RGB").resize((8, 8), 0)
    corners = [image.getpixel(at) for at in ((1, 1), (6, 1), (1, 6), (6, 6))]
    assert corners == [(255, 0, 0), (255, 255, 255), (0, 0, 255), (0, 0, 255)]
    figure = bokeh_figure(plot, "#000000")
    assert (figure.y_range.start, figure.y_range.end, figure.x_range.end) == (1.5, -0.5, 2)
    drawn = figure.renderers[0]
    assert list(drawn.data_source.data[drawn.glyph.fill_color.field]) == [RED, BLUE]


def test_a_figure_that_is_redrawn_equals_a_new_one_and_is_sent_only_what_changed():
    def plot(heights, colour):
        bars = Layer("quad", (0, 0, 1, heights), colour=[colour] * len(heights))
        y = Axis(colour, limits=(0, max(heights)))
        return Plot([bars, Layer("vspan", [[1]])], "bars", (90, 50 * len(heights)), y=y)

    def seen(figure):
        data = [dict(drawn.data_source.data) for drawn in figure.renderers]
        return data, figure.y_range.end, figure.yaxis[0].axis_label.text, figure.height

    figure, sent = bokeh_figure(plot([1], RED), "black"), []
    for drawn in figure.renderers:
        drawn.data_source.on_change("data", lambda attr, old, new: sent.append(attr))
    for later, messages in ((plot([1], RED), 0), (plot([2], INK), 1), (plot([3, 4], BLUE), 2)):
        redraw(figure, later, "black")
        assert seen(figure) == seen(bokeh_figure(later, "black")) and len(sent) == messages


def test_a_picture_is_made_by_its_suffix():
    assert picture_bytes(awkward(), ".pdf").startswith(b"%PDF")
    with pytest.raises(InputError, match=r"\.svg, \.pdf, \.png"):
        picture_bytes(awkward(), ".jpg")


@pytest.mark.slow
def test_letters_that_the_font_lacks_draw_a_warning_unless_they_stay_text():
    plot = node_link(nx.path_graph(["遺跡", "b"])).plot()
    with collect_warnings() as warnings:
        assert "遺跡" in texts(svg(plot))
        assert not warnings
        picture_bytes(plot, ".pdf")
    assert "SVG" in warnings[0]


def test_drawing_leaves_a_notebook_s_settings_alone():
    from matplotlib import pyplot, rcParams

    with pyplot.ion():
        before = dict(rcParams)
        svg(awkward())
        assert dict(rcParams) == before
        assert not pyplot.get_fignums()


@given(st.lists(st.text("ab", max_size=3).map(lambda x: f"{'x' * 30}{x}{'y' * 30}"), unique=True))
def test_names_that_differ_anywhere_get_different_labels(names):
    assert len(set(labels(names))) == len(names)


def test_the_fast_drawing_and_the_plot_have_the_same_nodes_edges_and_names():
    graph = nx.relabel_nodes(nx.karate_club_graph(), dict(enumerate(NAMES)))
    drawn = node_link(graph, (700, 500), node_colours={NAMES[0]: RED})
    root = ElementTree.fromstring(str(drawn.svg(clickable=True)))
    circles = list(root.iter("{http://www.w3.org/2000/svg}circle"))
    edges, _, nodes, _ = drawn.plot().layers
    assert [c.get("data-click") for c in circles] == [str(index) for index in range(34)]
    assert [c.get("fill") for c in circles] == nodes.colour
    assert np.allclose([float(c.get("cx")) for c in circles], nodes.places[0], atol=0.06)
    assert len(list(root.iter("{http://www.w3.org/2000/svg}path"))) == len(edges.marks) == 78
    assert texts(drawn.svg()) == texts(svg(drawn.plot()))
    assert set(SHOWN) <= set(texts(drawn.svg()))


@pytest.mark.parametrize("west", [10, 179.5])
def test_a_map_in_degrees_has_one_scale_and_north_up(west):
    # At 60° north, a degree of longitude is half a degree of latitude, which is 111.2 km.
    graph = nx.Graph(degrees=True)
    east = (west + 2 + 180) % 360 - 180
    places = {"W": (west, 60), "E": (east, 60), "N": (west, 60.5), "S": (west, 59.5)}
    graph.add_nodes_from((name, {"x": x, "y": y}) for name, (x, y) in places.items())
    drawn = node_link(graph, on_map=True)
    across, down = drawn.at["E"][0] - drawn.at["W"][0], drawn.at["S"][1] - drawn.at["N"][1]
    assert across == pytest.approx(down)
    ((left, _, right, _),) = drawn.scale_bar
    length, unit = drawn.labels[0][2].split()
    assert (float(length), unit) == (pytest.approx(111.2 * (right - left) / down), "km")


@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(1),
        nx.path_graph(2),
        nx.empty_graph(5),
        nx.complete_graph(7),
        nx.disjoint_union(nx.cycle_graph(4), nx.star_graph(4)),
        nx.disjoint_union(nx.grid_2d_graph(21, 20), nx.path_graph(3)),
    ],
)
def test_any_graph_is_laid_out_inside_its_box_with_its_nodes_apart(graph):
    assert np.isfinite(layout(graph)).all()
    points = np.array(list(node_link(graph, (500, 300)).at.values()))
    assert ((points > 0) & (points < (500, 300))).all()
    assert all(np.hypot(*(a - b)) > 1 for a, b in combinations(points[:12], 2))
