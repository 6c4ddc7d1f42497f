"""Random trees for tests, made without the code under test."""

import networkx as nx
import numpy as np

from eigentree import ReferenceTable


def uniform(nodes, random):
    return nx.from_prufer_sequence(random.integers(nodes, size=nodes - 2).tolist())


def stringy(nodes, random):
    """Mostly a path: four nodes in five hang on the one before."""
    parents = [n - 1 if random.random() < 0.8 else int(random.integers(n)) for n in range(1, nodes)]
    return nx.Graph(enumerate(parents, 1))


def weighted(graph, random):
    nx.set_edge_attributes(graph, {edge: random.uniform(0.1, 1) for edge in graph.edges}, "weight")
    return graph


def table_of(seed=0, nodes=14, **models):
    """`table_of(a=(uniform, 100), b=(stringy, 50))`, with random weights."""
    random = np.random.default_rng(seed)
    return ReferenceTable.from_graphs(
        {
            name: [weighted(make(nodes, random), random) for _ in range(runs)]
            for name, (make, runs) in models.items()
        }
    )
