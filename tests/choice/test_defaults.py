"""What a user gets without naming a setting, and what few runs or another model may not change."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigentree as et
from densities import density_table, with_edges
from eigentree.choice import compare
from eigentree.choice.features import gather
from eigentree.choice.fit.result import ModelFit

REGION = {name: et.sample_file(f"region-{name}.csv") for name in ("counts", "coordinates")}
REGION["table"] = et.sample_file("region-table.parquet")


@pytest.fixture(scope="module")
def region():
    counts, places = et.read_sites(REGION["counts"], REGION["coordinates"])
    return et.Data(counts=counts, coordinates=places), et.read_table(REGION["table"])


def test_counts_get_the_learned_loss_and_the_true_model(cli_json):
    result = cli_json("choose", *(w for name, file in REGION.items() for w in (f"--{name}", file)))
    assert (result["verdict"], result["leaders"]) == ("decided", ["distance"])
    assert result["groups"] == ["graph", "counts", "map"]
    assert result["models"]["distance"]["posterior"] == pytest.approx(0.9, abs=0.02)


def test_a_graph_alone_or_a_spectral_option_gets_the_spectral_loss(region):
    data, table = region
    assert not compare(et.seriate(data.counts), table).groups
    assert not compare(data, table, et.Loss(trim=0.9)).groups


def test_models_without_counts_are_said_to_take_them_from_the_rest(region):
    data, table = region
    choice = compare(
        data, et.ReferenceTable.concat([table, et.null_models(len(data.counts), runs=30)])
    )
    assert not choice.groups
    assert any("“uniform”" in w and "have no counts" in w for w in choice.warnings)


@pytest.mark.parametrize(
    "loss", [None, et.Loss(learned=True), lambda a, b: abs(a.size() - b.size())]
)
def test_every_loss_gives_a_verdict_by_one_rule(loss):
    table = density_table(300, sparse=(0.1, 0.2), dense=(0.3, 0.4))
    choice = et.choose_model(with_edges(66), table, loss)
    assert (choice.verdict, choice.leaders) == ("decided", ("dense",))
    assert choice.about(with_edges(150)).verdict == "no model fits"


@pytest.mark.parametrize("runs", [3, 10, 20, 60])
def test_few_runs_decide_nothing_and_ask_for_more(runs):
    table = density_table(runs, sparse=(0.1, 0.2), dense=(0.3, 0.4))
    choice = et.choose_model(with_edges(66), table, et.Loss(learned=True))
    assert choice.verdict == "undecided"
    assert choice.summary.endswith("Simulate more runs.")


def test_a_fit_on_the_edge_of_rejection_decides_nothing():
    table = density_table(300, sparse=(0.1, 0.2), dense=(0.3, 0.4))
    choice = et.choose_model(with_edges(66), table)
    answers = [choice.about(with_edges(edges, seed)) for edges in range(76, 90) for seed in (0, 1)]
    edge = [one for one in answers if 0.05 <= one.fit.models["dense"].p_value < 0.075]
    assert edge
    for one in edge:
        assert one.verdict == "undecided"
        assert "within Monte Carlo error of rejection" in one.summary


@pytest.mark.parametrize("loss", [None, et.Loss(learned=True)])
def test_advice_on_networks_never_speaks_of_counts(loss):
    choice = et.choose_model(with_edges(28), density_table(400, a=(0.1, 0.2), b=(0.1, 0.2)), loss)
    assert choice.verdict == "undecided"
    said = " ".join([choice.summary, *choice.warnings])
    assert not any(word in said for word in ("counts", "sherds", "assemblages"))


def test_a_model_without_weights_is_said_to_take_them_from_the_rest_and_changes_no_fit():
    random = np.random.default_rng(0)

    def weighed(scale):
        graph = with_edges(40, int(random.integers(1e9)))
        nx.set_edge_attributes(graph, {e: random.exponential(scale) for e in graph.edges}, "weight")
        return graph

    scales = {name: random.uniform(1, 2, 150) * size for name, size in (("a", 1), ("b", 50))}
    two = et.ReferenceTable.from_graphs(
        {name: map(weighed, own) for name, own in scales.items()},
        {name: {"scale": own} for name, own in scales.items()},
    )
    plain = et.ReferenceTable.from_graphs({"plain": [with_edges(40, n) for n in range(150)]})
    observed, three = weighed(1.5), et.ReferenceTable.concat([two, plain])
    before, after = (et.choose_model(observed, t, et.Loss(learned=True)) for t in (two, three))
    assert before.models["a"].posterior == 1
    assert any("“plain” have no edge weights" in warning for warning in after.warnings)
    assert [after.fit.models[name] for name in "ab"] == list(before.fit.models.values())
    assert after.fit.rejected == ("b",)
    assert any("rejects" in warning for warning in et.estimate(observed, three, of="b").warnings)
    assert not any("rejects" in w for w in et.estimate(observed, three, of="a").warnings)


def dig(rng, types, unused):
    return pd.DataFrame(rng.multinomial(200, rng.dirichlet(np.full(int(types), 20), 8)))


def test_each_question_has_its_own_verdict_and_the_undecided_one_says_what_would_help():
    models = {
        f"{many}-{side}": {
            "simulator": dig,
            "types": types,
            "unused": 0,
            "answers": {"variety": many, "side": side},
        }
        for many, types in (("few", 3), ("many", 8))
        for side in ("left", "right")
    }
    table = et.simulate(et.Study(models), 200, workers=1)
    choice = et.choose_model(dig(np.random.default_rng(0), 8, 0), table)
    variety, side = choice.questions["variety"], choice.questions["side"]
    assert (variety.verdict, variety.leaders, side.verdict) == ("decided", ("many",), "undecided")
    left = sum(choice.models[f"{many}-left"].posterior for many in ("few", "many"))
    assert side.posteriors["left"] == pytest.approx(left)
    assert choice.summary.splitlines() == [str(variety), str(side)]
    assert "with twice the runs" in choice.advice["side"]
    assert choice.to_dict()["questions"]["variety"]["verdict"] == "decided"


def test_validating_runs_with_counts_tests_the_learned_loss_without_their_hidden_dates(region):
    table = region[1].take(range(600))
    assert "learned loss" in et.validate(table, samples=20).summary
    assert "Laplacian" in et.validate(table, et.Loss(trim=0.9), samples=20).summary
    assert set(gather(None, table).shared().groups) == {"graph", "counts", "map"}
    study = et.standard_study(region[0].counts.head(6), one_site=True)
    assert "dates" in gather(None, et.simulate(study, 1, workers=1)).shared().groups


def test_another_observation_borrows_no_evidence_from_the_first(region):
    data, table = region[0], region[1].take(range(150))
    unmapped, fresh = compare(data, table).about(data.counts), compare(data.counts, table)
    assert unmapped.groups == ("graph", "counts")
    assert unmapped.models == fresh.models


def test_models_that_few_runs_leave_alike_are_not_blamed_on_the_data():
    table = density_table(5, a=(0.1, 0.2), b=(0.1, 0.2), c=(0.1, 0.2), far=(0.7, 0.8))
    said = [et.choose_model(with_edges(28), table, seed=seed).summary for seed in range(3)]
    assert not any("these data do not" in one for one in said)
    assert any("these runs do not tell apart" in one for one in said)


def test_a_p_value_next_to_the_level_shows_its_side():
    shown = [str(ModelFit(p, 0, 100, {})) for p in (5 / 101, 51 / 1011, 0.0123)]
    assert shown == ["p = 0.0495", "p = 0.05045", "p = 0.012"]


def test_a_learner_with_few_runs_asks_for_runs_and_not_for_sherds():
    models = {name: {"simulator": dig, "types": 4, "unused": 0} for name in "abcdef"}
    table = et.simulate(et.Study(models), 90, workers=1)
    wide = et.Acceptance(quantile=0.5)  # So that the posteriors' intervals are narrow.
    choice = et.choose_model(dig(np.random.default_rng(0), 4, 0), table, acceptance=wide)
    assert "Simulate more runs." in choice.summary and "sherds" not in choice.summary
