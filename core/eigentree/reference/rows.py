"""The rows of a reference table in Arrow form: the same in memory as on disk."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from eigentree.support import limits
from eigentree.support.edges import EdgeList, FlatEdges
from eigentree.support.errors import InputError
from eigentree.support.types import Bools, Floats, Ints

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

RUN_COLUMNS = pa.schema(
    [
        ("run_counts", pa.list_(pa.float64())),
        ("run_map", pa.dictionary(pa.int32(), pa.binary())),
        ("run_sites", pa.list_(pa.int16())),
        ("run_dates", pa.list_(pa.float64())),
        ("run_fault", pa.string()),
        ("run_round", pa.int32()),
        ("run_log_weight", pa.float64()),
        ("run_libraries", pa.string()),
    ]
)
"""Optional: what a simulated run has beside its graph. Runs that share a map hold it once."""

SUMMARIES_PREFIX = "summaries_v"
"""How the name of a column of summaries begins."""


def is_parameter(name: str) -> bool:
    """Whether a column of this name is none of the table's own."""
    own = (*GRAPH_COLUMNS.names, *NAME_COLUMNS.names, *RUN_COLUMNS.names)
    return name not in own and not name.startswith(SUMMARIES_PREFIX)


def check_parameter_name(name: object) -> None:
    """Refuse a name that would be taken for one of the table's own columns."""
    if not isinstance(name, str) or not name.strip():
        raise InputError(f"A parameter's name must be text, not {name!r}.")
    if not is_parameter(name):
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


def list_column(lengths: ArrayLike, values: Floats | Ints) -> pa.Array:
    """`values` cut into a list for each row. A length of 0 leaves the cell empty."""
    offsets = np.concatenate([[0], np.cumsum(lengths)], dtype=np.int32)
    flat = pa.array(values, from_pandas=True)
    return pa.ListArray.from_arrays(offsets, flat, mask=pa.array(np.diff(offsets) == 0))


def filled(rows: pa.Table, column: str) -> Bools:
    """Which rows have something in a column, which may be absent."""
    if column not in rows.column_names:
        return np.zeros(rows.num_rows, bool)
    return np.asarray(rows[column].is_valid())


def numbers(rows: pa.Table, column: str) -> Floats:
    """0 where the cell is empty or the column absent."""
    absent = column not in rows.column_names
    return np.zeros(rows.num_rows) if absent else np.asarray(rows[column].fill_null(0))


def require_measurable(rows: pa.Table) -> None:
    """Refuse rows with a graph that is too large to have its spectrum computed."""
    nodes = np.asarray(rows["nodes"])
    largest = f"nodes for a spectrum in model {rows['model'][nodes.argmax()].as_py()!r}"
    limits.require_at_most(int(nodes.max()), limits.SPECTRUM_NODES, largest)


def replaced(rows: pa.Table, column: str, values: Floats | Ints) -> pa.Table:
    return rows.set_column(rows.column_names.index(column), column, pa.array(values))


def split_rounds(rows: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The runs that were drawn from the prior, and the others."""
    later = numbers(rows, "run_round") > 0
    return (rows.filter(~later), rows.filter(later)) if later.any() else (rows, rows[:0])


def joined(parts: Iterable[pa.Table]) -> pa.Table:
    """One below the other. A part's cells are empty in a column that it lacks."""
    try:
        return pa.concat_tables(parts, promote_options="permissive")
    except pa.ArrowException as error:
        raise InputError(f"The tables cannot be joined. {error}") from error


def flat_edges(rows: pa.Table) -> FlatEdges:
    """All edges in `rows`. A missing weight comes out as NaN."""
    source, target, weight = (rows[name].combine_chunks() for name in FlatEdges._fields[1:])
    row = np.repeat(np.arange(rows.num_rows), source.value_lengths().to_numpy())
    values = (
        column.flatten().to_numpy(zero_copy_only=False) for column in (source, target, weight)
    )
    return FlatEdges(row, *values)
