"""A worker's runs as rows of a table."""

import pyarrow as pa

from eigentree.reference.rows import flat_rows
from eigentree.reference.runner.batch import Columns, simulate_batch
from eigentree.reference.runner.protocol import Runnable
from eigentree.reference.stored_summaries import with_summaries


def as_rows(made: Columns) -> pa.Table:
    rows = flat_rows(pa.array(made.models, pa.string()), made.nodes, made.edges, made.parameters)
    of_graphs = (line for matrix in made.graph_summaries for line in matrix)
    runs = zip(made.nodes, of_graphs, made.count_summaries, strict=True)
    return with_summaries(rows, [{"graph": own, **rest} if n else {} for n, own, rest in runs])


def simulate_rows(plan: Runnable, start: int, stop: int) -> pa.Table:
    """The rows from `start` up to `stop`, made in this thread."""
    batch = simulate_batch(plan, start, stop)
    if batch.failure:
        raise batch.failure
    return as_rows(batch.made)
