"""The four summaries of structure against NetworkX, and the families against two real networks."""

import networkx as nx
import numpy as np

import eigentree as et
from eigentree.models import family_study
from eigentree.summaries.groups import summarise_graphs
from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import collect_warnings
from eigentree.support.types import Graph
from timing import best_seconds, report

NAMES = ("mean local clustering", "assortativity", "mean path length", "modularity")


def by_networkx(graph: Graph) -> None:
    nx.average_clustering(graph)
    nx.degree_assortativity_coefficient(graph)
    nx.average_shortest_path_length(graph)
    nx.community.modularity(graph, nx.community.louvain_communities(graph, seed=0))


def speed(title: str, graphs: list[Graph]) -> None:
    nodes = np.array([len(graph) for graph in graphs])
    edges = FlatEdges.of([EdgeList.from_graph(graph) for graph in graphs])
    ours = best_seconds(lambda: summarise_graphs(nodes, edges, NAMES), 3) / len(graphs)
    report(f"{title}: a graph", 1000 * ours, "ms")
    report("  against NetworkX", best_seconds(lambda: by_networkx(graphs[0]), 2) / ours)


if __name__ == "__main__":
    speed("trees of 20 nodes", [nx.random_labeled_tree(20, seed=seed) for seed in range(500)])
    speed("1,000 nodes", [nx.barabasi_albert_graph(1_000, 3, seed) for seed in range(2)])
    for observed in (nx.karate_club_graph(), nx.les_miserables_graph()):
        with collect_warnings():
            table = et.simulate(family_study(observed), 1_000, seed=0)
            print(et.choose_model(observed, table, et.Loss(learned=True)))
