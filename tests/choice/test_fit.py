import networkx as nx
import numpy as np
import pytest
from scipy import stats

from eigentree import Loss, choose_model, goodness_of_fit, project
from trees import stringy, table_of, uniform, weighted


def p_values(weights, repeats=200):
    random = np.random.default_rng(5)
    found = []
    for seed in range(repeats):
        observed = weighted(uniform(9, random), random) if weights else uniform(9, random)
        found.append(goodness_of_fit(observed, table_of(seed, 9, m=(uniform, 59))).models["m"])
    return np.array([fit.p_value for fit in found])


@pytest.mark.slow
def test_p_values_are_uniform_when_the_model_is_true():
    assert stats.kstest(p_values(weights=True), "uniform").pvalue > 0.01


@pytest.mark.slow
def test_ties_make_p_values_cautious():
    assert np.mean(p_values(weights=False) <= 0.1) <= 0.1


def test_the_test_is_the_same_under_every_loss_and_beside_any_other_model():
    table = table_of(a=(uniform, 1100), b=(stringy, 30))
    observed = table.graph(1110)
    alone = goodness_of_fit(observed, table.select(["a"]), seed=3).models["a"]
    for loss in None, Loss(learned=True), Loss(spectrum="heat", weighted=True):
        assert goodness_of_fit(observed, table, loss, seed=3).models["a"] == alone


def test_every_shipped_model_rejects_a_star(shipped_table):
    choice = choose_model(nx.star_graph(19), shipped_table)
    assert [model.rejected for model in choice.fit.models.values()] == [True] * 5
    assert choice.summary.startswith("No model fits")


def test_only_the_wrong_model_is_rejected():
    table = table_of(nodes=30, bushy=(uniform, 300), stringy=(stringy, 300))
    observed = nx.path_graph(28)
    observed.add_edges_from([(9, 28), (18, 29)])
    assert goodness_of_fit(observed, table).summary.startswith("Rejected at p < 0.05: bushy. For")


def test_a_simulation_projects_onto_its_own_point():
    table = table_of(a=(uniform, 40), b=(stringy, 40))
    projection = project(table.graph(50), table)
    points = projection.to_frame()[["x", "y"]]
    assert np.allclose(projection.observed, points.loc[50])
    assert np.allclose(points.mean(), 0)
    assert abs(points.corr().iloc[0, 1]) < 1e-9
    assert 0 <= projection.off_plane < 1
    assert project(nx.star_graph(len(table.graph(0)) - 1), table).off_plane == 1
    assert 1 > projection.explained[0] > projection.explained[1] > 0


def test_a_model_with_too_few_runs_is_not_said_to_fit():
    choice = choose_model(nx.star_graph(8), table_of(nodes=9, few=(stringy, 19)))
    assert choice.fit.summary == "Too few simulations to test: few."
    assert choice.verdict == "undecided"
    assert goodness_of_fit(nx.star_graph(8), table_of(nodes=9, enough=(stringy, 20))).all_rejected
