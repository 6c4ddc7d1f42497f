"""Reference tables on disk, as Eigentree and other programs write them."""

import json

import networkx as nx
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from eigentree import InputError, ReferenceTable, choose_model, read_table, write_table
from trees import stringy, table_of, uniform

ROW = {"model": "m", "nodes": 3, "source": [0, 1], "target": [1, 2], "weight": [0.5, 2.0]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "table.parquet"


def test_a_round_trip_keeps_everything(path):
    named = nx.Graph([("Çatalhöyük", "007")], name="site.gml")
    named.add_node("alone")
    parts = [table_of(a=(uniform, 3), b=(stringy, 2)), ReferenceTable.from_graphs({"c": [named]})]
    table = ReferenceTable.concat(parts)
    write_table(table, path)
    again = read_table(path)
    assert again.runs == {"a": 3, "b": 2, "c": 1}
    assert nx.utils.graphs_equal(again.graph(5), named)
    assert all(nx.utils.graphs_equal(again.graph(row), table.graph(row)) for row in range(5))
    assert {"model", "nodes", "source", "target", "weight"} <= set(pd.read_parquet(path))
    assert json.loads(pq.read_schema(path).metadata[b"eigentree"])["format"] == 3


def test_a_table_written_by_pandas(path):
    frame = pd.DataFrame([ROW | {"migration": 0.07}]).astype({"model": "category"})
    frame.to_parquet(path)
    table = read_table(path)
    assert list(table.graph(0).edges(data="weight")) == [(0, 1, 0.5), (1, 2, 2.0)]
    assert table.parameters["migration"].tolist() == [0.07]


def test_columns_of_other_writers_clash_with_nothing(path):
    pd.DataFrame([ROW | {"row": 7, "loss": 9.0}] * 3, index=[5, 1, 2]).to_parquet(path)
    table = read_table(path)
    assert list(table.parameters) == ["row", "loss"]
    losses = choose_model(nx.path_graph(3), table).losses().reset_index()
    assert (losses["loss"][0], losses["loss (in the table)"][0]) == (0, 9)

    pd.DataFrame([ROW | {"loss": "high"}]).to_parquet(path)
    with pytest.raises(InputError, match=r"cannot be joined.*loss"):
        ReferenceTable.concat([table, read_table(path)])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"target": [1, 3]}, "Row 1.*outside"),
        ({"target": [1, 1]}, "Row 1.*self-loop"),
        ({"target": [1, 0]}, "Row 1.*repeated"),
        ({"target": [1]}, "Row 1.*unequal length"),
        ({"nodes": -3}, "Row 1.*negative"),
        ({"nodes": 2_000_000_000}, "limit"),
        ({"model": None}, "empty cells"),
        ({"source": [0, None]}, "Row 1"),
    ],
)
def test_a_damaged_row_is_named(path, change, cause):
    pq.write_table(pa.Table.from_pylist([ROW, ROW | change]), path)
    with pytest.raises(InputError, match=rf"table\.parquet.*{cause}"):
        read_table(path)


def test_other_files_are_refused_with_the_cause(path):
    rows = pa.Table.from_pylist([ROW])
    pq.write_table(rows.drop_columns("target"), path)
    with pytest.raises(InputError, match="column 'target'"):
        read_table(path)
    pq.write_table(rows.replace_schema_metadata({"eigentree": '{"format": 99}'}), path)
    with pytest.raises(InputError, match="Upgrade"):
        read_table(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="not a readable reference table"):
        read_table(path)
