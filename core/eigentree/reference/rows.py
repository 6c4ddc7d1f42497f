"""The rows of a reference table in Arrow form: the same in memory as on disk."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import InputError
from eigentree.support.types import Ints

GRAPH_COLUMNS = pa.schema(
    [
        ("model", pa.string()),
        ("nodes", pa.int32()),
        ("source", pa.list_(pa.int32())),
        ("target", pa.list_(pa.int32())),
        ("weight", pa.list_(pa.float64())),
    ]
)
NAME_COLUMNS = pa.schema([("name", pa.string()), ("labels", pa.list_(pa.string()))])
"""Optional: the file that a graph came from, and the names of its nodes."""

SUMMARIES_PREFIX = "summaries_v"
"""How the name of a column of summaries begins."""
SUMMARIES_TYPE = pa.list_(pa.float64())


def check_parameter_name(name: object) -> None:
    """Refuse a name that would be taken for one of the table's own columns."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A parameter's name must be text, not {name!r}.")
    if name in (*GRAPH_COLUMNS.names, *NAME_COLUMNS.names) or name.startswith(SUMMARIES_PREFIX):
        raise InputError(f"A reference table keeps the name {name!r} for a column of its own.")


def make_rows(
    model: str, graphs: Sequence[EdgeList], parameters: Mapping[str, ArrayLike] | None = None
) -> pa.Table:
    """One row per graph. A parameter holds one number per graph, NaN where it does not apply."""
    nodes = np.array([graph.nodes for graph in graphs], int)
    return flat_rows(pa.repeat(model, len(graphs)), nodes, FlatEdges.of(graphs), parameters)


def flat_rows(
    models: pa.Array, nodes: Ints, edges: FlatEdges, parameters: Mapping[str, ArrayLike] | None
) -> pa.Table:
    """`make_rows`, for graphs whose edges are end to end already."""
    offsets = edges.row.searchsorted(np.arange(len(nodes) + 1)).astype(np.int32)
    columns = {"model": models, "nodes": pa.array(nodes, pa.int32())}
    for name in FlatEdges._fields[1:]:
        # An empty cell, unlike NaN, is equal to itself when two tables are compared.
        flat = pa.array(getattr(edges, name), from_pandas=True)
        columns[name] = pa.ListArray.from_arrays(offsets, flat)
    for name, values in (parameters or {}).items():
        columns[name] = pa.array(np.asarray(values, dtype=float), from_pandas=True)
    return pa.table(columns)


def summary_columns(rows: pa.Table) -> list[str]:
    """The columns of summaries, of whatever version."""
    return [name for name in rows.column_names if name.startswith(SUMMARIES_PREFIX)]


def flat_edges(rows: pa.Table) -> FlatEdges:
    """All edges in `rows`. A missing weight comes out as NaN."""
    source, target, weight = (rows[name].combine_chunks() for name in FlatEdges._fields[1:])
    row = np.repeat(np.arange(rows.num_rows), source.value_lengths().to_numpy())
    values = (
        column.flatten().to_numpy(zero_copy_only=False) for column in (source, target, weight)
    )
    return FlatEdges(row, *values)
