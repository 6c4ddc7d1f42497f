"""Estimates, rounds and predictions, against posteriors that are known exactly."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import eigentree as et
from densities import density_table, with_edges
from eigentree.choice import estimate_from
from eigentree.choice.estimates.predictions import far_out
from eigentree.choice.estimates.proposal import propose
from eigentree.choice.estimates.trade_offs import trade_offs
from eigentree.choice.features import gather
from eigentree.figures import bokeh_figure, estimates_plot, pair_plot, predictions_plot, svg
from eigentree.models import priors_of
from eigentree.models.priors import Distribution, Prior
from exact_posteriors import PROBLEMS, coin_flips, quantiles

PRIOR = (0.1, 0.45)
GRAPH = nx.gnm_random_graph(30, 90, seed=0)
QUICK = {"of": "model", "workers": 1}


@pytest.fixture(scope="module")
def table():
    return density_table(500, flips=PRIOR)


@pytest.fixture(scope="module")
def wide():
    return et.simulate(PROBLEMS["wide"].study, 200, workers=1)


@pytest.fixture(scope="module")
def steps(wide):
    found = []
    et.estimate(GRAPH, wide, refine=400, each_round=found.append, **QUICK)
    return found


def test_a_parameter_with_no_effect_is_said_to_be_unknown(table):
    result = et.estimate(with_edges(50), table, of="flips")
    density, noise = result.parameters.values()
    assert density.low < 50 / 190 < density.high
    assert (density.r2, noise.r2) == pytest.approx((0.9, 0), abs=0.07)
    assert (density.coverage, noise.coverage) == pytest.approx((0.95, 0.95), abs=0.03)
    assert noise.width == pytest.approx(1, abs=0.05)
    assert "The data say nothing about noise" in result.summary
    assert not result.remarks


@pytest.mark.parametrize(("edges", "edge"), [(18, "low"), (86, "high")])
def test_a_posterior_that_presses_on_its_prior_is_named(table, edges, edge):
    result = et.estimate(with_edges(edges), table, of="flips")
    assert [one.edge for one in result.parameters.values()] == [edge, None]
    assert f"density presses on the {'lower' if edge == 'low' else 'upper'} edge" in result.summary


def test_a_model_that_does_not_fit_draws_a_warning(table):
    result = et.estimate(nx.complete_graph(20), table, of="flips")
    assert any("test of fit rejects" in warning for warning in result.warnings)
    assert result.parameters["density"].high <= PRIOR[1]


def test_rounding_in_the_summaries_moves_no_estimate(table):
    features = gather(data := et.Data(with_edges(50)), table).shared()
    noise = 1 + 1e-13 * np.random.default_rng(0).normal(size=features.runs.shape[1])
    both = features, replace(features, runs=features.runs * noise)
    one, other = (estimate_from(data, f, table, "flips", rejected=False).to_frame() for f in both)
    pd.testing.assert_frame_equal(one, other, rtol=1e-4)


def test_values_from_a_grid_stay_on_it():
    rng, given = np.random.default_rng(0), np.repeat([0.1, 0.3, 0.5], 30)
    graphs = {"m": [coin_flips(rng, density) for density in given]}
    grid = et.ReferenceTable.from_graphs(graphs, {"m": {"density": given}})
    found = et.estimate(coin_flips(rng, 0.3), grid, of="m")
    assert set(found.draws["density"]) <= set(given)
    assert found.parameters["density"].median == 0.3


def test_a_default_prior_from_0_to_1_is_not_taken_for_whole_numbers():
    made = et.simulate(et.Study({"m": {"family": "triangles", "nodes": 20}}), 60, workers=1)
    assert not priors_of(made, "m")["closure"].whole
    found = et.estimate(nx.powerlaw_cluster_graph(20, 2, 0.5, seed=0), made, of="m")
    assert 0 < found.parameters["closure"].median < 1


def test_refusals(table, wide, tmp_path):
    paths = et.ReferenceTable.from_graphs(
        {"many": [nx.path_graph(4)] * 30, "one": [nx.path_graph(4)]}
    )
    et.write_table(wide, tmp_path / "t.parquet")
    saved = et.read_table(tmp_path / "t.parquet")
    for given, model, options, cause in [
        (table, "flip", {}, "Did you mean 'flips'"),
        (paths, "many", {}, "nothing to estimate"),
        (paths, "one", {}, "20 or more"),
        (table, "flips", {"seed": -1}, "seed"),
        (table, "flips", {"refine": 100}, "no more can be simulated"),
        (wide, "model", {"refine": -1}, "refine"),
        (wide, "model", {"refine": 10**12}, "runs in one table"),
        (saved, "model", {"refine": 100}, "Give the study"),
        (saved, "model", {"refine": 100, "study": PROBLEMS["ridge"].study}, "different study"),
    ]:
        with pytest.raises(et.InputError, match=cause):
            et.estimate(GRAPH, given, of=model, **options)


@pytest.mark.parametrize(
    "prior",
    [
        Prior(0, 1),
        Prior(1e-3, 1, log=True),
        Prior(1, 6, whole=True),
        Prior(1, 50, log=True, whole=True),
        Distribution.of("x", stats.gamma(2)),
    ],
)
def test_the_weights_of_a_round_give_back_the_prior(prior):
    """The proposal is heaped in a corner, where its tails are cut off."""
    rng, other, runs = np.random.default_rng(0), Prior(-1, 1), 20_000
    plain = np.array([[prior.draw(rng), other.draw(rng)] for _ in range(2000)], float)
    corner = plain[(plain[:, 0] <= np.quantile(plain[:, 0], 0.3)) & (plain[:, 1] > 0.6)]
    values, logs = propose([prior, other], corner, np.ones(len(corner)), runs, rng)
    assert np.mean(values[:, 1] > 0.5) > 0.75
    grid = np.linspace(prior.low - prior.whole / 2, prior.high + prior.whole / 2, 200_001)
    for cut in np.quantile(plain[:, 0], [0.1, 0.3, 0.7, 1], method="lower") + prior.whole / 2:
        below = np.trapezoid(prior.density(grid) * (grid <= cut), grid)
        for start in (-1, 0.6):
            terms = np.exp(logs) * (values[:, 0] <= cut) * (values[:, 1] > start)
            assert terms.mean() == pytest.approx(below * (1 - start) / 2, abs=4 * stats.sem(terms))


def test_a_round_reaches_the_tails_and_leaves_no_gaps():
    rng, runs = np.random.default_rng(0), 1000
    draws = rng.normal(size=(2000, 1))
    values, logs = propose([Prior(-50, 50)], draws, np.full(2000, 1 / 2000), runs, rng)
    # A run with this value makes the observation as often as the normal's density says.
    shares = np.exp(logs) * stats.norm.pdf(values[:, 0]) * 100 / runs
    assert shares.sum() == pytest.approx(1, abs=0.03)
    for cut in (-1.96, 1.96):
        beyond = shares[values[:, 0] / cut > 1]
        assert beyond.sum() == pytest.approx(0.025, abs=0.003)
        assert beyond.sum() ** 2 / np.sum(beyond**2) > 2 * 0.025 * runs


def test_rounds_come_nearer_to_the_exact_posterior(steps):
    first, last = steps[0], steps[-1]
    assert [len(step.table) for step in steps] == [200, 300, 400, 500, 600]
    assert last.effective_size > 2 * first.effective_size
    assert PROBLEMS["wide"].error(GRAPH, last.draws) < 4 / last.effective_size**0.5
    assert "400 of 400 runs" in last.summary
    again = et.estimate(GRAPH, last.table, of="model")
    pd.testing.assert_frame_equal(again.draws, last.draws)


@pytest.mark.slow
def test_rounds_keep_a_prior_that_pulls_against_the_data():
    """Unweighted, the rounds would count the data more than once, and the prior hardly at all."""
    study = et.Study(
        {"model": {"simulator": coin_flips, "density": stats.beta(20, 180), "nodes": 20}}
    )
    table = et.simulate(study, 400, workers=1)
    found = et.estimate(with_edges(32), table, refine=1600, **QUICK)
    exact = stats.beta(20 + 32, 180 + 190 - 32)
    draws = quantiles(found.draws["density"], found.draws["weight"])
    chance = exact.std() / found.effective_size**0.5
    assert (draws.mean(), draws.std()) == pytest.approx((exact.mean(), exact.std()), abs=4 * chance)


@pytest.mark.slow
def test_on_a_ridge_only_the_product_is_known():
    problem = PROBLEMS["ridge"]
    found = et.estimate(GRAPH, et.simulate(problem.study, 500, workers=1), refine=1000, **QUICK)
    (pair,) = found.trade_offs
    exact = quantiles(*problem.posterior(GRAPH)["meet * bond"], np.array([0.025, 0.5, 0.975]))
    chance = (
        2.7 * np.ptp(exact) / 3.92 / found.effective_size**0.5
    )  # That of a normal's 2.5% point.
    assert pair.interval == pytest.approx(exact, abs=4 * chance)
    assert "only the product is well known: bond × meet" in found.summary
    assert problem.error(GRAPH, found.draws) < 4 / found.effective_size**0.5


@pytest.mark.parametrize(
    ("second", "known"),
    [(lambda a: 1 / a, "product"), (lambda a: 3 * a, "ratio"), (lambda a: 5 - a, "sum")],
)
def test_the_combination_that_is_known_is_named(second, known):
    rng = np.random.default_rng(0)
    a, noise = rng.uniform(1, 4, 300), rng.normal(1, 0.03, 300)
    draws = pd.DataFrame({"a": a, "b": second(a) * noise, "free": rng.random(300)})
    assert [pair.known for pair in trade_offs(draws, np.full(300, 1 / 300))] == [known]


@pytest.mark.slow
def test_rounds_change_no_model_choice():
    models = {"model": {"density": (0.05, 0.3)}, "other": {"density": (0.15, 0.5)}}
    plain = et.simulate(et.Study(models, simulator=coin_flips), 60, workers=1)
    grown = et.estimate(GRAPH, plain, refine=100, **QUICK).table
    assert grown.runs == {"model": 160, "other": 60}
    before, after = (et.choose_model(GRAPH, one).to_frame() for one in (plain, grown))
    pd.testing.assert_frame_equal(before, after)


@pytest.mark.slow
def test_an_interrupted_call_carries_on_and_a_finished_one_adds_more(wide, steps, tmp_path):
    def interrupt(done, total):
        if done > 250:
            raise KeyboardInterrupt

    path = tmp_path / "t.parquet"
    options = {"path": path, "study": PROBLEMS["wide"].study, **QUICK}
    with pytest.raises(KeyboardInterrupt):
        et.estimate(GRAPH, wide, refine=400, progress=interrupt, **options)
    assert len(et.read_table(path)) in (400, 500)
    found = et.estimate(GRAPH, et.read_table(path), refine=400, **options)
    pd.testing.assert_frame_equal(found.draws, steps[-1].draws)
    assert found.summary == steps[-1].summary
    assert len(et.estimate(GRAPH, et.read_table(path), refine=100, **options).table) == 700


def test_refining_stops_when_there_is_nothing_to_learn():
    study = et.Study(
        {"model": {"simulator": lambda rng, idle: coin_flips(rng, 0.3, 8)}}, idle=(0, 1)
    )
    table = et.simulate(study, 500, workers=1)
    found = et.estimate(nx.cycle_graph(8), table, refine=10_000, **QUICK)
    assert len(found.table) == 500
    assert "stopped early, after 0 of 10,000 runs" in found.summary


@pytest.mark.slow
def test_refining_stops_when_the_posterior_has_settled():
    study = et.Study({"model": {"simulator": coin_flips, "density": (0, 1), "nodes": 10}})
    table = et.simulate(study, 1000, workers=1)
    found = et.estimate(nx.petersen_graph(), table, refine=100_000, **QUICK)
    assert len(found.table) <= 16_000
    assert "stopped early" in found.summary


def test_a_failure_in_a_round_loses_no_run(tmp_path):
    def brittle(rng, density):
        if 0.207 < density < 0.21:
            raise ValueError("no graph here")
        return coin_flips(rng, density)

    study = et.Study({"model": {"simulator": brittle, "density": {"log": (1e-4, 1)}}})
    table = et.simulate(study, 100, path=tmp_path / "t.parquet", workers=1)
    with pytest.raises(et.InputError, match=r"density = 0.20.*no graph here") as caught:
        et.estimate(GRAPH, table, refine=600, study=study, path=tmp_path / "t.parquet", **QUICK)
    assert len(et.read_table(tmp_path / "t.parquet")) == len(caught.value.table) > 100


def test_a_part_of_the_prior_that_gives_nothing_is_named_and_gets_no_draw():
    def patchy(rng, density):
        return coin_flips(rng, density, 14) if density < 0.35 else nx.Graph()

    table = et.simulate(
        et.Study({"model": {"simulator": patchy, "density": (0, 1)}}), 150, workers=1
    )
    found = et.estimate(nx.gnm_random_graph(14, 30, seed=0), table, refine=100, **QUICK)
    assert len(found.table) == 250 and found.draws["density"].max() < 0.35
    assert any("with density from 0.3" in warning for warning in found.warnings)


def test_many_summaries_raise_few_false_alarms():
    rng = np.random.default_rng(0)
    kinds = (rng.normal, rng.lognormal, lambda size: rng.poisson(0.02, size))
    samples = (np.hstack([kind(size=(100, 20)) for kind in kinds]) for _ in range(200))
    alarms = sum(far_out(lines[1:], lines[0])["missed"].any() for lines in samples)
    assert alarms <= stats.binom(200, 0.05).ppf(0.999)


def test_the_draws_leave_as_csv_and_for_arviz(steps, tmp_path):
    found = steps[-1]
    found.to_csv(tmp_path / "draws.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "draws.csv"), found.draws)
    assert found.draws["weight"].sum() == pytest.approx(1)
    with pytest.raises(et.InputError, match="csv"):
        found.to_csv(tmp_path / "table.parquet")
    pytest.importorskip("arviz")
    mean = found.draws["density"] @ found.draws["weight"]
    assert float(found.to_arviz().posterior["density"].mean()) == pytest.approx(mean, rel=0.01)


def test_predictions_name_what_the_model_cannot_make(wide, steps):
    plain = et.predict(GRAPH, steps[-1], 100, workers=1)
    assert (plain.missed, plain.simulated) == ((), True)
    assert plain.places.loc["density", "median"] == pytest.approx(nx.density(GRAPH), rel=0.1)
    ring = nx.watts_strogatz_graph(30, 6, 0.05, seed=0)
    clustered = et.predict(ring, et.estimate(ring, steps[-1].table, of="model"), 100, workers=1)
    assert "clustering" in clustered.missed and "density" not in clustered.missed
    assert "cannot make the observed" in clustered.summary


def test_the_figures_draw_for_any_number_of_parameters(table, steps):
    colours, two = (
        {"flips": "#0072B2", "model": "#E69F00"},
        et.estimate(with_edges(50), table, of="flips"),
    )
    nearest = et.predict(with_edges(50), two)
    assert not nearest.simulated
    for plot, word in [
        (pair_plot(two, colours), "noise"),
        (pair_plot(steps[-1], colours), "density"),
        (estimates_plot({"model": steps[-1]}, colours, steps[:-1]), "coverage"),
        (predictions_plot(nearest, colours), "clustering"),
    ]:
        assert word in svg(plot)
        assert bokeh_figure(plot, "black").renderers


@pytest.mark.slow
def test_the_command_refines_the_file_and_saves_draws(cli, cli_json, tmp_path):
    study = et.Study({"m": {"family": "small-world", "nodes": 20, "rewiring": (0, 1)}})
    table, graph, draws = (tmp_path / name for name in ("t.parquet", "g.gml", "d.csv"))
    et.simulate(study, 100, path=table, workers=1)
    et.write_graph(nx.watts_strogatz_graph(20, 4, 0.1, seed=0), graph)
    command = ["estimate", graph, "--table", table, "--of", "m", "--refine", 100]
    assert cli(*command, "--draws", tmp_path / "d.html").exit_code == 2
    found = cli_json(*command, "--draws", draws, "--predict", 40, "--workers", 2)
    assert found["runs"] == len(et.read_table(table)) == 200
    assert list(pd.read_csv(draws)) == [*found["estimates"], "weight"]
    assert "summary" in found["predictions"]


@pytest.mark.slow
def test_the_commands_take_counts_and_coordinates(cli, cli_json):
    files = {"counts": "counts.csv", "coordinates": "coordinates.csv", "table": "table.parquet"}
    data = [
        word for key, end in files.items() for word in (f"--{key}", et.sample_file(f"region-{end}"))
    ]
    choice = cli_json("choose", *data, "--learned")
    assert (choice["verdict"], choice["leaders"]) == ("decided", ["distance"])
    assert choice["groups"] == ["graph", "counts", "map"]
    for found in cli_json("estimate", *data, "--of", "distance")["estimates"].values():
        assert found["low"] < found["median"] < found["high"]
        assert 0.92 <= found["coverage"] <= 0.98
    assert "or --counts" in cli("choose", *data[4:]).stderr
