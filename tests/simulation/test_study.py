"""Study files, however they are spelled, and the networks that they name."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from eigentree import InputError, Study, read_study, simulate, simulate_counts
from eigentree.errors import collect_warnings
from eigentree.simulation import networks
from eigentree.simulation.history import draw_history
from eigentree.simulation.study import models_of
from eigentree.uploads import Upload

TEXT = """assemblages = 20
[models."Çatalhöyük"]
network = "complete"
[models.conformist]
network = "complete"
conformity = [0.0005, 0.002]
"""
STUDY = Study(
    {"Çatalhöyük": {}, "conformist": {"conformity": (0.0005, 0.002)}},
    network="complete",
    assemblages=20,
)
QUICK = {"generations": 5, "burn_in": 5, "population": 20}


def read(text, encoding="utf-8"):
    return read_study(Upload("study.toml", text.encode(encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, newline):
    assert read(TEXT.replace("\n", newline), encoding) == STUDY


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 20", "= 20.0"),
        ("= 20", "=2e1  # twenty"),
        ("= 20", "= [20, 20]"),
        ("= 20", "= 20\nburn_in = 3_000\nconformity = -0.0"),
        ("[0.0005, 0.002]", "[\n\t5E-4,\n\t+2e-3,\n]"),
        ('"complete"', "'complete'"),
    ],
)
def test_respellings(old, new):
    assert read(TEXT.replace(old, new)) == STUDY


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("migraton = 0.1", "Did you mean 'migration'"),
        ("Population = 5", "Did you mean 'population'"),
        ("burn-in = 5", "Did you mean 'burn_in'"),
        ('migration = "0.1"', "without quotes"),
        ("migration = true", "must be a number"),
        ("migration = 2020-01-01", "must be a number"),
        ("migration = {low = 0, high = 1}", "must be a number"),
        ("migration = 0,1", "line 3"),
        ("migration = [0,05, 0,1]", "Not valid TOML"),
        ("migration = [0.1, 0.05]", r"reversed. Write it as \[0.05, 0.1\]"),
        ("migration = [0.1]", "is a pair"),
        ("migration = [[0, 1], 1]", "must be a number"),
        ("migration = 5", "from 0 to 1"),
        ("migration = nan", "from 0 to 1"),
        ("population = 2.5", "whole number"),
        ("population = inf", "whole number"),
        ("population = " + "9" * 400, "whole number"),
        ("population = " + "[" * 5000, "nests"),
        ("sherds = [10, 20, 30]", "sample_sizes"),
        ("sample_sizes = [5, 6, 7]\nassemblages = 4", "sample_sizes lists 3"),
        ("sample_sizes = [5, 6, 7]\nsherds = 4", "not both"),
        ("aspect = 2", "only to the network neighbours"),
        ("confidence = 0.5", "only to the method frequency"),
        ('method = "frequency"\nconfidence = 1', "below 1"),
        ('method = ["frequency"]', "Unknown seriation method"),
        ("slices = 3", "event is slice 4"),
        ("communities = 30", "multiple"),
        ("assemblages = 321", "cannot be spread"),
        ("population = 100_000\ncommunities = 64", "Too many individuals"),
        ("generations = 2_000_000", "Too many generations"),
        ("generations = 900_000", "Too many acts of copying"),
        ("sherds = 1_000_000", "Too many sherds"),
        ('network = "complete"', "Not valid TOML"),
        ("[models.a.b]", "Unknown key 'b'"),
        ("[model.b]", "Did you mean 'models'"),
        ('[models.b]\nnetwork = "neighbors"', "Did you mean 'neighbours'"),
        ("[models.b]", "needs a network"),
        ('[models.b]\nnetwork = ["slice.gml"]', "cannot name network files"),
        ('[models." "]', "needs a name"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_named(line, cause):
    with pytest.raises(InputError, match=f"study.toml: .*{cause}"):
        read(f'[models.a]\nnetwork = "split"\n{line}\n')


@pytest.mark.parametrize("text", ["", "models = 3", '[models]\nnetwork = "split"', "[[models]]"])
def test_a_study_needs_models(text):
    with pytest.raises(InputError, match=r"\[models\."):
        read(text)


def test_a_setting_that_does_nothing_is_reported():
    with collect_warnings() as warnings:
        read("aspect = 3\n" + TEXT)
    assert warnings == ["No model of the study makes use of: aspect."]


def test_a_model_overrides_the_top():
    frame = read('loci = 2\nnetwork = "split"\n[models.a]\n[models.b]\nloci = 4').to_frame()
    assert frame.loc["loci"].tolist() == [2, 4]


def test_like_matches_assemblages_sherds_and_types():
    counts = pd.DataFrame([[5, 5, 0, 0], [0, 0, 0, 0], [20, 9, 1, 0], [300, 0, 1, 0], [7, 7, 7, 0]])
    keys = {"network": "complete", "loci": 1, "innovation": 0, **QUICK}
    matched = Study({"few": {"initial_traits": 2}, "many": {}}, **keys).like(counts)
    assert sorted(simulate_counts(matched, "few").sum(axis=1)) == [10, 21, 30, 301]
    assert simulate_counts(matched, "many").shape == (4, 3)
    assert read(matched.to_toml()) == matched
    with pytest.raises(InputError, match="percentages"):
        STUDY.like(counts / 7)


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
    history, _ = draw_history(model, model.draw(rng), rng)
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
