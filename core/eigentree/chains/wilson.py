"""Exactly uniform spanning trees, by Wilson's loop-erased random walks."""

import numpy as np

from eigentree.aliases import Graph, Seed
from eigentree.chains.arguments import generator
from eigentree.chains.arrays import Adjacency, Indices
from eigentree.chains.graphs import RootedGraph
from eigentree.compiler import compiled
from eigentree.splitmix import HALF, Bits, advance, below


def uniform_tree(graph: Graph, *, seed: Seed = None) -> Graph:
    """One of the graph's spanning trees, each as likely as any other. Weights play no part.

    >>> import networkx as nx
    >>> nx.is_tree(uniform_tree(nx.petersen_graph(), seed=1))
    True
    """
    rooted = RootedGraph(graph)
    return rooted.tree(uniform_parents(rooted, generator(seed)))


def uniform_parents(rooted: RootedGraph, random: np.random.Generator) -> Indices:
    """Each node's parent in a uniform tree."""
    if rooted.is_tree:
        # A walk would need a time in the square of a long path's length to find the only answer.
        return shortest_parents(rooted, random)
    return _wilson(rooted.adjacency, rooted.root, new_stream(random))


def shortest_parents(rooted: RootedGraph, random: np.random.Generator) -> Indices:
    """Each node's parent in a random tree of shortest paths from the root."""
    ends = random.permutation(rooted.adjacency.ends)
    arcs = np.concatenate([ends, ends[:, ::-1]], axis=1).reshape(-1, 2)
    arcs = arcs[rooted.distance[arcs[:, 0]] > rooted.distance[arcs[:, 1]]]
    parent = np.full(len(rooted.nodes), len(rooted.nodes), np.uint32)
    nodes, first = np.unique(arcs[:, 0], return_index=True)
    parent[nodes] = arcs[first, 1]
    return parent


def new_stream(random: np.random.Generator) -> Bits:
    return np.uint64(random.bit_generator.random_raw())


@compiled
def _wilson(graph: Adjacency, root: int, stream: Bits) -> Indices:
    nodes = len(graph.start) - 1
    parent = np.full(nodes, nodes, np.uint32)
    joined = np.zeros(nodes, np.bool_)
    joined[root] = True
    for first in range(nodes):
        # Remembering only the last way out of each node erases the walk's loops.
        node = np.uint32(first)
        while not joined[node]:
            stream, bits = advance(stream)
            start = graph.start[node]
            arc = start + below(bits >> HALF, graph.start[node + 1] - start)
            parent[node] = graph.neighbour[arc]
            node = graph.neighbour[arc]
        node = np.uint32(first)
        while not joined[node]:
            joined[node] = True
            node = parent[node]
    return parent
