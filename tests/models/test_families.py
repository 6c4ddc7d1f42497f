"""The built-in families of graphs, held to what is known of each."""

import math
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from scipy import stats

from eigentree import InputError, Study, read_study, read_table, simulate
from eigentree.models import FAMILIES, family_study
from eigentree.models.study import describe
from eigentree.support.errors import collect_warnings
from eigentree.support.uploads import Upload

KARATE = nx.karate_club_graph()


def graphs(family, runs=40, **keys):
    table = simulate(Study({"m": {"family": family, **keys}}), runs, workers=1)
    return [table.graph(row) for row in range(runs)]


def mean(measure, family, **keys):
    return np.mean([measure(graph) for graph in graphs(family, **keys)])


@pytest.mark.parametrize("degree", [3, 8.5])
@pytest.mark.parametrize("family", [k for k, one in FAMILIES.items() if "degree" in one.settings])
def test_the_mean_degree_is_the_one_asked_for(family, degree):
    assert mean(nx.number_of_edges, family, nodes=60, degree=degree) == pytest.approx(
        30 * degree, rel=0.05
    )


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("observed", [nx.empty_graph(3), nx.path_graph(4), nx.complete_graph(7)])
def test_any_small_graph_can_be_matched(family, observed):
    study = Study({"m": {"family": family}})
    assert set(simulate(study, 15, like=observed, workers=1).nodes) == {len(observed)}


def test_default_priors_straddle_the_observed_density():
    table = simulate(family_study(KARATE), 40, workers=1)
    edges = table.to_frame().assign(edges=lambda rows: rows["source"].map(len)).groupby("model")
    assert len(table.models) == 9 and set(table.nodes) == {34}
    assert edges["edges"].median().between(78 / 1.25, 78 * 1.25).all()


def test_each_family_shows_its_own_structure():
    keys = {"nodes": 100, "degree": 4, "runs": 10}
    hub = lambda graph: max(degree for _, degree in graph.degree)  # noqa: E731
    assert mean(hub, "preferential", **keys) > 1.8 * mean(hub, "uniform", **keys)
    # 3 (k - 2) / 4 (k - 1) on a ring, and 1 - 3 sqrt(3) / 4 pi in a plane without a border.
    assert mean(nx.transitivity, "small-world", rewiring=0, **keys) == pytest.approx(0.5)
    assert mean(nx.transitivity, "geometric", **keys) == pytest.approx(0.587, abs=0.05)
    across = lambda graph: nx.cut_size(graph, range(50)) / graph.size()  # noqa: E731
    assert mean(across, "blocks", blocks=2, mixing=0.2, **keys) == pytest.approx(0.2, abs=0.03)
    assert mean(hub, "corrected-blocks", exponent=2.1, **keys) > 2 * mean(hub, "blocks", **keys)
    corrected = mean(across, "corrected-blocks", blocks=2, mixing=0.2, **keys)
    assert corrected == pytest.approx(0.2, abs=0.03)


@pytest.mark.parametrize(
    ("family", "key", "few", "many"),
    [("triangles", "closure", 0, 1), ("hyperbolic", "temperature", 0.95, 0.1)],
)
def test_one_key_sets_the_clustering(family, key, few, many):
    keys = {"nodes": 120, "degree": 5, "runs": 4}
    keys |= {"exponent": 3.5} if family == "hyperbolic" else {}
    low, high = (mean(nx.average_clustering, family, **keys, **{key: v}) for v in (few, many))
    assert low < 0.3 and high > 0.5


def test_a_copy_links_to_its_original():
    (whole,) = graphs("duplication", runs=1, nodes=9, retention=1, link=1)
    assert nx.density(whole) == 1
    assert all(map(nx.is_bipartite, graphs("duplication", runs=5, link=0)))
    assert not any(map(nx.is_bipartite, graphs("duplication", runs=5)))


@pytest.mark.slow
def test_shallow_trees_are_uniform_within_the_bound():
    trees = graphs("shallow-tree", runs=820, nodes=5, depth=2)
    seen = Counter(frozenset(map(frozenset, tree.edges)) for tree in trees)
    assert all(nx.is_tree(tree) and nx.eccentricity(tree, 0) <= 2 for tree in trees)
    assert len(seen) == 41 and stats.chisquare(list(seen.values())).pvalue > 0.001


def test_larger_shallow_trees_have_forgotten_their_start():
    # With k children of the root, there are C(n - 1, k) k^(n - 1 - k) trees of depth 2.
    ways = {k: math.comb(59, k) * k ** (59 - k) for k in range(1, 60)}
    exact = sum(k * count for k, count in ways.items()) / sum(ways.values())
    found = mean(lambda tree: tree.degree[0], "shallow-tree", runs=100, nodes=60, depth=2)
    assert found == pytest.approx(exact, abs=0.6)


def test_a_tree_is_compared_with_trees():
    table = simulate(family_study(nx.balanced_tree(2, 3)), 10, workers=1)
    assert all(nx.is_tree(table.graph(row)) for row in range(len(table)))


def test_matching_keeps_the_priors_that_were_given():
    study = Study({"a": {"degree": (1, 2)}, "b": {}}, family="uniform", nodes=10)
    with collect_warnings() as warnings:
        matched = study.like_graph(nx.path_graph(80)).like_graph(KARATE)
    a, b = describe(matched)["models"].values()
    assert (a["nodes"], a["degree"], b["degree"]) == (34, [1, 2], {"log": [3.06, 6.88]})
    assert "overrides the study's nodes" in warnings[0]
    assert read_study(Upload("s.toml", matched.to_toml().encode())) == matched


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"family": "small_world"}, "Did you mean 'small-world'"),
        ({"family": ["uniform"]}, "Unknown family"),
        ({"family": "uniform", "rewiring": 0.1}, "Unknown key 'rewiring'"),
        ({"family": "uniform", "network": "complete"}, "only one of"),
        ({"family": "uniform", "nodes": 10, "degree": (2, 12)}, "at most 9"),
        ({"family": "uniform", "nodes": 10, "edges": 46}, "cannot have 46 edges"),
        ({"family": "uniform", "nodes": 5_001}, "nodes must be"),
        ({"family": "uniform", "nodes": 5_000, "degree": 4_000}, "Too many edges"),
        ({"family": "shallow-tree", "nodes": 1_001}, "Too many nodes"),
        ({"family": "duplication", "retention": 2}, "retention must be"),
    ],
)
def test_a_bad_family_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        Study({"m": keys})


def test_the_command_matches_a_graph(cli_json, tmp_path):
    (study := tmp_path / "s.toml").write_text('[models.ring]\nfamily = "small-world"\n')
    nx.write_graphml(KARATE, graph := tmp_path / "karate.graphml")
    words = ("--runs", 3, "--workers", 1, "--like-graph", graph, "-o", tmp_path / "t.parquet")
    assert cli_json("simulate", study, *words)["runs"] == {"ring": 3}
    table = read_table(tmp_path / "t.parquet")
    assert set(table.nodes) == {34} and set(table.parameters) == {"degree", "rewiring"}
