"""The figures of one seriation, as a report or a paper shows them."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from eigentree.figures.plot import Plot
from eigentree.figures.seriation.correspondence import correspondence_plot
from eigentree.figures.seriation.ford import ford_diagram
from eigentree.figures.seriation.maps import is_on_map, map_plot
from eigentree.figures.seriation.pages import ford_pages
from eigentree.figures.seriation.ranks import order_plot
from eigentree.seriation import Order
from eigentree.support.types import Graph

_MOST_IN_ONE_FORD = 80
_CAPTIONS = {
    "ford": "The assemblages in order. A type that fits it waxes and wanes once down its column.",
    "order": "Each line spans 95% of an assemblage's ranks in tables redrawn with this scatter.",
    "correspondence": "Correspondence analysis: assemblages (dots) lie toward the types (diamonds) "
    "that they are rich in. One gradient shows as a line or an arch. Crowded names are left out.",
    "map": "The seriation graph on the map, with north up and the colours of the order.",
}


def seriation_figures(
    counts: pd.DataFrame, order: Order, graph: Graph | None = None
) -> dict[str, Plot]:
    """The plots "ford", "order" and "correspondence", and "map" if `graph`'s nodes have places."""
    long = len(counts) > _MOST_IN_ONE_FORD
    first, *rest = ford_pages(counts, order, grey=False) if long else [ford_diagram(counts, order)]
    figures = {"ford": first, **{f"ford-{number}": page for number, page in enumerate(rest, 2)}}
    figures |= {"order": order_plot(order), "correspondence": correspondence_plot(counts, order)}
    if graph is not None and is_on_map(graph):
        figures["map"] = map_plot(graph, order.order)
    return {name: replace(plot, caption=_CAPTIONS.get(name, "")) for name, plot in figures.items()}
