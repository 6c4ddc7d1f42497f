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
    paths = np.vecdot(graphs.degrees, graphs.degrees - 1) / 2
    closed: Floats = graphs.triangles.sum(axis=1) / np.maximum(paths, 1)
    return closed


def _local_clustering(graphs: Graphs) -> Floats:
    """The mean over nodes of the share of their neighbours' pairs that are linked, or else of 0."""
    pairs = graphs.degrees * (graphs.degrees - 1) / 2
    mean: Floats = np.sort(graphs.triangles / np.maximum(pairs, 1)).mean(axis=1)
    return mean


def _assortativity(graphs: Graphs) -> Floats:
    """The correlation of the degrees at an edge's two ends, or 0 if they never vary."""
    count, _, graph, source, target, _ = graphs.stack
    degrees = graphs.degrees
    ends, first, second = (np.sum(degrees**power, axis=1) for power in (1, 2, 3))
    products = 2 * np.bincount(graph, degrees[graph, source] * degrees[graph, target], count)
    variance = ends * second - first**2
    return np.where(variance > 0, (ends * products - first**2) / np.maximum(variance, 1), 0)


WEIGHTS = Summary("log edge weight", "graph", _weights, QUANTILES)
DEGREES = Summary("degree", "graph", _degrees, QUANTILES)
DENSITY = Summary("density", "graph", _density)
CLUSTERING = Summary("clustering", "graph", _clustering)
LOCAL_CLUSTERING = Summary("mean local clustering", "graph", _local_clustering)
ASSORTATIVITY = Summary("assortativity", "graph", _assortativity)
PATH_LENGTH = Summary[Graphs]("mean path length", "graph", lambda graphs: graphs.walked[:, 0])
MODULARITY = Summary[Graphs]("modularity", "graph", lambda graphs: graphs.walked[:, 1])
WALKED = (PATH_LENGTH.name, MODULARITY.name)
"""Those that need compiled code."""
