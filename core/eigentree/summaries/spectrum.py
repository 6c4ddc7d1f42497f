"""The spectra of graphs, largest value first."""

from collections.abc import Callable

import numpy as np

from eigentree.summaries.matrices import Stack
from eigentree.summaries.settings import Loss, kind_of
from eigentree.support import limits
from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import InputError
from eigentree.support.types import Bools, Floats, Graph


class WeightError(InputError):
    """An edge that a weighted loss cannot use."""


def spectrum_of(graph: Graph, loss: Loss) -> Floats:
    """The values that `loss` compares."""
    edges = measurable(graph)
    if loss.weighted:
        check_weights(FlatEdges.of([edges]), loss, lambda _: graph)
    spectrum: Floats = kind_of(loss).compute(Stack.of(edges, loss.weighted))[0]
    return spectrum


def measurable(graph: Graph) -> EdgeList:
    """The edges of `graph`, if it has a spectrum that can be computed."""
    edges = EdgeList.from_graph(graph)
    name = graph.name or "the graph"
    if not edges.nodes:
        raise InputError(f"There is no spectrum of {name}, because it has no nodes.")
    limits.require_at_most(edges.nodes, limits.SPECTRUM_NODES, f"nodes for a spectrum in {name}")
    return edges


def usable_weights(weights: Floats) -> Bools:
    return (weights >= 0) & (weights <= limits.HEAVIEST_EDGE)


def check_weights(edges: FlatEdges, loss: Loss, graph_at: Callable[[int], Graph]) -> None:
    """Refuse weights that `loss` cannot use. `graph_at` gives the graph of a row, for its names."""

    def name_edge(edge: int) -> str:
        nodes = list(graph := graph_at(int(edges.row[edge])))
        ends = f"{nodes[edges.source[edge]]} -- {nodes[edges.target[edge]]}"
        return f"In {graph.name or 'the graph'}, the edge {ends}"

    weights = edges.weight
    for edge in np.flatnonzero(~usable_weights(weights))[:1]:
        has = "no numeric weight" if np.isnan(weights[edge]) else f"weight {weights[edge]:g}"
        raise WeightError(
            f"{name_edge(edge)} has {has}. A weighted loss needs a finite weight of 0 or more on "
            f"every edge, and of at most {limits.HEAVIEST_EDGE:g}."
        )
    slight = (weights > 0) & (weights < limits.LIGHTEST_GRAPH)
    if kind_of(loss).has_unit and slight.any():
        heavier = edges.row[weights >= limits.LIGHTEST_GRAPH]
        for edge in np.flatnonzero(slight & ~np.isin(edges.row, heavier))[:1]:
            raise WeightError(
                f"{name_edge(edge)} has weight {weights[edge]:g}, and no edge there reaches "
                f"{limits.LIGHTEST_GRAPH:g}, so the loss would round to 0. "
                "Multiply the weights of all the graphs by one number."
            )
