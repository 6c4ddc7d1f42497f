"""The built-in networks, and those that a user supplies."""

import networkx as nx
import numpy as np
import pytest

from eigentree import InputError, Study, read_study, simulate
from eigentree.models.study import models_of
from eigentree.models.transmission import networks
from eigentree.models.transmission.history import draw_history
from eigentree.models.transmission.settings import UNLESS_GIVEN
from eigentree.support.errors import collect_warnings


def slices():
    first, second = nx.Graph(["ab", "bc"]), nx.Graph()
    second.add_weighted_edges_from([("b", "x", 2), ("x", "y", 0.5), ("y", "z", 1)])
    second.nodes["x"]["parent"] = second.nodes["y"]["parent"] = "c"
    return [first, second]


def test_a_supplied_network_gives_weights_and_parents():
    with collect_warnings() as warnings:
        network = models_of(Study({"own": {"network": slices()}}, assemblages=6))["own"].network
    assert "the 1 of its communities" in warnings[0]
    regions = [network.draw(np.random.default_rng(seed)) for seed in range(30)]
    assert regions[0].weights[0, 1].tolist() == [1, 0, 1, 0]
    assert regions[0].weights[1, 1].tolist() == [2, 0, 0.5, 0]
    assert {tuple(region.parents[1]) for region in regions} == {(1, 2, 2, z) for z in range(3)}


def test_network_files_are_known_by_their_content(tmp_path):
    def saved(graphs):
        for index, graph in enumerate(graphs):
            nx.write_gml(graph, tmp_path / f"{index}.gml")
        return read_study(tmp_path / "study.toml")

    (tmp_path / "study.toml").write_text(
        'assemblages = 6\n[models.own]\nnetwork = ["0.gml", "1.gml"]'
    )
    study = saved(graphs := slices())
    assert study == Study({"own": {"network": graphs}}, assemblages=6)
    assert simulate(study, 3, path=tmp_path / "t.parquet").runs == {"own": 3}
    graphs[1]["b"]["x"]["weight"] = 3
    with pytest.raises(InputError, match="different study"):
        simulate(saved(graphs), 3, path=tmp_path / "t.parquet")
    del graphs[1]["b"]["x"]["weight"]
    with pytest.raises(InputError, match=r"1\.gml: the edge b to x"):
        saved(graphs)


@pytest.mark.parametrize("name", ["split", "coalesce"])
def test_cliques_are_bridged_by_phase(name):
    model, rng = models_of(Study({name: {"network": name}}))[name], np.random.default_rng(0)
    history, _ = draw_history(model.network, model.sites, UNLESS_GIVEN | model.draw(rng), rng)
    between = history.weights.reshape(10, 4, 8, 4, 8).sum(axis=(2, 4))
    for index, links in enumerate(between):
        apart = (index >= 3) == (name == "split")
        bridges = np.kron(np.eye(2), 1 - np.eye(2)) if apart else 1 - np.eye(4)
        assert (links == bridges + 8 * 7 * 10 * np.eye(4)).all()
    assert (history.parents // 8 == np.arange(32) // 8).all()


def test_neighbours_are_few_and_near():
    def sample(aspect):
        region = networks.neighbours(100, 32, aspect, np.random.default_rng(0))
        return [nx.from_numpy_array(weights) for weights in region.weights]

    square, strip = sample(1), sample(50)
    assert all(not nx.number_of_selfloops(g) and not list(nx.isolates(g)) for g in square)
    # Each chooses exp(1.25 + 0.25**2 / 2) = 3.6 partners, and a few choices are mutual.
    assert 0.8 * 3.6 < np.mean([g.number_of_edges() / 32 for g in square]) < 3.6
    random = [nx.gnm_random_graph(32, g.number_of_edges(), seed) for seed, g in enumerate(square)]
    clustering = [np.mean([nx.transitivity(g) for g in kind]) for kind in (random, square, strip)]
    assert clustering[0] + 0.03 < clustering[1] < clustering[2] - 0.03
