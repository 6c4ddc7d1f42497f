"""A graph and its spanning tree in the form that the compiled loops use.

Nodes are numbered from 0, and the number of nodes stands for "no node". All numbers are unsigned,
which spares every look-up the test for a negative index.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Indices: TypeAlias = NDArray[np.uint32]

_Function = TypeVar("_Function", bound=Callable[..., Any])


def inner(function: _Function) -> _Function:
    """Like `compiled`, for code that runs at every step and allocates nothing.

    Counting references to the arrays of a `Tree` would cost more than the step itself.
    """
    options: dict[str, Any] = {"forceinline": True, "_nrt": False, "error_model": "numpy"}
    return cast(_Function, numba.njit(cache=True, nogil=True, **options)(function))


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
    fresh: Indices
    """Working space: their depths after the move."""
    path: Indices
    """Working space: the cycle that a new edge closes."""
    tally: NDArray[np.int64]
    """Working space of the Gibbs kernel."""
    weight: NDArray[np.float64]
    """Working space of the Gibbs kernel."""


class Exchange(NamedTuple):
    """A move: hang `node` on `anchor` by `edge`, and cut `cut` from its parent.

    `cut` is `node` or an ancestor of it, and the path between the two turns upside down.
    """

    node: int
    anchor: int
    cut: int
    edge: int


class Target(NamedTuple):
    """The root, and an energy that counts nodes whose depth or degree is above `bound`."""

    root: int
    bound: int
    by_degree: bool
