"""Reasons to doubt a model choice that can be read off the reference table."""

import numpy as np

from eigentree.choice.data import Data, graph_of, require_table
from eigentree.choice.learning.features import observed_groups
from eigentree.models import mismatches, nuisance_warnings
from eigentree.models.records import records_of, seriation_in
from eigentree.reference import missing_summaries_note, summary_groups
from eigentree.reference.by_model import by_model
from eigentree.reference.table import ReferenceTable, size_range
from eigentree.summaries.settings import Loss, kind_of
from eigentree.support.errors import InputError

_INPUTS = {"counts": "the counts", "map": "the coordinates"}


def table_warnings(table: ReferenceTable, loss: Loss, data: Data | None = None) -> list[str]:
    """All that must stand beside an answer from `table`, about `data` if it is given."""
    return [
        *observation_warnings(table, loss, data),
        *_model_warnings(table),
        *nuisance_warnings(table),
    ]


def observation_warnings(table: ReferenceTable, loss: Loss, data: Data | None) -> list[str]:
    """How the observation differs from what the runs were made for, and what either lacks."""
    found = []
    if data is not None:
        graph, sizes = graph_of(data), by_model(table).all_sizes
        if (sizes != len(graph)).any():
            spectral = not (loss.learned or loss.function)
            found.append(
                f"The observed graph and the simulations differ in size: {len(graph)} nodes "
                f"against {size_range(sizes)}. "
                + (kind_of(loss).size_note if spectral else "That alone may sway the result.")
            )
        found += mismatches(table, graph, data.counts, data.coordinates, data.dates, data.one_site)
    if loss.learned:
        found += _group_notes(table, data)
    return found


def _group_notes(table: ReferenceTable, data: Data | None) -> list[str]:
    has = ("graph",) if data is None else observed_groups(data)
    # Runs have counts behind them unless all are known to come from models of graphs alone.
    records = records_of(table)
    seriated = not records or any(seriation_in(record.keys) for record in records)
    notes = [missing_summaries_note(table, (*has, "counts") if seriated else has)]
    unused = [_INPUTS[group] for group in summary_groups(table) if group not in has]
    if data is not None and unused:
        notes.append(
            f"The table has summaries of {' and '.join(unused)} too. Give {' and '.join(unused)} "
            "to use them."
        )
    return [note for note in notes if note]


def _model_warnings(table: ReferenceTable) -> list[str]:
    counted = by_model(table)
    sizes = {name: s for name, s in zip(table.models, counted.sizes, strict=True) if s.size}
    found = []
    if len({tuple(own) for own in sizes.values()}) > 1:
        listed = ", ".join(f"{name} {size_range(own)}" for name, own in sizes.items())
        found.append(
            f"The models differ in size (nodes: {listed}), which alone may tell them apart."
        )
    failed = zip(table.models, (counted.simulated - counted.usable).tolist(), strict=True)
    if listed := ", ".join(f"{name} {count:,}" for name, count in failed if count):
        found.append(
            f"Some runs were too poor to seriate ({listed}). "
            "They count as simulated and are never accepted."
        )
    return found


def require_graphs(table: ReferenceTable) -> None:
    if not by_model(table).usable.any():
        raise InputError("Every run in the reference table was too poor to seriate.")


def has_rivals(table: ReferenceTable) -> bool:
    return bool(np.count_nonzero(by_model(table).usable > 1) >= 2)


def require_rivals(table: ReferenceTable) -> None:
    require_table(table)
    if not has_rivals(table):
        raise InputError("This needs at least two models, each with two or more graphs.")
