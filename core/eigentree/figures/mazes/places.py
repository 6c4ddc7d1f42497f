"""Where a graph's nodes are drawn: in a grid's cells, at their own x and y, or by a layout."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from numbers import Real

import numpy as np

from eigentree.chains.parsing import node_name
from eigentree.figures.layout import layout
from eigentree.figures.names import printable, shorten
from eigentree.figures.placing import fit_map, place_labels
from eigentree.figures.plot import FONT_SIZE
from eigentree.support.types import Floats, Graph, Ints

MARGIN = 1.2
_LABELLED_UP_TO = 40
_LABELLED_PIXELS = 520
"""The width of a picture in which names have the plots' usual size."""


@dataclass(frozen=True, eq=False)
class NodePlaces:
    points: Floats
    """An x and a y per node, in the graph's order. Neighbours lie about 1 apart."""
    links: Ints
    """The graph's edges as pairs of node numbers. They go without saying on a grid, and on a map
    where all pairs are linked, and are then left out."""
    shape: tuple[int, int] | None
    """Rows and columns, on a grid or a torus."""
    names: tuple[str, ...] = ()
    """Of the nodes. A grid's cells go without."""

    @property
    def size(self) -> Floats:
        """Of a picture, with its margins."""
        size: Floats = self.points.max(axis=0) + 2 * MARGIN
        return size

    @property
    def font_size(self) -> float:
        return float(FONT_SIZE * self.size.max() / _LABELLED_PIXELS)

    @cached_property
    def labels(self) -> list[tuple[Floats, str]]:
        """The names, which stand beside their nodes if there are few enough to be read."""
        if not 0 < len(self.names) <= _LABELLED_UP_TO:
            return []
        scale, texts = FONT_SIZE / self.font_size, shorten(self.names)
        points = (self.points + MARGIN) * scale
        away = place_labels(texts, points, points, tuple((self.size * scale).round())) - points
        # Our dots are bigger than those that the placing allows for.
        places = points + away + 6 * away / np.hypot(*away.T)[:, None]
        return list(zip(places / scale, texts, strict=True))

    @classmethod
    def of(cls, graph: Graph) -> NodePlaces:
        number = {node: index for index, node in enumerate(graph)}
        pairs = [(number[u], number[v]) for u, v in graph.edges()]
        edges = np.array(pairs, np.int32).reshape(-1, 2)
        if shape := _grid_shape(graph, edges):
            rows, columns = np.divmod(np.arange(len(graph)), shape[1])
            return cls(np.column_stack([columns, rows]).astype(float), edges[:0], shape)
        if _is_placed(graph):
            points, _ = fit_map(graph, (1000, 1000), (0, 0))
            if 2 * len(edges) == len(graph) * (len(graph) - 1):
                edges = edges[:0]
        else:
            points = layout(graph)
        points -= points.min(axis=0)
        points *= 1.5 * np.sqrt(len(graph)) / max(points.max(), 1e-9)
        return cls(points, edges, None, tuple(printable(node_name(node)) for node in graph))


def _grid_shape(graph: Graph, edges: Ints) -> tuple[int, int] | None:
    """The shape, if the nodes are (row, column) pairs in reading order and only neighbours link."""
    nodes = list(graph)
    match nodes[-1]:
        case (int(row), int(column)) if min(row, column) >= 0:
            shape = (row + 1, column + 1)
        case _:
            return None
    if shape[0] * shape[1] != len(nodes) or nodes != list(np.ndindex(shape)):
        return None
    cells = np.array(nodes)
    apart = np.abs(cells[edges[:, 0]] - cells[edges[:, 1]])
    return shape if (np.minimum(apart, shape - apart).sum(axis=1) <= 1).all() else None


def _is_placed(graph: Graph) -> bool:
    """Whether every node has an x and a y, and not all the same ones."""
    places = {(data.get("x"), data.get("y")) for _, data in graph.nodes(data=True)}
    finite = (isinstance(value, Real) and math.isfinite(value) for value in chain(*places))
    return len(places) > 1 and all(finite)
