"""Simulating a plan into a reference table in memory: all at once, or bit by bit."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from eigentree.reference.faults import unusable_note
from eigentree.reference.rows import joined, split_rounds
from eigentree.reference.runner.carrying_on import checksum, why_not_carry_on
from eigentree.reference.runner.cluster import dask_workers
from eigentree.reference.runner.local import local_workers
from eigentree.reference.runner.protocol import Runnable, SimulationError
from eigentree.reference.runner.workers import Workers, stretches
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent


def fill_table(
    plan: Runnable,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> ReferenceTable:
    """The plan's whole table, in memory."""
    arrived: list[pa.Table] = []
    try:
        with workers_for(plan, workers, scheduler) as pool:
            for _, rows in stretches(plan, [range(plan.total)], pool, progress):
                arrived.append(rows)
    except SimulationError as error:
        explain_failure(error, _table(plan, joined(arrived)) if arrived else None)
        raise
    table = _table(plan, joined(arrived).combine_chunks())
    report_doubts(table)
    return table


def growing_tables(
    plan: Runnable, *, every: float, progress: Progress, start: ReferenceTable | None = None
) -> Iterator[ReferenceTable]:
    """The table so far, at most once in `every` seconds, and last of all the whole of it.

    Each is a twentieth longer than the last at least, so that using them all takes linear time.
    An early one without a usable run is held back.

    The runs of `start` are kept. If the work is cancelled or fails, the table so far is given
    before the exception, so that a later call can start from it.
    """
    if start is not None and (reason := why_not_carry_on(start, plan)):
        raise InputError(f"The table {reason}.")
    arrived = [split_rounds(rows_of(start))[0]] if start else []
    done = shown = sum(map(len, arrived))
    if start and done >= plan.total:
        yield start
        return
    due, models = 0.0, len(plan.models)

    def so_far() -> ReferenceTable:
        arrived[:] = [joined(arrived).combine_chunks()]
        return _table(plan, arrived[0].slice(0, done - done % models), start)

    try:
        with local_workers(plan, None) as pool:
            for _, rows in stretches(plan, [range(done, plan.total)], pool, progress):
                arrived.append(rows)
                done += rows.num_rows
                if time.monotonic() >= due and 1.05 * shown < done - done % models < plan.total:
                    if (table := so_far()).nodes.any():
                        yield table
                    shown, due = done - done % models, time.monotonic() + every
    except GeneratorExit:
        raise
    except BaseException:
        if done - done % models > shown and (table := so_far()).nodes.any():
            yield table
        raise
    yield (table := so_far())
    report_doubts(table)


def workers_for(
    plan: Runnable, workers: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    """They serve this plan, and any other of the same models."""
    if scheduler is None:
        return local_workers(plan, workers)
    if workers is not None:
        raise InputError("Give either a number of workers or a scheduler, not both.")
    require_type(scheduler, str, "The scheduler's address")
    return dask_workers(scheduler)


def recorded(
    plan: Runnable, rows: Callable[[], Iterable[pa.Table]], earlier: Mapping[str, Any]
) -> dict[str, Any]:
    """The metadata of a table of these `rows` of the plan, and any rounds of an `earlier` one."""
    columns = (some["run_libraries"] for some in rows() if "run_libraries" in some.column_names)
    libraries = (one for column in columns for one in column.unique().drop_null().to_pylist())
    return {
        **plan.metadata,
        "libraries": list(dict.fromkeys(libraries)),
        "checksum": checksum(rows(), plan.parameters),
        **({"rounds": earlier["rounds"]} if "rounds" in earlier else {}),
    }


def report_doubts(table: ReferenceTable) -> None:
    if note := unusable_note(table):
        warn(note)
    if len(libraries := table.metadata.get("libraries", [])) > 1:
        warn(
            f"The runs were made with different libraries ({'; then '.join(libraries)}). All are "
            "valid, and each records its own, but the seed alone will not give this table again."
        )


def explain_failure(
    error: SimulationError, finished: ReferenceTable | None, path: Path | None = None
) -> None:
    """Hand the `finished` runs to the error, and let it say how the failed one differs."""
    if finished is None:
        return
    error.table, words = finished, [str(error)]
    if error.model in finished.models:
        own = finished.model_index == finished.models.index(error.model)
        for name, value in (error.parameters or {}).items():
            fine = finished.parameters.get(name, np.full(len(own), np.nan))[own]
            if len(fine) > 1 and (value < fine.min() or value > fine.max()):
                words.append(
                    f"No run failed with {name} from {fine.min():.3g} to {fine.max():.3g}."
                )
    where = f"in {path}, and as" if path else "as"
    words.append(f"The {len(finished):,} runs before it are kept {where} this error's `table`.")
    if error.model:
        words.append(
            "If the model cannot run in a part of its prior, narrow the prior, or let a function "
            "return an empty graph there, which counts as a run that is never accepted."
        )
    error.args = (" ".join(words),)


def _table(plan: Runnable, rows: pa.Table, start: ReferenceTable | None = None) -> ReferenceTable:
    about = recorded(plan, lambda: [rows], start.metadata if start else {})
    refined = [split_rounds(rows_of(start))[1]] if start and start.rounds.any() else []
    return ReferenceTable(joined([rows, *refined]), about, made_by=plan)
