"""Joining to a table the runs of a round, whose parameters were not drawn from the prior."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from eigentree.reference.faults import unusable_note
from eigentree.reference.parquet import SavedRows, write_table
from eigentree.reference.rows import joined, replaced
from eigentree.reference.runner.carrying_on import checksum
from eigentree.reference.runner.filling import explain_failure
from eigentree.reference.runner.journal import Journal
from eigentree.reference.runner.protocol import Runnable, SimulationError
from eigentree.reference.runner.workers import Workers, stretches
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress
from eigentree.support.types import Floats


def add_round(
    table: ReferenceTable,
    plan: Runnable,
    log_weights: Floats,
    record: Mapping[str, Any],
    *,
    pool: Workers,
    path: Path | None,
    progress: Progress,
) -> ReferenceTable:
    """`table` with the plan's runs, under `record["round"]`. `path` must be locked."""
    arrived: list[pa.Table] = []
    journal, failure = None, None
    if path:
        _require_saved(table, path)
        journal = Journal(path.with_name(f"{path.name}.round.partial"), plan)
        # Half a round of another proposal belongs to a question that was given up.
        journal.files = [e for e in journal.files if plan.metadata.items() <= e[1].metadata.items()]
    try:
        if journal:
            journal.record(stretches(plan, journal.missing(), pool, progress))
        else:
            for _, rows in stretches(plan, [range(plan.total)], pool, progress):
                arrived.append(rows)
    except SimulationError as error:
        failure = error
    if arrived := [*journal.rows()] if journal else arrived:
        new = joined(arrived).combine_chunks()
        new = replaced(new, "run_round", np.full(len(new), record["round"], np.int32))
        new = replaced(new, "run_log_weight", log_weights[: len(new)])
        libraries = new["run_libraries"].unique().to_pylist()
        noted = {**record, "runs": len(new), "libraries": libraries}
        about = {**table.metadata, "rounds": [*table.metadata.get("rounds", []), noted]}
        before, table = table, ReferenceTable(joined([rows_of(table), new]), about, table.made_by)
        if path and journal:
            _require_saved(before, path)
            write_table(table, path)
            journal.clear()
        if note := unusable_note(ReferenceTable(new)):
            warn(note)
    if failure:
        explain_failure(failure, table, path if arrived else None)
        raise failure
    return table


def _require_saved(table: ReferenceTable, path: Path) -> None:
    if path.exists() and checksum(SavedRows(path), ()) != checksum([rows_of(table)], ()):
        raise InputError(
            f"{path}: holds other runs than the table that is refined, and they would be lost. "
            "Refine the whole table as that file holds it, or choose another output."
        )
