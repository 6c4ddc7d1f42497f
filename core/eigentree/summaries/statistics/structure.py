"""A graph's weights and degrees, and what tells graphs apart that are no trees."""

import numpy as np

from eigentree.summaries.graphs import Graphs
from eigentree.summaries.summary import QUANTILES, Summary, line_quantiles, logs
from eigentree.support.types import Floats


def _weights(graphs: Graphs) -> Floats:
    if not graphs.weighted:
        return np.full((len(graphs), len(QUANTILES)), np.nan)
    return line_quantiles(logs(graphs.weights, graphs.heaviest))


def _degrees(graphs: Graphs) -> Floats:
    return line_quantiles(graphs.degrees)


def _density(graphs: Graphs) -> Floats:
    nodes = graphs.stack.nodes
    return 2 * graphs.sizes / max(nodes * (nodes - 1), 1)


def _clustering(graphs: Graphs) -> Floats:
    """The share of paths of two edges that a third edge closes."""
    count, nodes, graph, source, target, _ = graphs.stack
    linked = np.zeros((count, nodes, nodes), bool)
    linked[graph, source, target] = linked[graph, target, source] = True
    neighbours = np.packbits(linked, axis=2)
    shared = np.bitwise_count(neighbours[graph, source] & neighbours[graph, target]).sum(axis=1)
    paths = np.vecdot(graphs.degrees, graphs.degrees - 1) / 2
    closed: Floats = np.bincount(graph, shared, count) / np.maximum(paths, 1)
    return closed


WEIGHTS = Summary("log edge weight", "graph", _weights, QUANTILES)
DEGREES = Summary("degree", "graph", _degrees, QUANTILES)
DENSITY = Summary("density", "graph", _density)
CLUSTERING = Summary("clustering", "graph", _clustering)
