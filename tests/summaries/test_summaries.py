import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from scipy.stats import chi2_contingency, spearmanr

from eigentree import InputError, seriate
from eigentree.summaries import GROUPS, SUMMARIES, Data, summarise
from eigentree.support.edges import EdgeList


def named(*observed):
    return {
        f"{name}, {part}" if part else name: value
        for name, values in summarise(Data(*observed)).items()
        for part, value in zip(SUMMARIES[name].parts, values, strict=True)
    }


def region(seed, sites=12, types=5):
    random = np.random.default_rng(seed)
    names = [f"site {number}" for number in range(sites)]
    counts = pd.DataFrame(random.integers(0, 6, (sites, types)) + np.eye(sites, types), names)
    counts.iloc[:, 0] += 1
    return counts, pd.DataFrame(random.integers(0, 4, (sites, 2)), names, ["x", "y"])


def test_graph_summaries_agree_with_networkx():
    graph = nx.gnm_random_graph(20, 60, seed=1)
    nx.set_edge_attributes(graph, {(u, v): 1 + u + v for u, v in graph.edges}, "weight")
    values = np.concatenate(list(summarise(Data(graph)).values()))
    assert values[:19] == pytest.approx(nx.laplacian_spectrum(graph, weight=None)[1:])
    assert values[19:38] == pytest.approx(np.log(nx.laplacian_spectrum(graph)[1:]))
    found = named(graph)
    weights = np.log([weight for *_, weight in graph.edges(data="weight")])
    assert found["log edge weight, 10%"] == pytest.approx(np.quantile(weights, 0.1))
    assert found["density"] == pytest.approx(nx.density(graph))
    assert found["clustering"] == pytest.approx(nx.transitivity(graph))
    assert found["degree, 90%"] == pytest.approx(np.quantile([d for _, d in graph.degree], 0.9))


def test_weighted_summaries_do_not_apply_without_weights():
    missing = {name for name, value in named(nx.path_graph(5)).items() if np.isnan(value)}
    assert {name.split(",")[0] for name in missing} == {"log weighted spectrum", "log edge weight"}


def test_diversity_of_a_table_worked_by_hand():
    counts = pd.DataFrame([[8, 2, 0], [20, 80, 0]], ["a", "b"])
    found = named(seriate(counts), counts)
    assert found["diversity, median"] == pytest.approx(0.32)
    assert found["pooled diversity"] == pytest.approx(0.5)
    assert found["log Fst"] == pytest.approx(np.log(0.36))
    assert (found["richness, greatest"], found["share of the commonest types, 3"]) == (2, 0)


def test_counts_and_map_summaries_agree_with_scipy():
    counts, _ = region(0, sites=11)
    places = pd.DataFrame(np.random.default_rng(0).random((11, 2)), counts.index, ["x", "y"])
    found = named(seriate(counts), counts, places)
    in_types, on_map = pdist(counts.div(counts.sum(axis=1), axis=0)), pdist(places)
    inertia = sum(np.exp(2 * found[f"log correspondence axis, {axis}"]) for axis in range(1, 5))
    assert inertia == pytest.approx(chi2_contingency(counts).statistic / counts.to_numpy().sum())
    assert found["correlation of type distance with map distance"] == pytest.approx(
        spearmanr(in_types, on_map).statistic
    )
    assert found["type distance by map distance, nearest fifth"] == pytest.approx(
        in_types[on_map.argsort()[:11]].mean() / in_types.mean()
    )


@given(st.integers(0, 10_000), st.integers(2, 12), st.integers(2, 8))
def test_no_summary_depends_on_order_or_names(seed, sites, types):
    counts, places = region(seed, sites, types)
    graph = seriate(counts)
    before = named(graph, counts, places)
    names = dict(zip(counts.index, np.random.default_rng(seed).permutation(sites), strict=True))
    renamed = counts.rename(names).iloc[::-1, ::-1].assign(unused=0)
    after = named(nx.relabel_nodes(graph, names), renamed, places.rename(names))
    assert np.isfinite(list(before.values())).all()
    assert after == pytest.approx(before, rel=1e-6, abs=1e-9)


def test_groups_follow_what_is_known():
    counts, places = region(1)
    graph = seriate(counts)
    known = [(graph,), (graph, counts), (graph, counts, places)]
    groups = [{SUMMARIES[name].group for name in summarise(Data(*one))} for one in known]
    assert groups == [set(GROUPS[:n]) for n in (1, 2, 3)]
    assert summarise(Data.of_run(EdgeList.from_graph(nx.Graph()), counts.to_numpy())) == {}
    with pytest.raises(InputError, match="give the counts too"):
        Data(graph, None, places)
