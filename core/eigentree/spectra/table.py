"""The spectra of a whole reference table, and one graph's loss to all of them."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from eigentree import limits
from eigentree.aliases import Floats, Ints
from eigentree.compiler import compiled
from eigentree.progress import Progress, silent
from eigentree.reference.rows import flat_edges
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.spectra.loss import from_smallest, highest_tie, share_to_reach, trimmed_count
from eigentree.spectra.settings import Loss, Spectrum
from eigentree.spectra.spectrum import HEAT_TIMES, WeightError, stacked_spectra, usable_weights

_CELLS_AT_ONCE = 2_000_000
"""Matrix entries per batch, which bounds both the memory and the wait for a cancel."""

_CACHED_BYTES = 200_000_000
"""Past this, a table remembers only one kind of spectrum."""


@dataclass(frozen=True, eq=False)
class TableSpectra:
    """Spectra end to end, so that one big graph does not pad all the others."""

    values: Floats
    starts: Ints
    totals: Floats

    def __getitem__(self, row: int) -> Floats:
        return self.values[self.starts[row] : self.starts[row + 1]]

    def losses(self, spectrum: Floats, loss: Loss, rows: Ints | None = None) -> Floats:
        """The loss from `spectrum` to all rows, or to `rows`. A failed run's is infinite."""
        pick = slice(None) if rows is None else rows
        return _losses(
            spectrum,
            trimmed_count(spectrum, loss),
            self.values,
            self.starts[:-1][pick],
            self.starts[1:][pick],
            self.totals[pick],
            share_to_reach(loss),
            from_smallest(loss),
            float(highest_tie(0, spectrum)),
        )

    def padded(self, rows: Ints, width: int, *, smallest_first: bool = False) -> Floats:
        """The first `width` values of each of `rows`, filled up with zeros."""
        rank = np.arange(width)
        starts, stops = self.starts[rows, None], self.starts[rows + 1, None]
        index = stops - 1 - rank if smallest_first else starts + rank
        return np.where(rank < stops - starts, self.values.take(index, mode="clip"), 0)


@compiled
def _losses(
    spectrum: Floats,
    count: int,
    values: Floats,
    starts: Ints,
    stops: Ints,
    totals: Floats,
    share: float,
    smallest: bool,
    zero: float,
) -> Floats:
    losses = np.empty(len(starts))
    for row in range(len(starts)):
        other = values[starts[row] : stops[row]]
        needed = share * totals[row] if totals[row] > 0 else np.inf
        reached = total = 0.0
        for rank in range(min(count, len(other))):
            if smallest:
                total += (spectrum[-1 - rank] - other[-1 - rank]) ** 2
            else:
                total += (spectrum[rank] - other[rank]) ** 2
            reached += abs(other[rank])
            if reached >= needed:
                break
        losses[row] = np.inf if len(other) == 0 else total if total > zero else 0.0
    return losses


_cache: WeakKeyDictionary[ReferenceTable, dict[tuple[Spectrum, bool], TableSpectra]]
_cache = WeakKeyDictionary()


def table_spectra(
    table: ReferenceTable, loss: Loss, progress: Progress = silent, *, evict: bool = True
) -> TableSpectra:
    """The spectra that `loss` compares. Without `evict`, they are kept only if there is room."""
    key = (loss.spectrum, loss.weighted)
    spectra = _cache.get(table, {}).get(key) or _compute(table, loss, progress)
    # Replaced rather than changed, because other threads read it.
    kept = {**_cache.get(table, {}), key: spectra}
    if sum(one.values.nbytes for one in kept.values()) <= _CACHED_BYTES:
        _cache[table] = kept
    elif evict:
        _cache[table] = {key: spectra}
    return spectra


def _compute(table: ReferenceTable, loss: Loss, progress: Progress) -> TableSpectra:
    nodes = table.nodes.astype(np.int64)
    largest = f"nodes for a spectrum in model {table.model(int(nodes.argmax()))!r}"
    limits.require_at_most(int(nodes.max()), limits.SPECTRUM_NODES, largest)
    lengths = np.where(nodes > 0, len(HEAT_TIMES), 0) if loss.spectrum == "heat" else nodes
    limits.require_at_most(int(lengths.sum()), limits.TABLE_EDGES * 2, "values in the spectra")
    starts = np.concatenate([[0], lengths.cumsum()])
    values, totals = np.empty(starts[-1]), np.zeros(len(table))
    batch = np.cumsum(nodes**2) // _CELLS_AT_ONCE
    for rows in np.split(np.arange(len(table)), np.flatnonzero(np.diff(batch)) + 1):
        progress(int(rows[0]), len(table))
        edges = flat_edges(rows_of(table).slice(rows[0], len(rows)))
        weights = edges.weight if loss.weighted else np.ones(len(edges.row))
        if (bad := np.flatnonzero(~usable_weights(weights))).size:
            row = int(rows[edges.row[bad[0]]])
            graph, model = table.graph(row), table.model(row)
            ends = list(graph)[edges.source[bad[0]]], list(graph)[edges.target[bad[0]]]
            raise WeightError(f"{graph.name} (model {model!r})", ends, weights[bad[0]])
        for size in np.setdiff1d(nodes[rows], [0]):
            alike = nodes[rows] == size
            own = alike[edges.row]
            adjacency = np.zeros((alike.sum(), size, size))
            place = (alike.cumsum() - 1)[edges.row[own]]
            adjacency[place, edges.source[own], edges.target[own]] = weights[own]
            spectra = stacked_spectra(adjacency + adjacency.mT, loss.spectrum)
            values[starts[rows[alike], None] + np.arange(spectra.shape[1])] = spectra
            totals[rows[alike]] = np.abs(spectra).sum(axis=1)
    return TableSpectra(values, starts, totals)
