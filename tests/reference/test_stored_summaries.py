"""The summaries and parameters that a table holds beside its graphs."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from eigentree import Data, InputError, ReferenceTable, Study, read_table, simulate, simulate_counts
from eigentree.reference import fill_table, table_bytes
from eigentree.reference.stored_summaries import column_name
from eigentree.summaries import SUMMARIES, matrices, summarise
from eigentree.summaries.summary import Summary
from eigentree.support.uploads import Upload
from toy_plan import Toy

PATHS = {"path": [nx.path_graph(6), nx.path_graph(7)]}


@pytest.fixture
def rewritten(tmp_path):
    def through_pandas(frame):
        frame.to_parquet(tmp_path / "t.parquet")
        return read_table(tmp_path / "t.parquet")

    return through_pandas


def groups(table):
    return {SUMMARIES[name].group for name in table.summaries()}


def assert_same_summaries(one, other):
    assert list(one) == list(other)
    for name in one:
        np.testing.assert_array_equal(one[name], other[name], name)


def test_each_row_holds_its_runs_summaries(rewritten):
    table = fill_table(Toy(5))
    for found in (table, rewritten(table.to_frame())):
        stored = found.summaries()
        assert groups(found) == {"graph", "counts"} and list(found.parameters) == ["size"]
        for name, values in summarise(Toy(5).run("b", 2).observation).items():
            np.testing.assert_array_equal(stored[name][5], values)
            assert np.isnan(stored[name][7]).all() and not stored[name].flags.writeable
            assert found.summaries()[name] is stored[name]
        assert found.with_counts.tolist() == [row != 7 for row in range(10)]


def test_runs_with_counts_store_no_spectra():
    spectrum = column_name("Laplacian spectrum")
    graphs = simulate(Study({"m": {"family": "uniform"}}), 3, workers=1)
    assert graphs.to_frame()[spectrum].notna().all()
    assert fill_table(Toy(3)).to_frame()[spectrum].isna().all()


@pytest.mark.parametrize(
    ("keys", "stored"), [({}, []), ({"types": 5}, [0]), ({"types": 5, "one_site": True}, [0, 1])]
)
def test_a_run_stores_the_groups_that_its_study_is_matched_to_and_can_give_all(keys, stored):
    quick = {"population": 20, "generations": 5, "burn_in": 0, "assemblages": 6}
    table = simulate(Study({"m": {"network": "even"}}, **quick | keys), 3, workers=1)
    row = int(table.nodes.argmax())
    for place, name in enumerate(["diversity", "battleship curves"]):
        assert table.to_frame()[column_name(name)].notna()[row] == (place in stored)
        expected = summarise(table.observation(row))[name]
        np.testing.assert_array_equal(table.summaries()[name][row], expected)


def shares(rng, types):
    frame = pd.DataFrame(rng.dirichlet(np.ones(types), 6) * rng.choice([100, 1e6]))
    return (frame.round() if rng.random() < 0.5 else frame).assign(never=0)


PLACES = {name: divmod(number, 3) for number, name in enumerate("abcdefghi")}
SITES = {"coordinates": PLACES, "sample_sizes": list(range(40, 49)), "generations": 5, "burn_in": 9}
MIXED = {
    "mapped": {"network": "distance", **SITES},
    "dated": {"network": "even", "dates": [1, 2, 3, 4, 5, 6, [], 8, 9], "types": 4, **SITES},
    "narrow": {"simulator": shares, "types": 3},
    "wide": {"simulator": shares, "types": 9},
}


@pytest.mark.filterwarnings("ignore::eigentree.EigentreeWarning")
@pytest.mark.parametrize("model", MIXED)
def test_summaries_are_the_same_stored_read_back_or_computed_later(model, rewritten, tmp_path):
    study = Study({model: MIXED[model]})
    table = simulate(study, 12, workers=1)
    bare = table.to_frame().filter(regex="^(?!summaries)")
    for other in (
        read_table(Upload("t.parquet", table_bytes(table))),
        simulate(study, 12, workers=1, path=tmp_path / "saved.parquet"),
        rewritten(bare),
    ):
        assert_same_summaries(other.summaries(), table.summaries())
    counts, run = simulate_counts(study, run=5), table.observation(5)
    np.testing.assert_array_equal(run.counts, counts)
    if "network" in MIXED[model]:
        assert {"counts", "map"} <= groups(table) and table.to_frame()["run_map"].nunique() == 1
        points = np.array([complex(*PLACES[name]) for name in counts.index])
        np.testing.assert_allclose(run.map_distances, abs(points[:, None] - points))


def test_a_new_summary_or_version_needs_no_new_simulation(monkeypatch):
    table = fill_table(Toy(3))
    before = table.summaries()
    monkeypatch.setitem(SUMMARIES, "sum", Summary("sum", "counts", lambda run: run.sherds.sum()))
    changed = replace(SUMMARIES["log Fst"], compute=lambda run: 7, version=2)
    monkeypatch.setitem(SUMMARIES, "log Fst", changed)
    after = table.summaries()
    assert after["sum"][5] == Toy(3).run("b", 2).observation.cells.sum()
    assert (after["log Fst"] == 7).all() and after["diversity"] is before["diversity"]
    part = table.take([5, 0])
    monkeypatch.setitem(SUMMARIES, "sum", replace(SUMMARIES["sum"], compute=None))
    np.testing.assert_array_equal(part.summaries()["sum"], after["sum"][[5, 0]])


def test_joined_graphs_leave_only_the_group_that_all_have():
    table = ReferenceTable.concat([fill_table(Toy(2)), ReferenceTable.from_graphs(PATHS)])
    last = {name: matrix[-1] for name, matrix in table.summaries().items()}
    assert_same_summaries(last, summarise(Data(nx.path_graph(7))))
    assert groups(table.select(["a", "b"])) == {"graph", "counts"}


def motley(seed):
    """Of few sizes, so that several go together, and with weights good, bad or missing."""
    random = np.random.default_rng(seed)
    nodes = int(random.choice([1, 2, 9, 61]))
    graph = nx.gnp_random_graph(nodes, random.choice([0, 0.02, 0.5]), seed=seed)
    if (lowest := random.choice([np.nan, -0.1, 0, 0])) <= 0:
        for *_, attributes in graph.edges(data=True):
            attributes["weight"] = random.uniform(lowest, 2)
    return graph


@pytest.mark.parametrize("cells", [5_000, 10**7])
def test_a_graphs_summaries_do_not_depend_on_its_company(monkeypatch, cells):
    monkeypatch.setattr(matrices, "CELLS_AT_ONCE", cells)
    graphs = [motley(seed) for seed in range(80)]
    parts = [fill_table(Toy(5)), ReferenceTable.from_graphs({"motley": graphs})]
    alone = [summarise(Data(graph)) for graph in graphs]
    for name, matrix in ReferenceTable.concat(parts).summaries().items():
        np.testing.assert_array_equal(matrix[10:], [one[name] for one in alone])


def test_a_graph_too_large_to_summarise_is_refused():
    table = ReferenceTable.from_graphs(PATHS | {"huge": [nx.empty_graph(5_001)]})
    with pytest.raises(InputError, match="nodes for a spectrum in model 'huge'"):
        table.summaries()


@pytest.mark.parametrize(
    ("column", "cells", "cause"),
    [
        (column_name("diversity"), [[1.0], [2.0]], "numbers in each row"),
        ("run_counts", [[1] * 7] * 2, "do not fit its nodes"),
        ("run_counts", [[-1] * 12] * 2, "negative"),
        ("run_log_weight", [0, np.inf], "no finite weight"),
        ("run_round", [0, -1], "negative round"),
    ],
)
def test_cells_that_cannot_be_right_are_refused(rewritten, column, cells, cause):
    frame = fill_table(Toy(1)).to_frame().drop(columns=column_name("richness"))
    with pytest.raises(InputError, match=cause):
        rewritten(frame.assign(**{column: cells})).summaries()


def test_given_graphs_take_parameters():
    models = PATHS | {"star": [nx.star_graph(3)], "ring": iter([nx.cycle_graph(3)])}
    given = {"path": pd.DataFrame({"length": [5, 6]}, index=[9, 2]), "star": {"rays": [3]}}
    values = ReferenceTable.from_graphs(models, given).parameters
    np.testing.assert_array_equal(values["length"], [5, 6, np.nan, np.nan])
    np.testing.assert_array_equal(values["rays"], [np.nan, np.nan, 3, np.nan])


@pytest.mark.parametrize(
    ("models", "parameters", "cause"),
    [
        (PATHS, {"paht": {}}, "Did you mean 'path'"),
        (PATHS, {"path": {"p": [1]}}, "each of the 2 graphs"),
        (PATHS, {"path": {"p": ["a", "b"]}}, "must hold numbers"),
        (PATHS, {"path": {"p": [1, np.inf]}}, "finite"),
        (PATHS, {"path": {"weight": [1, 2]}}, "column of its own"),
        (PATHS, {"path": [1, 2]}, "Give its parameters as"),
        (PATHS["path"], None, "models must be"),
        ({"path": nx.path_graph(3)}, None, "list of graphs"),
        ({"path": ["a.gml"]}, None, "must be a Graph"),
    ],
)
def test_bad_graphs_and_parameters_are_refused(models, parameters, cause):
    with pytest.raises(InputError, match=cause):
        ReferenceTable.from_graphs(models, parameters)
