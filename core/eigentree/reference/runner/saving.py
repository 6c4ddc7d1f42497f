"""Simulating a plan into a file, without ever holding the table in memory."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import pyarrow as pa

from eigentree.reference.metadata import shareable
from eigentree.reference.parquet import TABLE_ENDINGS, SavedRows, read_table, write_rows
from eigentree.reference.rows import joined, split_rounds
from eigentree.reference.runner.carrying_on import edits, other_origin
from eigentree.reference.runner.filling import explain_failure, recorded, report_doubts, workers_for
from eigentree.reference.runner.journal import Journal, locked
from eigentree.reference.runner.protocol import Runnable, SimulationError
from eigentree.reference.runner.workers import stretches
from eigentree.reference.table import ReferenceTable
from eigentree.support.atomic import replacing, require_writable
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import PathLike

_GROUP_ROWS = 2_000


def save_table(
    plan: Runnable,
    path: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """Make the table at `path`, or carry on with it. If a run fails, it holds those before."""
    with locked(file := Path(path)):
        journal, earlier = _opened(plan, file)
        try:
            with workers_for(plan, workers, scheduler) as pool:
                journal.record(stretches(plan, journal.missing(), pool, progress))
        except SimulationError as error:
            _finish(plan, file, journal, earlier)
            explain_failure(error, read_table(file) if file.exists() else None, file)
            raise
        _finish(plan, file, journal, earlier)
        saved = SavedRows(file, ["model", "nodes", "run_fault", "run_round", *plan.parameters])
        report_doubts(ReferenceTable(joined(saved), saved.metadata))


def saved_runs(plan: Runnable, path: PathLike) -> int:
    """How many runs of each model `save_table` would start from. It raises what that would.

    Nothing is written.
    """
    require_writable(path, TABLE_ENDINGS)
    return _opened(plan, Path(path))[0].length // len(plan.models)


def _opened(plan: Runnable, path: Path) -> tuple[Journal, SavedRows | None]:
    """Refuse to touch anything that another study, seed, release or program wrote."""

    def refuse(where: Path, reason: str | None) -> None:
        if reason:
            raise InputError(f"{where}: {reason}. It is left as it is. Choose another output.")

    journal, earlier = Journal(path.with_name(f"{path.name}.partial"), plan), None
    if path.exists():
        try:
            earlier = SavedRows(path)
        except InputError as error:
            cause = str(error).removeprefix(f"{path}: ").rstrip(".")
            refuse(path, f"exists, and is no reference table to carry on ({cause})")
    if earlier and not _finished_by_another_release(earlier, plan):
        refuse(path, other_origin(earlier.metadata, plan) or edits(earlier, earlier.metadata, plan))
        if earlier.count > plan.total:
            held = -(-earlier.count // len(plan.models))
            raise InputError(
                f"{path}: already holds {held:,} runs of each model. Ask for no fewer."
            )
    for _, stretch in journal.files:
        refuse(journal.folder, other_origin(stretch.metadata, plan))
    journal.files += [(0, earlier)] if earlier else []
    return journal, earlier


def _finished_by_another_release(table: SavedRows, plan: Runnable) -> bool:
    """Such a table is what was asked for, and nothing would be mixed into it."""
    ours = {"version": plan.metadata["version"]}
    if table.count != plan.total or ours.items() <= table.metadata.items():
        return False
    return not other_origin(shareable(table.metadata) | ours, plan)


def _finish(plan: Runnable, path: Path, journal: Journal, earlier: SavedRows | None) -> None:
    """Put the longer table in place in one step. Runs of rounds stay, after the prior's."""
    if journal.length > (earlier.count if earlier else 0):
        # Hours may have passed, and something else may have been saved there since.
        if path.exists() and not (earlier and earlier.unchanged()):
            raise InputError(f"{path}: was replaced meanwhile. The runs are in {journal.folder}.")
        about = recorded(plan, journal.rows, earlier.metadata if earlier else {})
        refined = (split_rounds(rows)[1] for rows in earlier or ())
        columns = joined(file.schema.empty_table() for _, file in journal.files)
        whole = journal.folder / ".whole.tmp"
        write_rows(_regrouped(chain(journal.rows(), refined), columns), whole, about)
        with replacing(path) as scratch:
            shutil.move(whole, scratch)
    if journal.clear():
        warn(f"{journal.folder}: holds further runs, which a larger number of runs will use.")


def _regrouped(batches: Iterable[pa.Table], held: pa.Table) -> Iterator[pa.Table]:
    """Groups of one size, so that the file's bytes do not depend on how the rows arrived."""
    for rows in batches:
        held = joined([held, rows])
        while held.num_rows >= _GROUP_ROWS:
            yield held.slice(0, _GROUP_ROWS).combine_chunks()
            held = held.slice(_GROUP_ROWS)
    if held.num_rows:
        yield held.combine_chunks()
