import networkx as nx
import pytest

from eigentree import Loss, ReferenceTable, choose_by_forest, validate_by_forest
from trees import table_of, uniform

PATH, STAR = nx.path_graph(7), nx.star_graph(6)
# A path is three times as likely under `few`, though `many` has made more of them.
UNEQUAL = {"few": [PATH] * 60 + [STAR] * 40, "many": [PATH] * 200 + [STAR] * 800}


@pytest.mark.parametrize(
    ("priors", "winner", "posterior", "error"),
    [({}, "few", 0.75, 0.3), ({"many": 9}, "many", 0.75, 0.1)],
)
def test_the_forest_follows_the_priors_and_not_the_numbers_of_runs(
    priors, winner, posterior, error
):
    choice = choose_by_forest(PATH, ReferenceTable.from_graphs(UNEQUAL), priors=priors)
    assert choice.winner == winner
    assert choice.posterior == pytest.approx(posterior, abs=0.04)
    assert choice.oob_error == pytest.approx(error, abs=0.02)


def test_identical_models_of_unequal_runs_are_chosen_equally_often():
    table = table_of(few=(uniform, 150), many=(uniform, 900))
    result = validate_by_forest(table, Loss(weighted=True))
    assert result.to_frame()["few"].sum() / len(table) == pytest.approx(0.5, abs=0.1)
    assert result.indistinguishable == (("few", "many"),)


def test_importance_finds_the_one_eigenvalue_that_differs():
    """Separate edges of weight w each add the eigenvalue 2w."""

    def pairs(middle):
        return nx.Graph([(n, -n, {"weight": w}) for n, w in enumerate((9, middle, 1), 1)])

    table = ReferenceTable.from_graphs({"a": [pairs(4)] * 20, "b": [pairs(5)] * 20})
    choice = choose_by_forest(pairs(5), table, Loss(weighted=True))
    assert (choice.winner, choice.posterior, choice.oob_error) == ("b", 1, 0)
    assert choice.importance.tolist() == pytest.approx([0, 1, 0, 0, 0, 0])


@pytest.mark.slow
def test_the_forest_on_the_archive(archive_table):
    assert validate_by_forest(archive_table("continuity")).accuracy >= 0.915


@pytest.mark.parametrize("unit", [1e-12, 1e40])
def test_the_unit_of_the_weights_plays_no_part(unit):
    def edge(weight):
        return nx.Graph([(0, 1, {"weight": weight * unit})])

    table = ReferenceTable.from_graphs({"a": [edge(1)] * 20, "b": [edge(2)] * 20})
    choice = choose_by_forest(edge(2), table, Loss(weighted=True))
    assert (choice.winner, choice.oob_error) == ("b", 0)


def test_a_model_of_very_few_runs_draws_a_warning():
    choice = choose_by_forest(PATH, ReferenceTable.from_graphs(UNEQUAL | {"rare": [STAR] * 3}))
    assert "'rare' has few graphs" in choice.warnings[0]


def test_the_winner_of_two_has_at_least_a_half():
    """Left out of its tie, a run is outvoted by the other model, so every error rate is near 1."""
    table = ReferenceTable.from_graphs({name: [PATH] * 10 + [STAR] * 10 for name in "ab"})
    choice = choose_by_forest(PATH, table)
    assert choice.oob_error > 0.6
    assert choice.posterior == 0.5
    assert "no better than a guess" in choice.summary
