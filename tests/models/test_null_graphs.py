"""Null models for graphs that are no trees, against every graph that they may give."""

from collections import Counter
from itertools import combinations

import networkx as nx
import pytest
from scipy import stats

from eigentree import InputError, null_models
from eigentree.models import null_names
from toy_plan import same

KITE = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4), (4, 5)])


def edge_sets(table, model):
    rows = table.select([model]).to_frame()
    pairs = zip(rows["source"], rows["target"], strict=True)
    return Counter(frozenset(map(frozenset, zip(*ends, strict=True))) for ends in pairs)


def assert_uniform(seen, possible):
    assert set(seen) == {frozenset(map(frozenset, edges)) for edges in possible}
    assert stats.chisquare(list(seen.values())).pvalue > 0.001


@pytest.mark.parametrize("observed", [KITE, nx.complement(KITE)], ids=["sparse", "dense"])
def test_rewirings_are_uniform_over_the_graphs_with_those_degrees(observed):
    degrees = Counter(dict(observed.degree))
    every = combinations(combinations(range(6), 2), observed.size())
    possible = [edges for edges in every if Counter(sum(edges, ())) == degrees]
    assert_uniform(edge_sets(null_models(observed, runs=3_000), "same-degrees"), possible)


def test_random_graphs_are_uniform_over_those_with_as_many_edges():
    seen = edge_sets(null_models(nx.cycle_graph(4), runs=1_000), "same-edges")
    assert_uniform(seen, combinations(combinations(range(4), 2), 4))


@pytest.mark.parametrize("observed", [nx.empty_graph(3), nx.complete_graph(4)])
def test_a_graph_that_cannot_be_rewired_stays_itself(observed):
    table = null_models(observed, runs=2)
    assert table.models == null_names(observed)
    table = table.select(["same-edges", "same-degrees"])
    assert all(nx.is_isomorphic(table.graph(row), observed) for row in range(4))


def test_a_tree_gets_only_trees():
    doubled = nx.path_graph(9).to_directed()
    assert same(null_models(doubled, runs=3), null_models(9, runs=3))
    assert null_names(doubled) == null_names(9) == null_models(9, runs=1).models


@pytest.mark.parametrize(
    ("observed", "options", "cause"),
    [
        (KITE, {"seed": -1}, "seed"),
        (KITE, {"runs": 0}, "runs"),
        ("kite.gml", {}, "whole number"),
        (nx.Graph(), {}, "at least one node"),
        (nx.empty_graph(1_001), {}, "Too many nodes"),
    ],
)
def test_a_bad_request_is_refused(observed, options, cause):
    with pytest.raises(InputError, match=cause):
        null_models(observed, **options)
