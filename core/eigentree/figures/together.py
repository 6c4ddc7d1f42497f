"""Which plots go with each part of a result, in the dashboard and the report alike."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import pandas as pd

from eigentree.choice import ModelChoice, graph_of
from eigentree.figures import check_plots, estimate_plots
from eigentree.figures.choice_plots import data_figures, losses_plot, posterior_plot
from eigentree.figures.palette import Colours
from eigentree.figures.plot import Plot
from eigentree.figures.seriation.beside import fit_diagrams
from eigentree.figures.seriation.correspondence import correspondence_plot
from eigentree.figures.seriation.ford import ford_diagram
from eigentree.figures.seriation.maps import is_on_map, map_plot
from eigentree.figures.seriation.pages import ford_pages
from eigentree.figures.seriation.ranks import order_plot
from eigentree.seriation import Order, on_map
from eigentree.support.types import Graph
from eigentree.workflow import Result

_MOST_IN_ONE_FORD = 80
_CAPTIONS = {
    "ford": "The assemblages in order. A type that fits it waxes and wanes once down its column.",
    "order": "Each line spans 95% of an assemblage's ranks in tables redrawn with this scatter.",
    "correspondence": "Correspondence analysis: assemblages (dots) lie toward the types (diamonds) "
    "that they are rich in. One gradient shows as a line or an arch. Crowded names are left out.",
    "map": "The seriation graph on the map, with north up and the colours of the order.",
}


def result_figures(result: Result, colours: Colours) -> dict[str, dict[str, Plot]]:
    """By part and by file name."""
    choice = result.choice
    chosen = {"losses": losses_plot(choice, colours), "posteriors": posterior_plot(choice, colours)}
    parts = {"choice": chosen, "data": data_figures(choice, colours)}
    parts |= {name: figures_of(name, one, choice, colours) for name, one in result.found.items()}
    counts, places = choice.data.counts, choice.data.coordinates
    if counts is not None and "order" in result.found:
        graph = None
        if places is not None and "spatial" in result.found:
            graph = on_map(graph_of(choice.data), places)
        parts["order"] = seriation_figures(counts, result.found["order"], graph)
    return parts


def figures_of(name: str, found: Any, choice: ModelChoice, colours: Colours) -> dict[str, Plot]:
    """Those of what the step called `name` has `found`, by file name."""
    match name:
        case "estimates" if found:
            return estimate_plots.estimate_figures(found, colours)
        case "predictions":
            return {"predictions": estimate_plots.predictions_plot(found, colours)}
        case "fit":
            return check_plots.fit_figures(found[0], found[1], colours)
        case "likeness":
            return {"likeness": fit_diagrams(choice.data, found, colours)}
        case "summaries":
            return {"deciding": check_plots.deciding_plot(found)}
        case "validation":
            return {"calibration": check_plots.calibration_plot(found)}
        case "resampling":
            return {"edge-support": check_plots.support_plot(found)}
        case "forest":
            return {"importance": check_plots.importance_plot(found)}
    return {}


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
