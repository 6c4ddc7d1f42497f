"""Reference tables on disk. `docs/tables.md` describes the format."""

import io
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from eigentree import __version__
from eigentree.reference.metadata import FORMATS, parse_metadata, shareable
from eigentree.reference.rows import (
    GRAPH_COLUMNS,
    NAME_COLUMNS,
    RUN_COLUMNS,
    SUMMARIES_PREFIX,
    flat_edges,
    numbers,
)
from eigentree.reference.seal import add_seal, check_seal
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support import limits
from eigentree.support.arguments import require_type
from eigentree.support.atomic import replacing, require_writable
from eigentree.support.errors import InputError
from eigentree.support.types import PathLike
from eigentree.support.uploads import PathOrUpload, load

TABLE_ENDINGS = (".parquet", ".pq", "")
_METADATA_KEY = b"eigentree"
_ROWS_CHECKED_AT_ONCE = 20_000
_NARROW = (pa.list_(pa.int16()), pa.list_(pa.float32()))
"""Counts and summaries are written so, and stay so to save memory."""


def write_table(table: ReferenceTable, path: PathLike, *, true_positions: bool = False) -> None:
    """Save `table` as Parquet. The file is written whole or not at all.

    A table of format 2 records where its sites are. Only `true_positions` keeps that.
    """
    require_type(table, ReferenceTable, "The table", "Make one with ReferenceTable.from_graphs.")
    require_writable(path, TABLE_ENDINGS)
    about = table.metadata if true_positions else shareable(table.metadata)
    write_rows([rows_of(table)], path, about)


def write_rows(batches: Iterable[pa.Table], path: PathLike, metadata: Mapping[str, Any]) -> None:
    """Save one or more batches of rows with the same columns, holding only one at a time."""
    with replacing(path) as scratch, scratch.open("w+b") as file:
        _write(batches, file, metadata)


def table_bytes(table: ReferenceTable, *, layout_only: bool = False) -> bytes:
    """What `write_table` would save, for a download."""
    buffer = io.BytesIO()
    _write([rows_of(table)], buffer, shareable(table.metadata, always=layout_only))
    return buffer.getvalue()


def _write(batches: Iterable[pa.Table], file: BinaryIO, metadata: Mapping[str, Any]) -> None:
    remaining = iter(batches)
    first = next(remaining)
    about = json.dumps({"version": __version__, **metadata, "format": FORMATS[-1]})
    schema = first.schema.with_metadata({_METADATA_KEY: about})
    # Measurements seldom repeat, but their leading bytes do, and pack well when set side by side.
    leaves = dict(map(_leaf, schema))
    measured = [
        path
        for path, kind in leaves.items()
        if pa.types.is_floating(kind) or path.startswith("run_counts")
    ]
    with pq.ParquetWriter(
        file,
        schema,
        compression="zstd",
        compression_level={"run_counts.list.element": 9},
        use_dictionary=[path for path in leaves if path not in measured],
        use_byte_stream_split=measured,
        write_statistics=False,
        dictionary_pagesize_limit=1 << 28,  # Past it, each run would repeat a large map.
        write_page_checksum=True,
    ) as writer:
        for batch in chain([first], remaining):
            writer.write_table(batch.unify_dictionaries(), row_group_size=50_000)
    add_seal(file)


def _leaf(field: pa.Field) -> tuple[str, pa.DataType]:
    """Parquet's name for a column's values, and their type."""
    if pa.types.is_list(field.type):
        return f"{field.name}.list.element", field.type.value_type
    return field.name, field.type


def read_table(source: PathOrUpload) -> ReferenceTable:
    """Open a Parquet reference table, whether Eigentree, pandas or R wrote it."""
    upload, own = load(source, limits.ARCHIVE_BYTES), pa.BufferOutputStream()
    try:
        with _reading(upload.name):
            own.write(upload.content)
            del upload
            check_seal(content := pa.BufferReader(own.getvalue()))
            file, metadata = _open(content)
            rows = _with_standard_columns(file.read())
            for start in range(0, rows.num_rows, _ROWS_CHECKED_AT_ONCE):
                _check_graphs(rows.slice(start, _ROWS_CHECKED_AT_ONCE), start)
            return ReferenceTable(rows, metadata)
    finally:
        # Arrow's allocator would otherwise keep the decoder's buffers, as large as the table.
        pa.default_memory_pool().release_unused()


class SavedRows:
    """A table's file, or some `columns` of it, to be read a row group at a time."""

    def __init__(self, path: Path, columns: list[str] | None = None) -> None:
        self.path, self._columns = path, columns
        with _reading(str(path)), pa.OSFile(str(path)) as content:
            self._stamp = _stamp(path)
            check_seal(content)
            file, self.metadata = _open(content)
            self.schema: pa.Schema = _with_standard_columns(file.schema_arrow.empty_table()).schema
            rounds = numbers(file.read(["nodes", "run_round"]), "run_round")
            self.count = int(np.sum(rounds == 0))
            """Of the runs that were drawn from the prior."""

    def unchanged(self) -> bool:
        return _stamp(self.path) == self._stamp

    def __iter__(self) -> Iterator[pa.Table]:
        with _reading(str(self.path)), pa.OSFile(str(self.path)) as content:
            file, _ = _open(content)
            for group in range(file.num_row_groups):
                rows = file.read_row_group(group, self._columns, use_threads=False)
                yield rows if self._columns else _with_standard_columns(rows)


def _stamp(path: Path) -> tuple[int, int]:
    return path.stat().st_mtime_ns, path.stat().st_size


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InputError(f"{name}: not a readable reference table. {error}") from error


def _open(content: pa.NativeFile) -> tuple[pq.ParquetFile, dict[str, Any]]:
    """Arrow must own `content`. If its threads still hold Python's at exit, the process aborts."""
    file = pq.ParquetFile(content, page_checksum_verification=True)
    metadata = parse_metadata((file.schema_arrow.metadata or {}).get(_METADATA_KEY, b"{}"))
    # Asking the footer about a damaged column aborts the interpreter, where the reader raises an
    # error. So the reader goes first, with batches of no rows, which only its lower level allows.
    for group in range(file.num_row_groups):
        next(file.reader.iter_batches(0, [group]), None)
    _refuse_oversize(file.metadata)
    return file, metadata


def _refuse_oversize(footer: pq.FileMetaData) -> None:
    """Judge by the footer, because a small file can unpack to a huge table."""
    limits.require_at_most(footer.num_rows, limits.RUNS, "simulations")
    groups = [footer.row_group(index) for index in range(footer.num_row_groups)]
    values = [
        sum(group.column(column).num_values for group in groups)
        for column in range(footer.num_columns)
    ]
    paths = (footer.schema.column(column).path for column in range(footer.num_columns))
    edges = sum(n for n, path in zip(values, paths, strict=True) if path.startswith("source."))
    limits.require_at_most(edges, limits.TABLE_EDGES, "edges")
    limits.require_at_most(sum(values), 5 * limits.TABLE_EDGES, "values")
    unpacked = sum(group.total_byte_size for group in groups)
    limits.require_at_most(unpacked, 4 * limits.ARCHIVE_BYTES, "bytes when unpacked")


def _with_standard_columns(rows: pa.Table) -> pa.Table:
    """Other writers choose other widths of integer, and factors for text."""
    rows.validate(full=True)  # Reading alone lets through text that is not UTF-8.
    for field in GRAPH_COLUMNS:
        if field.name not in rows.column_names:
            raise InputError(f"A reference table needs the column {field.name!r}.")
        if rows[field.name].null_count:
            raise InputError(f"The column {field.name!r} has empty cells.")
    known = {field.name: field.type for field in (*GRAPH_COLUMNS, *NAME_COLUMNS, *RUN_COLUMNS)}
    for index, name in enumerate(rows.column_names):
        wanted = pa.list_(pa.float64()) if name.startswith(SUMMARIES_PREFIX) else known.get(name)
        if wanted == pa.list_(pa.float64()) and name != "weight" and rows[name].type in _NARROW:
            continue
        if wanted is not None:
            rows = rows.set_column(index, name, rows[name].cast(wanted))
    unnamed_index = [name for name in rows.column_names if name.startswith("__index_level_")]
    return rows.drop_columns(unnamed_index).replace_schema_metadata(None)


def _check_graphs(rows: pa.Table, start: int) -> None:
    def refuse(bad_rows: Any, cause: str) -> None:
        if len(bad_rows):
            raise InputError(f"Row {start + int(bad_rows[0])} (counting from 0) {cause}.")

    nodes = np.asarray(rows["nodes"])
    refuse(np.flatnonzero(numbers(rows, "run_round") < 0), "has a negative round")
    refuse(np.flatnonzero(~np.isfinite(numbers(rows, "run_log_weight"))), "has no finite weight")
    refuse(np.flatnonzero(nodes < 0), "has a negative number of nodes")
    lengths = np.array(
        [pc.list_value_length(rows[name]) for name in ("source", "target", "weight")]
    )
    refuse(
        np.flatnonzero(np.ptp(lengths, axis=0)), "has source, target and weight of unequal length"
    )
    edges = flat_edges(rows)
    low, high = np.minimum(edges.source, edges.target), np.maximum(edges.source, edges.target)
    inside = (low >= 0) & (high < nodes[edges.row])
    refuse(edges.row[~inside], "has a node index outside 0 to nodes - 1")
    refuse(edges.row[low == high], "has a self-loop")
    # Numbering the nodes of all rows in one sequence gives each possible edge its own key.
    first = (np.cumsum(nodes, dtype=np.int64) - nodes)[edges.row]
    total = int(nodes.sum(dtype=np.int64))
    limits.require_at_most(total, limits.TABLE_EDGES, "nodes")
    keys = np.sort((first + low) * total + first + high)
    repeated = keys[1:][keys[1:] == keys[:-1]] // max(total, 1)
    refuse(np.searchsorted(np.cumsum(nodes), repeated, side="right"), "has a repeated edge")
