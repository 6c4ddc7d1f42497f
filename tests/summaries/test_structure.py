"""The summaries that network scientists read first, against NetworkX and exact values."""

import networkx as nx
import numpy as np
import pytest

from eigentree import Data, ReferenceTable
from eigentree.summaries import summarise

NAMES = ("mean local clustering", "assortativity", "mean path length", "modularity")
GRAPHS = {
    "karate": nx.karate_club_graph(),
    "novel": nx.les_miserables_graph(),
    "tree": nx.random_labeled_tree(70, seed=1),
    "balanced": nx.balanced_tree(3, 3),
    "path": nx.path_graph(23),
    "grid": nx.grid_2d_graph(6, 7),
    "sparse": nx.gnm_random_graph(60, 55, seed=2),
    "regular": nx.random_regular_graph(3, 40, seed=3),
    "rings": nx.disjoint_union_all(map(nx.cycle_graph, (5, 9, 9, 14))),
}


def measured(graph):
    found = summarise(Data(graph))
    return [found[name].item() for name in NAMES]


@pytest.mark.parametrize("name", GRAPHS)
def test_they_agree_with_networkx(name):
    graph = GRAPHS[name]
    clustering, assortativity, length, modularity = measured(graph)
    varies = len({degree for _, degree in graph.degree}) > 1
    steps = [n for _, line in nx.shortest_path_length(graph) for n in line.values() if n]
    tries = (nx.community.louvain_communities(graph, weight=None, seed=seed) for seed in range(5))
    best = max(nx.community.modularity(graph, found, None) for found in tries)
    assert clustering == pytest.approx(nx.average_clustering(graph))
    assert assortativity == pytest.approx(
        nx.degree_assortativity_coefficient(graph) if varies else 0
    )
    assert length == pytest.approx(np.mean(steps))
    assert modularity == pytest.approx(best, abs=0.03)


@pytest.mark.parametrize("name", GRAPHS)
def test_no_order_or_name_of_the_nodes_changes_them(name):
    graph, random = nx.convert_node_labels_to_integers(GRAPHS[name]), np.random.default_rng(0)
    copies = [nx.empty_graph(len(graph)) for _ in range(12)]
    for copy in copies:
        edges = random.permutation(len(graph))[random.permutation(np.array(graph.edges))]
        copy.add_edges_from(edges.tolist())
    found = ReferenceTable.from_graphs({"m": copies}).summaries()
    assert (np.hstack([found[name] for name in NAMES]) == measured(graph)).all()


def test_exact_values():
    # Five cliques of 6 edges in a ring of 5 more: 30 / 35 inside, against 1 / 5 by chance.
    assert measured(nx.ring_of_cliques(5, 4))[3] == pytest.approx(30 / 35 - 1 / 5)
    assert measured(nx.complete_graph(6)) == [1, 0, 1, 0]
    assert measured(nx.star_graph(4)) == pytest.approx([0, -1, 1.6, 0])
    assert measured(nx.empty_graph(3)) == measured(nx.empty_graph(1)) == [0, 0, 0, 0]
