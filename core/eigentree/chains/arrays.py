"""A graph and its spanning tree in the form that the compiled loops use.

Nodes are numbered from 0, and the number of nodes stands for "no node". All numbers are unsigned,
which spares every look-up the test for a negative index.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from eigentree.support.compiler import inner

Indices: TypeAlias = NDArray[np.uint32]


@inner
def signed(number: Any) -> int:
    """`number` as a 64-bit integer that is safe to subtract from."""
    return np.int64(number)  # type: ignore[return-value]


@inner
def index(number: Any) -> int:
    """`number` as an unsigned integer, which is quicker to look up by."""
    return np.uint32(number)  # type: ignore[return-value]


class Adjacency(NamedTuple):
    """Node v's arcs are `start[v]` up to `start[v + 1]`. Each has a `neighbour` and an `edge`."""

    start: Indices
    neighbour: Indices
    edge: Indices
    ends: Indices
    """The two nodes of each edge."""


class Tree(NamedTuple):
    parent: Indices
    depth: Indices
    degree: Indices
    link: Indices
    """At 2v, the first child of v. At 2v + 1, its next sibling."""
    back: Indices
    """Where in `link` each node stands, so that it can leave its siblings without a search."""
    up: Indices
    """The edge from each node to its parent."""
    spare: Indices
    """The edges outside the tree, in any order."""
    slot: Indices
    """Where in `spare` each such edge stands."""
    queue: Indices
    """Working space: the nodes that a move would carry along."""
    former: Indices
    """Working space: their depths before the move."""
    path: Indices
    """Working space: the cycle that a new edge closes."""
    offers: Indices
    """Working space: the moves that a step chooses from, each a row like an `Exchange`."""
    tally: NDArray[np.int64]
    """Working space: the sizes of a subtree's levels."""
    weight: NDArray[np.float64]
    """Working space: what each offer costs."""


class Exchange(NamedTuple):
    """A move: hang `node` on `anchor` by `edge`, and cut `cut` from its parent.

    `cut` is `node` or an ancestor of it, and the path between the two turns upside down.
    """

    node: int
    anchor: int
    cut: int
    edge: int


@inner
def make_exchange(node: int, anchor: int, cut: int, edge: int) -> Exchange:
    """Gives every field one type, so that what takes an `Exchange` is compiled once."""
    return Exchange(signed(node), signed(anchor), signed(cut), signed(edge))
