"""Whether the answer depends on the sliders, the loss or the sherds."""

import networkx as nx
import pandas as pd
import pytest

from eigentree import (
    Acceptance,
    InputError,
    Loss,
    ReferenceTable,
    choose_model,
    rank_losses,
    read_counts,
    resample_sherds,
    sample_file,
    sensitivity,
    validate,
)
from eigentree.checks import CHECKS
from eigentree.choice import choosing
from eigentree.choice.distances.learned import Projections
from eigentree.choice.forest import Forest
from eigentree.support import silent
from trees import stringy, table_of, uniform

TABLE = table_of(a=(uniform, 120), b=(stringy, 80))
SHAPES = ReferenceTable.from_graphs({"path": [nx.path_graph(4)], "star": [nx.star_graph(3)]})


def test_each_cell_of_the_map_is_a_model_choice():
    observed, priors = TABLE.graph(130), {"a": 2}
    cells = sensitivity(observed, TABLE, priors=priors, trims=[0.4, 1], quantiles=[0.05, 0.5])
    assert len(cells.to_frame()) == 4
    for cell in cells.to_frame().itertuples():
        acceptance = Acceptance(quantile=cell.quantile, priors=priors)
        choice = choose_model(observed, TABLE, Loss(trim=cell.trim), acceptance)
        assert choice.winner == cell.winner
        assert choice.models[cell.winner].posterior == pytest.approx(cell.posterior)


def test_all_nine_losses_are_ranked_by_their_own_validation():
    ranking = rank_losses(TABLE.graph(0), TABLE)
    accuracies = [entry.accuracy for entry in ranking.losses]
    assert len({entry.loss for entry in ranking.losses}) == 9
    assert accuracies == sorted(accuracies, reverse=True)
    for entry in ranking.losses:
        assert entry.accuracy == pytest.approx(validate(TABLE, entry.loss).accuracy, abs=0.02)
        assert entry.winner == choosing.compare(TABLE.graph(0), TABLE, entry.loss).winner


def test_weighted_losses_are_left_out_for_a_graph_without_weights():
    ranking = rank_losses(nx.path_graph(14), TABLE)
    assert [entry.loss.weighted for entry in ranking.losses] == [False] * 5
    assert "left out" in ranking.summary


def counts(sherds):
    shares = {"plain": [0.2, 0.4, 0.6, 0.8], "incised": [0.8, 0.6, 0.4, 0.2]}
    return (pd.DataFrame(shares, index=list("ABCD")) * sherds).round()


def test_many_sherds_hold_every_edge_and_few_do_not():
    many = resample_sherds(counts(100_000), SHAPES, samples=50)
    assert many.to_frame()["support"].tolist() == [1, 1, 1]
    assert many.winners == {"path": 1, "star": 0}
    assert resample_sherds(counts(10), SHAPES, samples=50).to_frame()["support"].min() < 0.9


def test_percentages_cannot_be_resampled():
    with pytest.raises(InputError, match="Resampling sherds"):
        resample_sherds(counts(1000) / 1000, SHAPES)


def test_resampled_counts_reach_the_learned_loss(shipped_table, monkeypatch):
    seen = []
    locate = Projections.locate
    monkeypatch.setattr(
        Projections, "locate", lambda *given: seen.append(locate(*given)) or seen[-1]
    )
    real = read_counts(sample_file("simulated-counts.csv"))
    resample_sherds(real, shipped_table.select(shipped_table.models[:1]), samples=3)
    assert len({point.values.sum() for point in seen}) == 4


def test_the_checks_of_one_choice_test_the_fit_and_grow_the_forest_no_more(monkeypatch):
    choice = choose_model(TABLE.graph(0), TABLE)
    monkeypatch.setattr(choosing, "fit_of", None)
    monkeypatch.setattr(Forest, "grown", None)
    results = {check.name: check.run(choice, silent) for check in CHECKS if check.applies(choice)}
    assert list(results) == ["fit", "validation", "sensitivity", "ranking", "forest"]
    assert results["fit"][0] is choice.fit
    assert results["forest"].winner == choice.forest
    assert choice.under(Loss(trim=0.5), Acceptance(priors={"a": 9})).verdict
