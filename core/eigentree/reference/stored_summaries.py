"""The summaries of a whole reference table: those that it stores, and those that its graphs give.

A column's name carries the version of the summaries' definition. So two definitions are never
mixed, even in a table that was joined, or rewritten without its metadata.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from weakref import WeakKeyDictionary

import numpy as np
import pyarrow as pa

from eigentree.reference.rows import SUMMARIES_PREFIX, SUMMARIES_TYPE, flat_edges
from eigentree.reference.spectra import known_spectra, require_measurable
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.summaries import GROUPS, SUMMARIES_VERSION, summary_names
from eigentree.summaries.groups import summarise_graphs
from eigentree.summaries.matrices import portions
from eigentree.summaries.packed import PackedSpectra
from eigentree.support.errors import InputError, listed
from eigentree.support.progress import Progress, silent
from eigentree.support.types import Bools, Floats, Ints

_cache: WeakKeyDictionary[ReferenceTable, Mapping[str, Floats]] = WeakKeyDictionary()


def column_name(group: str) -> str:
    return f"{SUMMARIES_PREFIX}{SUMMARIES_VERSION}_{group}"


def with_summaries(rows: pa.Table, summaries: Sequence[Mapping[str, Floats]]) -> pa.Table:
    """`rows` with a column for every group, which is empty for a run that lacks the group."""
    for group in GROUPS:
        column = pa.array([run.get(group) for run in summaries], SUMMARIES_TYPE, from_pandas=True)
        rows = rows.append_column(column_name(group), column)
    return rows


def table_summaries(table: ReferenceTable, progress: Progress = silent) -> Mapping[str, Floats]:
    """For each of `summary_groups`, a read-only matrix with a row per run. A poor run's is NaN."""
    if (known := _cache.get(table)) is not None:
        return known
    matrices = {group: _stored(table, group) for group in summary_groups(table)}
    if (missing := np.flatnonzero(_lacking(table, "graph"))).size:
        require_measurable(table)
    for portion in portions(table.nodes[missing]):
        progress(portion.start, len(missing))
        matrices["graph"][missing[portion]] = _afresh(table, missing[portion])
    for matrix in matrices.values():
        matrix.flags.writeable = False
    return _cache.setdefault(table, MappingProxyType(matrices))


def summary_groups(table: ReferenceTable) -> tuple[str, ...]:
    """The groups that every usable run has. A graph can always be summarised afresh."""
    return tuple(
        group
        for group in GROUPS
        if group == "graph" or (table.nodes.any() and not _lacking(table, group).any())
    )


def missing_summaries_note(table: ReferenceTable, wanted: Iterable[str] = GROUPS) -> str | None:
    """Which of the `wanted` groups the table cannot give, and what would add them."""
    have, asked = summary_groups(table), set(wanted)
    absent = [group for group in GROUPS if group in asked and group not in have]
    lacking = np.zeros(len(table), bool)
    for group in absent:
        lacking |= _lacking(table, group)
    if not lacking.any():
        return None
    models = [table.models[index] for index in np.unique(table.model_index[lacking])]
    some = len(models) < len(table.models)
    who = f"The runs of {listed(models)} hold" if some else "The table holds"
    how = " with the sites' coordinates" if "map" in absent else ""
    return (
        f"{who} no summaries of the {' or the '.join(absent)}, so only those of the "
        f"{' and the '.join(have)} are used. Simulating models of counts again{how}, into a new "
        "table, would add them, and they often tell models apart better."
        + (" So would leaving out the models that lack them." if some else "")
    )


def _afresh(table: ReferenceTable, rows: Ints) -> Floats:
    """The summaries of some graphs, from any spectra that the table has kept."""

    def looked_up(spectra: PackedSpectra, some: Ints, nodes: int) -> Floats:
        return spectra.padded(rows[some], nodes)

    kept = {weighted: known_spectra(table, "laplacian", weighted) for weighted in (False, True)}
    known = {key: partial(looked_up, spectra) for key, spectra in kept.items() if spectra}
    stretch = rows_of(table)[rows[0] : rows[-1] + 1]
    return summarise_graphs(table.nodes[rows], flat_edges(stretch.take(rows - rows[0])), known)


def _lacking(table: ReferenceTable, group: str) -> Bools:
    rows, name = rows_of(table), column_name(group)
    empty = np.asarray(rows[name].is_null()) if name in rows.column_names else True
    return (table.nodes > 0) & empty


def _stored(table: ReferenceTable, group: str) -> Floats:
    rows, name, width = rows_of(table), column_name(group), len(summary_names(group))
    matrix = np.full((len(table), width), np.nan)
    if name in rows.column_names:
        filled = rows[name].drop_null().combine_chunks()
        if (np.asarray(filled.value_lengths()) != width).any():
            raise InputError(f"The table's column {name!r} needs {width} numbers in each row.")
        values = filled.flatten().to_numpy(zero_copy_only=False)
        matrix[np.asarray(rows[name].is_valid())] = values.reshape(-1, width)
    return matrix
