"""The learned loss and its verdict, on models whose differences are known."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import eigentree as et
from densities import coin_flips, density_table, evidence, with_edges
from eigentree.choice import compare
from eigentree.choice.distances import learned

LEARNED = et.Loss(learned=True)
SPARSE, DENSE = (0.1, 0.2), (0.3, 0.4)


@pytest.fixture(scope="module")
def table():
    return density_table(400, sparse=SPARSE, twin=SPARSE, dense=DENSE)


def test_one_model_is_decided(table):
    choice = et.choose_model(with_edges(66), table, LEARNED)
    assert (choice.verdict, choice.leaders, choice.groups) == ("decided", ("dense",), ("graph",))
    assert choice.summary.startswith("Decided: of the 3 models compared, “dense” is the most")
    assert set(choice.fit.rejected) == {"sparse", "twin"}
    assert not choice.warnings


def test_twins_are_named_together(table):
    choice = et.choose_model(with_edges(28), table, LEARNED)
    assert (choice.verdict, set(choice.leaders)) == ("decided", {"sparse", "twin"})
    assert "which these data do not tell apart" in choice.summary
    alone = et.choose_model(with_edges(28), table.select(["sparse", "twin"]), LEARNED)
    assert alone.verdict == "undecided"
    assert alone.deciding.summary.startswith("No summary is seen")


def test_no_model_fits_and_the_summaries_say_why(table):
    choice = et.choose_model(with_edges(150), table, LEARNED)
    assert choice.verdict == "no model fits"
    assert "too high" in choice.summary
    density = choice.fit.places.query("summary == 'density'")
    assert density["place"].tolist() == [1, 1, 1]
    assert density["observed"].tolist() == pytest.approx([150 / 190] * 3)


def test_each_failed_condition_is_named(table):
    choice = et.choose_model(with_edges(66), table, LEARNED)

    def under(**acceptance):
        return choice.under(acceptance=et.Acceptance(**acceptance))

    def voting(*votes):
        return replace(choice, checked=replace(choice.checked, votes=np.array(votes)))

    cases = {
        "a random forest picks “twin”": voting(0, 0.9, 0.1),
        "a random forest may pick “twin”": voting(0, 0.48, 0.52),
        "short of the 0.8 needed": under(quantile=0.5),
        "within Monte Carlo error of the 0.8 needed": under(quantile=0.005),
        "none of them fits": under(quantile=1, priors={"dense": 0.01}),
        "no simulation is within": under(tolerance=0),
    }
    for reason, result in cases.items():
        assert result.verdict == "undecided"
        assert reason in result.summary
    waiting = replace(choice, checked=None)
    assert waiting.verdict is None
    assert "most probable" not in waiting.summary


def test_no_run_is_placed_by_a_classifier_that_saw_it(table):
    """So whatever replaces the other runs of its fold, its place is the same."""
    graphs = {name: [table.graph(400 * n + r) for r in range(40)] for n, name in enumerate("ab")}
    before = compare(graphs["b"][0], et.ReferenceTable.from_graphs(graphs), LEARNED).compared.fitted
    mates = np.flatnonzero(before.fold[:40] == before.fold[0])
    graphs["a"][mates[1]] = nx.complete_graph(20)
    after = compare(graphs["b"][0], et.ReferenceTable.from_graphs(graphs), LEARNED).compared.fitted
    same = np.isclose(before.places, after.places, rtol=0, atol=1e-12).all(axis=0)
    assert same.tolist() == [
        f == before.fold[0] and r != mates[1] for r, f in enumerate(before.fold)
    ]


@pytest.mark.parametrize("runs", [{"a": 1}, {"a": 1, "b": 1}, {"a": 30, "b": 1}, {"a": 3, "b": 3}])
def test_tiny_tables_get_an_answer(runs):
    graphs = {name: [with_edges(30, seed) for seed in range(n)] for name, n in runs.items()}
    choice = et.choose_model(with_edges(30, 99), et.ReferenceTable.from_graphs(graphs), LEARNED)
    assert choice.verdict == "undecided"
    assert sum(model.posterior for model in choice.models.values()) == pytest.approx(1)


@pytest.mark.slow
def test_identical_models_score_a_half():
    result = et.validate(density_table(600, a=SPARSE, b=SPARSE), LEARNED)
    assert result.accuracy == pytest.approx(0.5, abs=3 * 0.5 / 1200**0.5)
    assert result.indistinguishable == (("a", "b"),)


@pytest.mark.slow
def test_posteriors_match_the_closed_form():
    priors = {"sparse": (0.1, 0.25), "dense": (0.15, 0.45)}
    table = density_table(2000, **priors)
    choice, errors = et.choose_model(with_edges(24), table, LEARNED), []
    for edges in range(24, 64, 8):
        sparse, dense = (evidence(edges, prior) for prior in priors.values())
        found = choice.about(with_edges(edges)).models["sparse"].posterior
        errors.append(abs(found - sparse / (sparse + dense)))
    assert np.mean(errors) < 0.05


def test_runs_are_matched_on_a_clear_question_before_a_doubtful_one():
    models = {
        f"{how}-{twin}": {"density": prior, "answers": {"density": how, "twin": twin}}
        for how, prior in {"sparse": SPARSE, "dense": DENSE}.items()
        for twin in "ab"
    }
    study = et.Study(models, simulator=lambda rng, density: coin_flips(density, rng))
    compared = compare(with_edges(25), et.simulate(study, 60, workers=1), LEARNED).compared
    fitted, row = compared.fitted, 2
    observed = np.array([one(compared.point.values[None])[0] for one in fitted.classifiers])
    run = fitted.classifiers[fitted.fold[row]](fitted.values([row]))[0]
    terms, weights = [], []
    for sums in (np.eye(4), np.eye(2)[[0, 0, 1, 1]], np.eye(2)[[0, 1, 0, 1]]):
        terms.append(
            np.sum((np.sqrt(observed[fitted.fold[row]] @ sums) - np.sqrt(run @ sums)) ** 2)
        )
        weights.append((1.1 - np.sum((observed.mean(axis=0) @ sums) ** 2)) ** -4)
    assert weights[1] > 100 * weights[2]
    assert compared.values[row] == pytest.approx(np.dot(terms, weights) / max(weights))


def test_rounding_does_not_move_the_posteriors(table, monkeypatch):
    """Another processor adds in another order, which this imitates a thousand times over."""
    before = compare(with_edges(47), table, LEARNED)
    noise, exact = np.random.default_rng(0), learned.classifier
    monkeypatch.setattr(
        learned,
        "classifier",
        lambda values, *rest: exact(values * noise.normal(1, 1e-13, values.shape), *rest),
    )
    after = compare(with_edges(47), table, LEARNED)
    assert 0 < np.abs(after.compared.values - before.compared.values).max() < 1e-8
    assert after.models == before.models


@pytest.mark.slow
def test_the_five_mississippi_models_are_told_apart(shipped_table):
    """With equal numbers of communities. `decisions.py` holds unequal ones to 0.88."""
    assert et.validate(shipped_table, LEARNED).accuracy >= 0.75


@pytest.mark.slow
def test_verdicts_on_fresh_runs_are_right_and_the_true_model_is_seldom_rejected():
    priors = {"a": (0.1, 0.25), "b": (0.25, 0.45)}
    fresh = density_table(150, seed=1, **priors)
    choice = et.choose_model(fresh.graph(0), density_table(500, **priors), LEARNED)
    answers = [(fresh.model(row), choice.about(fresh.graph(row))) for row in range(len(fresh))]
    right = [one.leaders == (truth,) for truth, one in answers if one.verdict == "decided"]
    assert len(right) / len(fresh) >= 0.6
    assert np.mean(right) >= 0.9
    assert 0.01 < np.mean([truth in one.fit.rejected for truth, one in answers]) <= 0.08
