"""Seriation as users meet it: a frame of counts in, a NetworkX graph out."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.seriation.assemblages import Assemblages
from eigentree.seriation.distances import proportions
from eigentree.seriation.method import Method
from eigentree.seriation.minmax import minmax_edges
from eigentree.seriation.places import on_map
from eigentree.seriation.rule import SeriationMethod
from eigentree.support.arguments import generator
from eigentree.support.edges import EdgeList
from eigentree.support.errors import listed, warn
from eigentree.support.types import Graph, Seed

if TYPE_CHECKING:
    import pandas as pd


def seriate(
    counts: pd.DataFrame,
    *,
    method: str = "continuity",
    confidence: float = 0.95,
    threshold: float = 1.0,
    coordinates: pd.DataFrame | None = None,
    true_positions: bool = False,
) -> Graph:
    """The minmax seriation graph of `counts`, a table of assemblages (rows) by types.

    An edge's `weight` is the Euclidean distance between its assemblages' proportions.

    `method` is "continuity", "frequency" or "occurrence", which sees only presence and takes the
    distance between rows of 0 and 1. For "frequency", a difference counts only when two binomial
    intervals of level `confidence` do not overlap (0 turns that off), and no type may change by
    more than the proportion `threshold` between neighbours. `coordinates`, with columns `x` and
    `y`, gives each node its place in the sites' `layout` or, with `true_positions`, on the map.

    >>> import pandas as pd
    >>> counts = pd.DataFrame({"plain": [90, 10, 50], "incised": [10, 90, 50]}, index=list("ABC"))
    >>> sorted(seriate(counts).edges)
    [('A', 'C'), ('B', 'C')]
    """
    chosen = Method(method, confidence, threshold)
    if not chosen.rule.takes_options and chosen != Method(method):
        warn("confidence and threshold apply to the frequency method only, and were not used.")
    table = checked(counts, chosen)
    graph = _named(minmax_edges(table.counts, chosen), table.names)
    graph.graph["method"] = chosen.name
    if chosen.rule.takes_options:
        graph.graph.update(confidence=chosen.confidence, threshold=chosen.threshold)
    _report(graph, table, chosen.rule)
    if coordinates is None:
        return graph
    return on_map(graph, coordinates, true_positions=true_positions)


def resamples(
    counts: pd.DataFrame,
    *,
    samples: int,
    seed: Seed,
    method: str = "continuity",
    confidence: float = 0.95,
    threshold: float = 1.0,
) -> Iterator[tuple[pd.DataFrame, Graph]]:
    """`samples` tables with every assemblage's sherds redrawn, each with its graph.

    Bad input is refused by this call, not by the first use of the iterator.
    """
    import pandas as pd

    chosen = Method(method, confidence, threshold)
    table = Assemblages.from_frame(counts, counts_for="Resampling sherds")
    # In a fixed order of the columns, one seed gives one result for any layout of the table.
    values, random = table.counts[:, np.lexsort(table.counts)].copy(), generator(seed)
    sherds = np.ceil(values.sum(axis=1)).astype(np.int64)  # Some finds count as halves.
    tables = (random.multinomial(sherds, proportions(values)).astype(float) for _ in range(samples))
    return (
        (pd.DataFrame(one, table.names), _named(minmax_edges(one, chosen), table.names))
        for one in tables
    )


def checked(counts: pd.DataFrame, chosen: Method) -> Assemblages:
    """The assemblages of `counts`, if `chosen` can use them."""
    purpose = "Frequency seriation, unless its confidence is set to 0,"
    return Assemblages.from_frame(counts, counts_for=purpose if chosen.needs_counts else None)


def _named(edges: EdgeList, names: list[Any]) -> Graph:
    import networkx as nx

    graph: Graph = nx.Graph()
    graph.add_nodes_from(names)
    graph.add_weighted_edges_from(
        (names[u], names[v], float(weight)) for u, v, weight in zip(*edges[1:], strict=True)
    )
    return graph


def _report(graph: Graph, table: Assemblages, method: SeriationMethod) -> None:
    """Warn of whatever keeps the graph from being a plain tree of distinct assemblages."""
    import networkx as nx

    _, group = np.unique(method.profiles(table.counts).round(12), axis=0, return_inverse=True)
    twins = [
        " = ".join(str(table.names[row]) for row in np.flatnonzero(group == repeated))
        for repeated in np.flatnonzero(np.bincount(group) > 1)
    ]
    if twins:
        warn(
            f"Identical {method.profile_name}, kept as separate nodes at distance 0: "
            f"{listed(twins)}."
        )
    if unplaced := list(nx.isolates(graph)):
        warn(f"Kept without any edge, for fitting no valid order of three: {listed(unplaced)}.")
    parts = nx.number_connected_components(graph)
    if parts - len(unplaced) > 1:
        warn(f"The graph falls into {parts - len(unplaced)} parts that no valid order links.")
    if cycles := graph.number_of_edges() - len(graph) + parts:
        warn(f"Tied distances leave {cycles:,} more edge{'s' * (cycles > 1)} than a tree has.")
