"""A table's spectra take short cuts, which must not change them."""

import networkx as nx
import numpy as np
import pytest

from eigentree import Loss, ReferenceTable
from eigentree.reference.spectra import table_spectra
from trees import uniform, weighted

RANDOM = np.random.default_rng(0)
GRAPHS = {
    "trees": [uniform(130, RANDOM), uniform(130, RANDOM), nx.star_graph(129)],
    "a grid": [nx.grid_2d_graph(12, 11)],
    "a tree and an odd cycle": [uniform(131, RANDOM), nx.cycle_graph(131)],
    "two parts": [nx.disjoint_union(nx.path_graph(70), nx.path_graph(60))],
    "a lone node": [nx.disjoint_union(nx.path_graph(129), nx.empty_graph(1))],
    "no edge": [nx.empty_graph(130)],
}


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("weight", [None, "weight"])
def test_big_graphs_have_the_spectra_that_networkx_gives(name, weight):
    graphs = [weighted(graph, RANDOM) for graph in GRAPHS[name]]
    table = ReferenceTable.from_graphs({"m": graphs})
    for row, graph in enumerate(graphs):
        adjacency = np.linalg.eigvalsh(nx.to_numpy_array(graph, weight=weight))
        normalised = nx.normalized_laplacian_spectrum(graph, weight)
        heat = np.exp(-np.outer(np.geomspace(0.01, 100, 32), normalised)).mean(axis=1)
        expected = {"adjacency": adjacency[::-1], "normalised": normalised[::-1], "heat": heat}
        for kind, values in expected.items():
            found = table_spectra(table, Loss(spectrum=kind, weighted=bool(weight)))[row]
            assert found == pytest.approx(values, abs=1e-11)
