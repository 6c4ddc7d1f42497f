"""Rejection ABC on cases whose answer can be counted by hand."""

import math

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigentree import Acceptance, InputError, Loss, ReferenceTable, choose_model, null_models
from eigentree.choice import compare
from eigentree.choice.posterior import Posterior
from eigentree.reference.rows import make_rows
from eigentree.support.edges import EdgeList
from trees import stringy, table_of, uniform

PATH, STAR = nx.path_graph(6), nx.star_graph(5)
EXACT = Acceptance(tolerance=0)


def choose(acceptance=EXACT, observed=PATH, **models):
    return choose_model(observed, ReferenceTable.from_graphs(models), acceptance=acceptance)


def posteriors(choice):
    return [model.posterior for model in choice.models.values()]


def test_posteriors_match_a_closed_form():
    """Of the 125 labelled trees on 5 nodes, 60 are paths. Of the 24 recursive trees, 8 are."""
    random = np.random.default_rng(1)

    def recursive():
        return nx.Graph((node, int(random.integers(node))) for node in range(1, 5))

    table = ReferenceTable.from_graphs(
        {
            "uniform": [uniform(5, random) for _ in range(4000)],
            "recursive": [recursive() for _ in range(2000)],
        }
    )
    acceptance = Acceptance(tolerance=0, priors={"recursive": 2})
    choice = choose_model(nx.path_graph(5), table, Loss(trim=1), acceptance)
    result, factor = choice.models["uniform"], choice.bayes_factor("uniform", "recursive")
    assert result.low < (60 / 125) / (60 / 125 + 2 * 8 / 24) < result.high < result.low + 0.05
    assert factor.low < (60 / 125) / (8 / 24) < factor.high


def test_identical_models_split_evenly_whatever_their_runs():
    table = table_of(few=(uniform, 1000), many=(uniform, 4000))
    observed = uniform(14, np.random.default_rng(9))
    choice = choose_model(observed, table, acceptance=Acceptance(quantile=0.2))
    assert choice.models["few"].low < 0.5 < choice.models["few"].high
    assert (choice.verdict, set(choice.leaders)) == ("undecided", {"few", "many"})


def test_more_simulations_buy_no_probability():
    choice = choose(a=[PATH, STAR], b=[PATH, STAR] * 50)
    assert posteriors(choice) == [0.5, 0.5]
    assert choice.leaders == ("a", "b")


def test_all_ties_are_kept_also_those_that_differ_by_rounding():
    random = np.random.default_rng(0)
    tree = uniform(25, random)
    copies = [nx.Graph(random.permutation(list(tree.edges)).tolist()) for _ in range(40)]
    observed = nx.path_graph(25)
    choice = choose(Acceptance(quantile=0.01), observed, a=copies, b=[nx.star_graph(24)] * 60)
    assert choice.losses()["loss"][:40].nunique() > 1
    assert [model.accepted for model in choice.models.values()] == [40, 0]


@pytest.mark.parametrize(("quantile", "kept"), [(0.07, 7), (0.071, 8), (0.0001, 1), (1, 100)])
def test_a_quantile_is_the_ceiling_rank(quantile, kept):
    table = table_of(a=(uniform, 60), b=(stringy, 40))
    choice = choose_model(table.graph(0), table, Loss(weighted=True), Acceptance(quantile=quantile))
    assert choice.tolerance == sorted(choice.losses()["loss"])[kept - 1]
    assert choice.losses()["accepted"].sum() == choice.to_frame()["accepted"].sum() == kept


def test_a_model_with_nothing_accepted_gets_a_bound():
    choice = choose(a=[PATH] * 30, b=[STAR] * 30)
    factor = choice.bayes_factor("a", "b")
    assert posteriors(choice) == [1, 0]
    assert 0 < choice.models["b"].high < 0.15
    assert (factor.value, factor.high) == (None, None)
    assert 1 < factor.low < math.inf
    assert "at least" in repr(choice)


def test_nothing_accepted_gives_no_posterior_and_the_smallest_loss():
    choice = choose(observed=nx.path_graph(10), a=[nx.star_graph(9)], b=[nx.complete_graph(10)])
    assert posteriors(choice) == [None, None]
    assert "no posterior" in choice.summary
    assert "52.5354" in choice.summary
    assert "no posterior" in repr(choice)


def test_priors_move_posteriors_and_not_bayes_factors():
    models = {"a": [PATH, STAR], "b": [PATH, STAR, STAR, STAR]}
    choice = choose(Acceptance(tolerance=0, priors={"a": 1, "b": 6}), **models)
    assert posteriors(choice) == pytest.approx([0.25, 0.75])
    assert choice.bayes_factor("a", "b").value == 2


def test_size_warnings():
    def size_warnings(**models):
        return [warning for warning in choose(**models).warnings if "size" in warning]

    assert not size_warnings(a=[PATH], b=[STAR])
    (against,) = size_warnings(a=[nx.path_graph(9)], b=[nx.star_graph(8)])
    assert "6 nodes against 9" in against
    assert "a 6, b 9" in size_warnings(a=[PATH], b=[nx.star_graph(8)])[1]


def test_a_failed_run_counts_as_simulated_and_is_never_accepted():
    path, failed = EdgeList.from_graph(PATH), EdgeList.from_graph(nx.Graph())
    parts = [make_rows("a", [path, failed, failed]), make_rows("b", [path])]
    table = ReferenceTable.concat(map(ReferenceTable, parts))
    choice = choose_model(PATH, table, acceptance=Acceptance(quantile=1))
    assert posteriors(choice) == pytest.approx([0.25, 0.75])
    assert not any("size" in warning for warning in choice.warnings)


def test_intervals_cover_the_truth_19_times_in_20():
    random, rates, runs = np.random.default_rng(3), np.array([0.03, 0.06]), np.array([900, 400])
    covered = 0
    for _ in range(400):
        _, low, high = Posterior(random.binomial(runs, rates), runs, np.array([0.5, 0.5])).of([0])
        covered += low <= 1 / 3 <= high
    assert covered / 400 == pytest.approx(0.95, abs=0.035)


@given(st.integers(0, 99), st.floats(0.01, 1), st.floats(0.01, 100))
def test_the_order_of_the_models_plays_no_part(seed, quantile, prior):
    table = table_of(seed, 8, a=(uniform, 9), b=(stringy, 5))
    swapped = ReferenceTable.concat([table.select(["b"]), table.select(["a"])])
    acceptance = Acceptance(quantile=quantile, priors={"a": prior})
    first, second = (compare(PATH, t, acceptance=acceptance) for t in (table, swapped))
    assert posteriors(first) == pytest.approx(posteriors(second)[::-1])
    assert sum(posteriors(first)) == pytest.approx(1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"tolerance": 1, "quantile": 0.1}, "not both"),
        ({"tolerance": -1}, "tolerance"),
        ({"quantile": math.nan}, "quantile"),
        ({"priors": {"linear": -1}}, "prior"),
        ({"priors": {"linear": 0}}, "above 0"),
        ({"priors": {"liner": 1}}, "Did you mean 'linear'"),
    ],
)
def test_bad_acceptance(settings, cause):
    with pytest.raises(InputError, match=cause):
        choose(Acceptance(**settings), linear=[PATH])


def test_a_result_shows_names_as_text_in_a_notebook():
    html = choose(**{"<b>x</b>": [PATH], "y": [STAR]})._repr_html_()
    assert "&lt;b&gt;x" in html
    assert "<b>" not in html


@pytest.mark.parametrize("nodes", [1, 2, 3, 20])
def test_null_models_are_trees_of_the_given_size_and_depth(nodes):
    table = null_models(nodes, runs=30)
    assert table.models == (("uniform", "depth-5", "depth-3") if nodes == 20 else ("uniform",))
    for row in range(len(table)):
        tree, bound = table.graph(row), table.model(row).partition("-")[2]
        assert nx.is_tree(tree)
        assert len(tree) == nodes
        assert nx.radius(tree) <= int(bound or nodes)


def test_a_rival_with_few_runs_keeps_the_lead_in_doubt():
    path, star = nx.path_graph(6), nx.star_graph(5)
    models = {"a": [path] * 60 + [star] * 140, "b": [path] * 10 + [star] * 190, "few": [star] * 3}
    choice = choose_model(path, ReferenceTable.from_graphs(models))
    assert choice.models["a"].posterior > 0.8
    assert choice.verdict == "undecided"
    assert choice.summary.endswith("Simulate more runs.")
