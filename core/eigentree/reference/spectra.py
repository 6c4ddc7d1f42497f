"""The spectra of a whole reference table."""

import numpy as np

from eigentree.reference.rows import flat_edges, require_measurable
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.summaries.matrices import CELLS_AT_ONCE, Stack, portions
from eigentree.summaries.packed import PackedSpectra
from eigentree.summaries.settings import Loss, kind_of
from eigentree.summaries.spectrum import check_weights
from eigentree.support.progress import Progress, silent
from eigentree.support.threads import in_threads
from eigentree.support.types import Graph

_CELLS_IN_ALL_THREADS = 25_000_000
"""This bounds the memory, however many cores there are."""


def table_spectra(table: ReferenceTable, loss: Loss, progress: Progress = silent) -> PackedSpectra:
    """Those that `loss` compares."""
    require_measurable(rows_of(table))
    nodes = table.nodes.astype(np.int64)
    kind = kind_of(loss)
    packed = PackedSpectra(np.where(nodes > 0, kind.length or nodes, 0))

    def fill(portion: slice) -> None:
        rows = np.arange(portion.start, portion.stop)
        edges = flat_edges(rows_of(table)[portion])
        if loss.weighted:
            check_weights(edges, loss, lambda row: _with_model(table, portion.start + row))
        else:
            edges = edges._replace(weight=np.ones(len(edges.row)))
        for size in np.setdiff1d(nodes[rows], [0]):
            alike = nodes[rows] == size
            packed.fill(rows[alike], kind.compute(Stack.among(edges, alike, size)))

    threads = max(_CELLS_IN_ALL_THREADS // max(int(nodes.max()) ** 2, CELLS_AT_ONCE), 1)
    for _ in in_threads(fill, portions(nodes), progress, threads):
        pass
    return packed


def _with_model(table: ReferenceTable, row: int) -> Graph:
    graph = table.graph(row)
    graph.name += f" (model {table.model(row)!r})"
    return graph
