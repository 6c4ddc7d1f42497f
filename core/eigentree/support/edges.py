"""A simple undirected graph as arrays: the form that spectra and reference tables use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from eigentree.support.arguments import require_type
from eigentree.support.errors import warn
from eigentree.support.types import Floats, Graph, Ints

_Columns = tuple[list[int], list[int], list[float]]


class EdgeList(NamedTuple):
    """Nodes are numbered from 0, and a missing weight is NaN.

    A list with no nodes stands for a run that was too poor to seriate.
    """

    nodes: int
    source: Ints
    target: Ints
    weight: Floats

    @classmethod
    def from_graph(cls, graph: Graph) -> EdgeList:
        """Number the nodes in the graph's order; drop loops, directions and repeats, and say so."""
        import networkx as nx

        require_type(graph, nx.Graph, "A graph", "Open a file with read_graph.")
        number = {node: index for index, node in enumerate(graph)}
        loops = any(node in neighbours for node, neighbours in graph.adjacency())
        simple = not (loops or graph.is_directed() or graph.is_multigraph())
        source, target, weight = (_simple if simple else _simplified)(graph, number)
        ends = np.array(source, np.int32), np.array(target, np.int32)
        return cls(len(number), *ends, np.array(weight, float))


def _simple(graph: Graph, number: Mapping[Any, int]) -> _Columns:
    """In the order of `graph.edges`, whose view is slower and keeps the graph from being freed."""
    source, target, weight = [], [], []
    for node, neighbours in graph.adjacency():
        i = number[node]
        for neighbour, attributes in neighbours.items():
            if (j := number[neighbour]) > i:
                source.append(i)
                target.append(j)
                weight.append(_weight(attributes) if attributes else np.nan)
    return source, target, weight


def _simplified(graph: Graph, number: Mapping[Any, int]) -> _Columns:
    weights: dict[tuple[int, int], float] = {}
    for u, v, attributes in graph.edges(data=True):
        if u != v:
            i, j, weight = number[u], number[v], _weight(attributes)
            pair = (i, j) if i < j else (j, i)
            # Repeats that disagree have no one weight, so a weighted loss must refuse them.
            weights[pair] = weight if weights.get(pair, weight) == weight else np.nan
    if graph.is_directed() or len(weights) < graph.number_of_edges():
        warn(
            "A graph had directions, self-loops or repeated edges. "
            "It was treated as simple and undirected."
        )
    return [i for i, _ in weights], [j for _, j in weights], list(weights.values())


def _weight(attributes: Mapping[str, Any]) -> float:
    given = attributes.get("weight")
    return float(given) if given is not None and isinstance(given, Real) else np.nan


class FlatEdges(NamedTuple):
    """The edges of many graphs end to end. `row` tells whose each one is."""

    row: Ints
    source: Ints
    target: Ints
    weight: Floats

    @classmethod
    def of(cls, graphs: Sequence[EdgeList]) -> FlatEdges:
        def joined(field: str, dtype: type[np.generic]) -> Any:
            parts = (getattr(graph, field) for graph in graphs)
            return np.concatenate([np.empty(0, dtype), *parts], dtype=dtype)

        row = np.repeat(np.arange(len(graphs)), [len(graph.source) for graph in graphs])
        ends = joined("source", np.int32), joined("target", np.int32)
        return cls(row, *ends, joined("weight", np.float64))
