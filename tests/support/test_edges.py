import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentree.support.edges import EdgeList
from eigentree.support.errors import collect_warnings

NAMES = st.sampled_from([0, 1, 5, "a", "b", (1, 2)])
WEIGHTS = st.sampled_from([{}, {"weight": 2}, {"weight": 0.5}, {"weight": "3"}, {"colour": 1}])


@pytest.mark.parametrize("kind", [nx.Graph, nx.MultiGraph])
@given(st.lists(st.tuples(NAMES, NAMES, WEIGHTS)))
def test_edges_come_in_the_order_of_networkx_and_without_loops(kind, given_edges):
    graph = kind(nx.Graph(given_edges))
    with collect_warnings() as warnings:
        found = EdgeList.from_graph(graph)
    names, expected = list(graph), [edge for edge in graph.edges.data() if edge[0] != edge[1]]
    ends = [(names[i], names[j]) for i, j in zip(found.source, found.target, strict=True)]
    assert (found.nodes, ends) == (len(graph), [edge[:2] for edge in expected])
    numbers = [{2: 2, 0.5: 0.5}.get(data.get("weight"), np.nan) for *_, data in expected]
    np.testing.assert_array_equal(found.weight, numbers)
    assert bool(warnings) == bool(nx.number_of_selfloops(graph))
