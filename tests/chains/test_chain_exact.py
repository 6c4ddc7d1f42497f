"""Enumeration against known counts, and the least bounds that can be met."""

import math

import networkx as nx
import pytest

from eigentree import DegreeBound, DepthBound, InputError, grid_graph
from eigentree.chains import can_enumerate, exact_counts, exact_distribution, least_bound
from eigentree.chains.feasibility import has_one_tree
from eigentree.chains.graphs import RootedGraph


@pytest.mark.parametrize(
    ("graph", "root", "bound", "counts"),
    [
        (grid_graph(3, 3), (1, 1), 2, [16, 32, 40, 48, 24, 24, 8]),
        (grid_graph(3, 4), (0, 0), 5, [514, 483, 407, 392, 301, 202, 116]),
        (
            grid_graph(4, 4),
            (0, 0),
            6,
            [11960, 15206, 14420, 14734, 11350, 10570, 8408, 6356, 4840, 2508],
        ),
        (nx.complete_graph(5), 3, 2, [41, 48, 36]),
        (grid_graph(1, 1), (0, 0), 0, [1]),
    ],
)
def test_known_counts(graph, root, bound, counts):
    assert exact_counts(graph, DepthBound(bound), root=root) == dict(enumerate(counts))


def test_degree_two_leaves_the_hamiltonian_paths():
    assert exact_counts(nx.complete_graph(6), DegreeBound(2))[0] == math.factorial(6) // 2
    assert exact_counts(grid_graph(4, 4), DegreeBound(2))[0] == 276


def test_a_function_is_counted_too():
    # By Prüfer's code, a node is a leaf in (n - 1)^(n - 2) trees.
    assert exact_counts(nx.complete_graph(5), lambda tree: tree.degree[0])[1] == 4**3


def test_distribution():
    assert exact_distribution({0: 1, 1: 3}, 0) == {0: 0.25, 1: 0.75}
    assert exact_distribution({0: 1, 1: 3}, math.log(3)) == pytest.approx({0: 0.5, 1: 0.5})
    assert exact_distribution({2: 1, 3: 3}, math.inf) == {2: 1, 3: 0}


@pytest.mark.parametrize("graph", [grid_graph(5, 5), nx.complete_graph(60), grid_graph(30, 30)])
def test_a_big_graph_is_not_enumerated(graph):
    assert not can_enumerate(graph)
    with pytest.raises(InputError, match="too big"):
        exact_counts(graph, DepthBound(3))


@pytest.mark.parametrize(
    ("graph", "least"),
    [
        (grid_graph(9, 9), 2),
        (nx.star_graph(100), 100),
        (nx.complete_bipartite_graph(2, 6), 4),
        (nx.complete_bipartite_graph(10, 60), 7),
        (nx.windmill_graph(5, 8), 5),
    ],
)
def test_least_degree_bound(graph, least):
    assert least_bound(graph, DegreeBound) == least


def test_depth_bounds_on_every_small_graph():
    for graph in filter(nx.is_connected, nx.graph_atlas_g()[1:209]):
        least = least_bound(graph, DepthBound, root=0)
        assert least == nx.eccentricity(graph, 0)
        for energy in (DepthBound(least), DepthBound(least + 1)):
            alone = exact_counts(graph, energy, root=0)[0] == 1
            assert has_one_tree(RootedGraph(graph, 0), energy) == alone
