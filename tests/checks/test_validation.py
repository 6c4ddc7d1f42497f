"""Leave-one-out against Madsen's published figures and against `choose_model` itself."""

import networkx as nx
import pytest

from eigentree import (
    Acceptance,
    InputError,
    Loss,
    ReferenceTable,
    validate,
    validate_by_neighbours,
)
from eigentree.choice import compare
from trees import stringy, table_of, uniform


@pytest.mark.parametrize(
    ("method", "end", "accuracies"),
    [
        ("frequency", "smallest", [0.788, 0.798, 0.768, 0.747, 0.758, 0.788, 0.788]),  # Madsen's
        ("frequency", "largest", [0.808, 0.838, 0.859, 0.838, 0.818, 0.828, 0.838]),
        ("continuity", "smallest", [0.809, 0.837, 0.845, 0.856, 0.855, 0.856, 0.848]),
        ("continuity", "largest", [0.836, 0.862, 0.868, 0.874, 0.875, 0.882, 0.877]),
    ],
)
def test_known_accuracies(archive_table, method, end, accuracies):
    found = [
        validate_by_neighbours(archive_table(method), Loss(end=end), neighbours=k).accuracy
        for k in (1, 3, 5, 7, 9, 11, 15)
    ]
    assert found == pytest.approx(accuracies, abs=0.0005)


def test_weights_tell_the_archive_apart(archive_table):
    result = validate_by_neighbours(archive_table("continuity"), Loss(weighted=True), neighbours=5)
    assert result.accuracy >= 0.99
    assert result.held_out == 946


def test_validate_is_choose_model_with_one_graph_left_out():
    table = table_of(nodes=9, a=(uniform, 25), b=(stringy, 16))
    loss, acceptance = Loss(weighted=True), Acceptance(quantile=0.2, priors={"b": 1.3})
    graphs = [table.graph(row) for row in range(len(table))]
    expected = {name: dict.fromkeys(table.models, 0) for name in table.models}
    for row, graph in enumerate(graphs):
        rest = {
            name: [g for r, g in enumerate(graphs) if r != row and table.model(r) == name]
            for name in table.models
        }
        chosen = compare(graph, ReferenceTable.from_graphs(rest), loss, acceptance).winner
        expected[table.model(row)][chosen] += 1
    assert validate(table, loss, acceptance).confusion == expected


def test_only_the_identical_pair_is_named_and_posteriors_are_calibrated():
    result = validate(table_of(a=(uniform, 400), twin=(uniform, 400), b=(stringy, 400)))
    assert result.indistinguishable == (("a", "twin"),)
    assert result.size_accuracy < 0.34
    common = result.calibration.query("count > 200")
    assert common["true"].tolist() == pytest.approx(common["stated"].tolist(), abs=0.08)


def test_node_count_alone_gives_away_models_of_different_sizes():
    parts = [table_of(nodes=10, a=(uniform, 20)), table_of(nodes=30, b=(uniform, 20))]
    assert validate(ReferenceTable.concat(parts)).size_accuracy == 1


def test_a_subsample_keeps_the_models_in_proportion():
    result = validate(table_of(a=(uniform, 300), b=(stringy, 100)), samples=40)
    assert result.to_frame().sum(axis=1).tolist() == [30, 10]


def test_graphs_with_no_posterior_count_as_wrong():
    table = table_of(a=(uniform, 10), b=(stringy, 10))
    result = validate(table, Loss(weighted=True), Acceptance(tolerance=0))
    assert (result.accuracy, result.undecided) == (0, 20)


def test_refusals():
    with pytest.raises(InputError, match="two models"):
        validate(ReferenceTable.from_graphs({"a": [nx.path_graph(4)] * 5}))
    with pytest.raises(InputError, match="from 1 to 5"):
        validate_by_neighbours(table_of(a=(uniform, 3), b=(uniform, 3)), neighbours=6)


@pytest.mark.parametrize("quantile", [0.002, 0.05, 1])
def test_identical_models_of_equal_runs_score_no_better_or_worse_than_chance(quantile):
    """Even counts are common here, and must not all go to the model that is one run short."""
    table = table_of(nodes=20, a=(uniform, 500), twin=(uniform, 500))
    result = validate(table, Loss(weighted=True), Acceptance(quantile=quantile))
    assert result.accuracy == pytest.approx(0.5, abs=0.05)
    assert result.indistinguishable == (("a", "twin"),)


def test_accuracy_is_also_given_by_the_priors():
    """The rule always names `a`, which has 95% of the runs and 75% of the prior."""
    table = ReferenceTable.from_graphs({"a": [nx.path_graph(4)] * 95, "b": [nx.path_graph(4)] * 5})
    result = validate(table, acceptance=Acceptance(priors={"a": 3}))
    assert (result.accuracy, result.accuracy_by_priors) == pytest.approx((0.95, 0.75))
    assert "priors gives 0.750" in result.summary
