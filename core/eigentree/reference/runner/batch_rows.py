"""A worker's runs as rows of a table."""

import numpy as np
import pyarrow as pa

from eigentree.reference.rows import RUN_COLUMNS, flat_rows, list_column
from eigentree.reference.runner.batch import Columns, simulate_batch
from eigentree.reference.runner.protocol import Runnable
from eigentree.reference.stored_summaries import column_name


def as_rows(made: Columns) -> pa.Table:
    others = dict(made.others)
    rows = flat_rows(pa.array(others.pop("model")), made.nodes, made.edges, made.parameters)
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    for name, cells in others.items():
        if not pa.types.is_list(kind := RUN_COLUMNS.field(name).type):
            columns[name] = pa.array(cells, kind)
            continue
        values = np.concatenate([[], *(cell for cell in cells if cell is not None)], axis=None)
        if name == "run_counts" and ((values < 2**15) & (values % 1 == 0)).all():
            values = values.astype(np.int16)
        lengths = [0 if cell is None else cell.size for cell in cells]
        columns[name] = list_column(np.array(lengths), values)
    for name, (held, lines) in made.summaries.items():
        widths = np.bincount(held, minlength=len(rows)) * lines.shape[1]
        columns[column_name(name)] = list_column(widths, lines.ravel())
    return pa.table(columns)


def simulate_rows(plan: Runnable, start: int, stop: int) -> pa.Table:
    """The rows from `start` up to `stop`, made in this thread."""
    batch = simulate_batch(plan, start, stop)
    if batch.failure:
        raise batch.failure
    return as_rows(batch.made)
