"""A user's own summaries and losses."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import eigentree as et
from trees import stringy, table_of, uniform


def marked(value):
    """No built-in summary can see which edge has the weight."""
    graph = nx.cycle_graph(50)
    nx.set_edge_attributes(graph, 1.0, "weight")
    graph.edges[int(value), int(value) + 1]["weight"] = 2.0
    return graph


def mark(graph):
    return min(int(node) for node, total in graph.degree(weight="weight") if total > 2)


def test_an_own_summary_joins_the_loss_the_fit_and_the_estimates():
    random = np.random.default_rng(0)
    drawn = {"early": random.uniform(0, 20, 300), "late": random.uniform(25, 45, 300)}
    table = et.ReferenceTable.from_graphs(
        {name: map(marked, values) for name, values in drawn.items()},
        {name: {"where": values} for name, values in drawn.items()},
    )
    assert et.choose_model(marked(35), table, et.Loss(learned=True)).verdict == "undecided"
    choice = et.choose_model(marked(35), table, et.Loss(learned=True, summaries=[mark]))
    assert (choice.verdict, choice.leaders, choice.fit.rejected) == (
        "decided",
        ("late",),
        ("early",),
    )
    assert choice.deciding.to_frame().index[0] == "mark"
    where = et.estimate(marked(35), table, of="late", summaries=[mark]).parameters["where"]
    assert 34 < where.low < where.high < 37


def test_own_summaries_need_the_learned_loss():
    with pytest.raises(et.InputError, match="learned=True"):
        et.Loss(summaries=[len])


def test_an_own_summary_sees_the_counts_of_every_run():
    """The models differ only in which column is the larger, which no built-in summary knows."""

    def dig(rng, first):
        return pd.DataFrame(rng.multinomial(60, [first, 1 - first], 6))

    def first_share(counts):
        return counts.iloc[:, 0].sum() / counts.to_numpy().sum()

    study = et.Study({n: {"simulator": dig, "first": p} for n, p in (("a", 0.3), ("b", 0.7))})
    table, seen = et.simulate(study, 300, workers=1), dig(np.random.default_rng(0), 0.7)
    assert et.choose_model(seen, table).verdict == "undecided"
    for own in first_share, lambda graph, counts: [len(graph), first_share(counts)]:
        choice = et.choose_model(seen, table, et.Loss(learned=True, summaries=[own]))
        assert (choice.verdict, choice.leaders) == ("decided", ("b",))


TABLE = table_of(nodes=8, a=(uniform, 20), b=(stringy, 20))


def test_an_own_loss_that_is_the_spectral_one_gives_its_results():
    def own(first, second):
        return et.spectral_loss(first, second).loss

    mine, built_in = (et.choose_model(nx.path_graph(8), TABLE, loss) for loss in (own, et.Loss()))
    assert mine.losses()["loss"].tolist() == pytest.approx(built_in.losses()["loss"].tolist())
    assert mine.models == built_in.models
    assert et.validate(TABLE, own, samples=6).confusion == et.validate(TABLE, samples=6).confusion


def test_an_own_loss_is_ranked_with_the_rest():
    def hubs(first, second):
        return abs(max(d for _, d in first.degree) - max(d for _, d in second.degree))

    assert "own loss hubs" in et.rank_losses(nx.path_graph(8), TABLE, hubs).to_frame().index


@pytest.mark.parametrize(
    ("loss", "cause"),
    [
        (lambda first, second: -1, "0 or more"),
        (lambda first, second: "far", "returned 'far'"),
        (lambda first: 0, "TypeError"),
        (et.Loss(learned=True, summaries=[lambda counts: 0]), "takes counts"),
        (et.Loss(learned=True, summaries=[lambda graph: None]), "must return a number"),
        (et.Loss(learned=True, summaries=[nx.center]), "as many numbers"),
        (et.Loss(learned=True, summaries=[lambda graph: 1 / 0]), "ZeroDivisionError"),
    ],
)
def test_a_function_that_misbehaves_is_named(loss, cause):
    with pytest.raises(et.InputError, match=cause):
        et.choose_model(nx.path_graph(8), TABLE, loss)
