"""Graphs that are summarised together. One by one, NumPy's overhead would dwarf a small graph."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigentree.summaries.matrices import Stack
from eigentree.summaries.spectrum import usable_weights
from eigentree.summaries.walks import paths_and_modularity
from eigentree.support.edges import FlatEdges
from eigentree.support.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Graphs:
    """They have one number of nodes, and are all `weighted` or all not."""

    stack: Stack
    weighted: bool
    """Whether each has edges, and a usable weight on every one."""

    def __len__(self) -> int:
        return self.stack.graphs

    @cached_property
    def unweighted(self) -> Stack:
        return self.stack._replace(weight=np.ones(len(self.stack.weight)))

    @cached_property
    def sizes(self) -> Ints:
        """The number of edges of each."""
        return np.bincount(self.stack.graph, minlength=len(self))

    @cached_property
    def degrees(self) -> Floats:
        return self.unweighted.degrees()

    @cached_property
    def triangles(self) -> Floats:
        """A line for each, with the number of triangles at each node."""
        count, nodes, graph, source, target, _ = self.stack
        linked = np.zeros((count, nodes, nodes), bool)
        linked[graph, source, target] = linked[graph, target, source] = True
        bits = np.packbits(linked, axis=2)
        shared = np.bitwise_count(bits[graph, source] & bits[graph, target]).sum(axis=1)
        return self.stack._replace(weight=shared / 2).degrees()

    @cached_property
    def walked(self) -> Floats:
        """A line for each, with its mean path length and its modularity."""
        _, nodes, graph, source, target, _ = self.stack
        ends = np.concatenate([source, target]) + np.tile(graph.astype(np.int64) * nodes, 2)
        neighbours = np.concatenate([target, source], dtype=np.int64)[ends.argsort()]
        starts = np.append(0, self.degrees.cumsum()).astype(np.int64)
        return paths_and_modularity(starts, neighbours, int(nodes))

    @cached_property
    def weights(self) -> Floats:
        """A line for each, filled up with NaN."""
        lines = np.full((len(self), self.sizes.max()), np.nan)
        lines[np.arange(lines.shape[1]) < self.sizes[:, None]] = self.stack.weight
        return lines

    @cached_property
    def heaviest(self) -> Floats:
        """A column with the greatest weight of each."""
        column: Floats = np.fmax.reduce(self.weights, axis=1, keepdims=True)
        return column


def alike(nodes: Ints, edges: FlatEdges) -> Iterator[tuple[Ints, Graphs]]:
    """The rows that can go together, and their graphs. Rows without nodes are left out."""
    weighted = np.zeros(len(nodes), bool)
    weighted[edges.row] = True
    weighted[edges.row[~usable_weights(edges.weight)]] = False
    for size, has_weights in set(zip(nodes.tolist(), weighted.tolist(), strict=True)):
        if size:
            chosen = (nodes == size) & (weighted == has_weights)
            rows = np.flatnonzero(chosen)
            yield rows, Graphs(Stack.among(edges, chosen, size), has_weights)
