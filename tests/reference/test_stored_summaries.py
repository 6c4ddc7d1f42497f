"""The summaries and parameters that a table holds beside its graphs."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from eigentree import InputError, Loss, ReferenceTable, read_table
from eigentree.reference import fill_table, missing_summaries_note, summary_groups, table_summaries
from eigentree.reference.spectra import table_spectra
from eigentree.reference.stored_summaries import column_name
from eigentree.summaries import Data, matrices, summarise
from toy_plan import Toy

PATHS = {"path": [nx.path_graph(6), nx.path_graph(7)]}


@pytest.fixture
def rewritten(tmp_path):
    def through_pandas(frame):
        frame.to_parquet(tmp_path / "t.parquet")
        return read_table(tmp_path / "t.parquet")

    return through_pandas


def test_each_row_holds_its_runs_summaries(rewritten):
    table = fill_table(Toy(5))
    for found in (table, rewritten(table.to_frame())):
        stored = table_summaries(found)
        assert tuple(stored) == summary_groups(found) == ("graph", "counts")
        assert list(found.parameters) == ["size"] and table_summaries(found) is stored
        for group, values in summarise(Toy(5).run("b", 2).observation).items():
            np.testing.assert_array_equal(stored[group][5], values)
            assert np.isnan(stored[group][7]).all() and not stored[group].flags.writeable
    assert missing_summaries_note(table, ["graph", "counts"]) is None
    assert "coordinates" in missing_summaries_note(table)


def test_joined_graphs_leave_only_the_group_that_all_have():
    table = ReferenceTable.concat([fill_table(Toy(2)), ReferenceTable.from_graphs(PATHS)])
    (group, matrix), *others = table_summaries(table).items()
    assert (group, others) == ("graph", [])
    np.testing.assert_array_equal(matrix[-1], summarise(Data(nx.path_graph(7)))["graph"])
    assert missing_summaries_note(table, ["counts"]).startswith("The runs of path hold no")
    assert summary_groups(table.select(["a", "b"])) == ("graph", "counts")


def motley(seed):
    """Of few sizes, so that several go together, and with weights good, bad or missing."""
    random = np.random.default_rng(seed)
    nodes = int(random.choice([1, 2, 9, 61]))
    graph = nx.gnp_random_graph(nodes, random.choice([0, 0.02, 0.5]), seed=seed)
    if (lowest := random.choice([np.nan, -0.1, 0, 0])) <= 0:
        for *_, attributes in graph.edges(data=True):
            attributes["weight"] = random.uniform(lowest, 2)
    return graph


@pytest.mark.parametrize("spectra_known", [False, True])
@pytest.mark.parametrize("cells", [5_000, 10**7])
def test_a_graphs_summaries_do_not_depend_on_its_company(monkeypatch, spectra_known, cells):
    monkeypatch.setattr(matrices, "CELLS_AT_ONCE", cells)
    graphs = [motley(seed) for seed in range(80)]
    parts = [fill_table(Toy(5)), ReferenceTable.from_graphs({"motley": graphs})]
    table = ReferenceTable.concat(parts)
    if spectra_known:
        table_spectra(table, Loss())
    alone = [summarise(Data(graph))["graph"] for graph in graphs]
    np.testing.assert_array_equal(table_summaries(table)["graph"][10:], alone)


def test_a_graph_too_large_to_summarise_is_refused():
    table = ReferenceTable.from_graphs(PATHS | {"huge": [nx.empty_graph(5_001)]})
    with pytest.raises(InputError, match="nodes for a spectrum in model 'huge'"):
        table_summaries(table)


def test_another_definition_is_never_used(rewritten):
    table = fill_table(Toy(3))
    frame = table.to_frame().rename(columns=lambda name: name.replace("_v", "_v0"))
    frame[column_name("graph").replace("_v", "_v0")] = [[1.0]] * 6
    stored = table_summaries(rewritten(frame))
    assert list(stored) == ["graph"]
    np.testing.assert_allclose(stored["graph"], table_summaries(table)["graph"])


def test_summaries_of_the_wrong_length_are_refused(rewritten):
    frame = fill_table(Toy(1)).to_frame().assign(**{column_name("counts"): [[1.0], [2.0]]})
    with pytest.raises(InputError, match="numbers in each row"):
        table_summaries(rewritten(frame))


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
