"""A simple undirected graph as arrays: the form that spectra and reference tables use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isnan
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from eigentree.support.arguments import require_type
from eigentree.support.errors import warn
from eigentree.support.types import Floats, Graph, Ints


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
        loops = any(node in neighbours for node, neighbours in graph.adjacency())
        if loops or graph.is_directed() or graph.is_multigraph():
            graph = _simplified(graph)
        number = {node: index for index, node in enumerate(graph)}
        source, target, weight = [], [], []
        # In the order of `graph.edges`, whose view is slower and keeps the graph from being freed.
        for node, neighbours in graph.adjacency():
            i = number[node]
            for neighbour, attributes in neighbours.items():
                if (j := number[neighbour]) > i:
                    source.append(i)
                    target.append(j)
                    weight.append(_weight(attributes) if attributes else np.nan)
        ends = np.array(source, np.int32), np.array(target, np.int32)
        return cls(len(number), *ends, np.array(weight, float))

    def to_graph(self, labels: Sequence[Any] = ()) -> Graph:
        """The nodes keep their numbers, unless `labels` has a different one for each."""
        import networkx as nx

        names = labels if len(set(labels)) == len(labels) == self.nodes else range(self.nodes)
        graph: Graph = nx.empty_graph(names)
        for u, v, weight in zip(*(column.tolist() for column in self[1:]), strict=True):
            graph.add_edge(names[u], names[v], **({} if isnan(weight) else {"weight": weight}))
        return graph


def _simplified(graph: Graph) -> Graph:
    import networkx as nx

    simple: Graph = nx.empty_graph(graph)
    for u, v, attributes in graph.edges(data=True):
        if u != v:
            # Repeats that disagree have no one weight, so a weighted loss must refuse them.
            agree = _weight(simple[u].get(v, attributes)) == _weight(attributes)
            simple.add_edge(u, v, weight=_weight(attributes) if agree else np.nan)
    if graph.is_directed() or simple.number_of_edges() < graph.number_of_edges():
        warn(
            "A graph had directions, self-loops or repeated edges. "
            "It was treated as simple and undirected."
        )
    return simple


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
