"""A seriation graph on its map, or with a path marked, by way of the one node-link drawing."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from eigentree.figures.graph import NodeLink, node_link
from eigentree.figures.names import shorten
from eigentree.figures.palette import COLOURS
from eigentree.figures.placing import place_labels
from eigentree.figures.plot import FONT_SIZE, Layer, Plot, in_pixels
from eigentree.figures.seriation.rows import LETTER, order_colours, rank_legend
from eigentree.support.types import Graph

_SIZE = (720, 720)
_MOST_IN_KEY = 300
_REACH = 15
"""In pixels. Assemblages this near each other share a number."""
_LINE, _NUMBER, _FAN = 13.5, 40, 2.6
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def is_on_map(graph: Graph) -> bool:
    return all("x" in place and "y" in place for _, place in graph.nodes(data=True))


def map_plot(graph: Graph, order: Sequence[Any] | None = None) -> Plot:
    """The graph for print: on its map if its nodes have `x` and `y`, and else laid out as a tree.

    With an `order`, each assemblage has the colour of its row in the Ford diagram. Where
    names would cover each other, places are numbered and a key lists their assemblages. The map
    has a scale bar and no axes, so it shows the sites' layout and never where they are.
    """
    colours = order_colours(order) if order else dict.fromkeys(graph, COLOURS[0])
    on_map = is_on_map(graph)
    title = "Map" if on_map else "Seriation graph"
    drawn = node_link(graph, _SIZE, on_map=on_map, node_colours=colours)
    if len(graph) <= _MOST_IN_KEY and _is_crowded(drawn):
        thin = dict.fromkeys(map(frozenset, graph.edges), 0.6)
        drawn = node_link(graph, _SIZE, on_map=on_map, names=False, node_colours=colours)
        plot = _keyed_plot(replace(drawn, radius=3.4, edge_widths=thin), title)
    else:
        plot = drawn.plot(title)
    return replace(plot, legend=rank_legend(order)) if order else plot


def with_path(drawn: NodeLink, path: Sequence[Any]) -> NodeLink:
    """`drawn` with `path` in the colours of its Ford diagram, and halos at the ends."""
    colours = order_colours(path)
    steps = {frozenset(step): colours[step[0]] for step in pairwise(path)}
    return replace(
        drawn,
        node_colours=colours,
        edge_colours=steps,
        edge_widths=dict.fromkeys(steps, 0.85 * drawn.radius),
        halos={path[0], path[-1]},
    )


def _is_crowded(drawn: NodeLink) -> bool:
    """Whether the names were left out, or any two of them overlap."""
    if len(drawn.labels) < len(drawn.at):
        return True
    middles = np.array([(x, y) for x, y, _ in drawn.labels])
    halves = np.array(
        [(0.27 * FONT_SIZE * len(text), 0.4 * FONT_SIZE) for *_, text in drawn.labels]
    )
    apart = (np.abs(middles[:, None] - middles) >= halves[:, None] + halves).any(axis=2)
    return bool((~apart).sum() > len(middles))


def _keyed_plot(unnamed: NodeLink, title: str) -> Plot:
    """Places are numbered from the top. Assemblages of one site fan out, so that each is seen."""
    places = _places(unnamed)
    at = _fanned(unnamed)
    numbers = [str(number) for number in range(1, len(places) + 1)]
    middles = np.array([np.mean([at[node] for node in nodes], axis=0) for nodes in places])
    spots = place_labels(numbers, middles, np.array(list(at.values())), unnamed.size).tolist()
    labels = [(x, y, number) for (x, y), number in zip(spots, numbers, strict=True)]
    plot = replace(unnamed, at=at, labels=[*unnamed.labels, *labels]).plot(title)

    names = dict(zip(at, shorten(at), strict=True))
    entries = [
        (number if index == 0 else "", node)
        for number, nodes in zip(numbers, places, strict=True)
        for index, node in enumerate(nodes)
    ]
    width, height = unnamed.size
    columns = max(int(width // (0.95 * LETTER * max(map(len, names.values())) + _NUMBER)), 1)
    lines = math.ceil(len(entries) / columns)
    across, down = np.divmod(np.arange(len(entries)), lines)
    x, y = across * width / columns + _NUMBER, height + _LINE * (down + 1)
    firsts, nodes = zip(*entries, strict=True)
    tints = [unnamed.node_colours.get(node, unnamed.colour) for node in nodes]
    key = [
        Layer("text", (x - 18, y, firsts), align="right"),
        Layer("scatter", (x - 10, y), colour=tints, size=7),
        Layer("text", (x - 3, y, [names[node] for node in nodes]), align="left"),
    ]
    return in_pixels([*plot.layers, *key], title, (width, height + math.ceil(_LINE * (lines + 1))))


def _places(drawn: NodeLink) -> list[list[Any]]:
    places: list[list[Any]] = []
    for node in sorted(drawn.at, key=lambda node: (*drawn.at[node][::-1], str(node))):
        near = (p for p in places if math.dist(drawn.at[p[0]], drawn.at[node]) < _REACH)
        if (place := next(near, None)) is None:
            places.append([node])
        else:
            place.append(node)
    return places


def _fanned(drawn: NodeLink) -> dict[Any, Any]:
    at = {}
    taken: list[tuple[float, ...]] = []
    for node, point in drawn.at.items():
        before = taken.count(spot := tuple(point.round()))
        taken.append(spot)
        turn = before * _GOLDEN_ANGLE
        at[node] = point + _FAN * math.sqrt(before) * np.array([math.cos(turn), math.sin(turn)])
    return at
