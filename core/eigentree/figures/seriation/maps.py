"""A seriation graph on its map, or with a path marked, by way of the one node-link drawing."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from eigentree.figures.graph import NodeLink, node_link
from eigentree.figures.palette import COLOURS
from eigentree.figures.plot import Plot
from eigentree.figures.seriation.key import MOST_IN_KEY, is_crowded, keyed_plot
from eigentree.figures.seriation.rows import order_colours, rank_legend
from eigentree.support.types import Graph

_SIZE = (720, 720)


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
    if len(graph) <= MOST_IN_KEY and is_crowded(drawn):
        thin = dict.fromkeys(map(frozenset, graph.edges), 0.6)
        drawn = node_link(graph, _SIZE, on_map=on_map, names=False, node_colours=colours)
        plot = keyed_plot(replace(drawn, radius=3.4, edge_widths=thin), title)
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
