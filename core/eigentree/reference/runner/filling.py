"""Simulating a plan into a reference table: in memory, into a file, or bit by bit."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from eigentree.reference.rows import joined
from eigentree.reference.runner.carrying_on import is_summarised, recorded, why_not_carry_on
from eigentree.reference.runner.cluster import dask_workers
from eigentree.reference.runner.journal import Journal
from eigentree.reference.runner.local import local_workers
from eigentree.reference.runner.lock import locked
from eigentree.reference.runner.protocol import Runnable, SimulationError, total_rows
from eigentree.reference.runner.workers import Workers, stretches
from eigentree.reference.table import ReferenceTable, rows_of
from eigentree.support.arguments import require_type
from eigentree.support.errors import InputError, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.types import PathLike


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
        with _workers(plan, workers, scheduler) as pool:
            for _, rows in stretches(plan, [range(total_rows(plan))], pool, progress):
                arrived.append(rows)
    except SimulationError as error:
        _hand_over(error, plan, arrived)
        raise
    _report_poor_runs(arrived)
    return _table(plan, joined(arrived).combine_chunks())


def save_table(
    plan: Runnable,
    path: PathLike,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> None:
    """Make the table at `path`, or carry on with it, without ever holding it in memory."""
    with locked(Path(path)):
        with _workers(plan, workers, scheduler) as pool:
            journal = Journal(Path(path), plan)
            try:
                journal.record(stretches(plan, journal.missing(), pool, progress))
            except SimulationError as error:
                _hand_over(error, plan, list(journal.rows()))
                raise
        _report_poor_runs(journal.rows())
        journal.finish()


def growing_tables(
    plan: Runnable, *, every: float, progress: Progress, start: ReferenceTable | None = None
) -> Iterator[ReferenceTable]:
    """The table so far, at most once in `every` seconds, and last of all the whole of it.

    Each is a twentieth longer than the last at least, so that using them all takes linear time.
    An early one with nothing but runs too poor to seriate is of no use, and is held back.

    The runs of `start` are kept. If the work is cancelled or fails, the table so far is given
    before the exception, so that a later call can start from it.
    """
    arrived: list[pa.Table] = []
    total, shown, due = total_rows(plan), 0, 0.0
    if start is not None:
        if reason := why_not_carry_on(start, plan):
            raise InputError(f"The table {reason}.")
        if (shown := len(start)) >= total:
            yield start
            return
        if is_summarised(rows_of(start).column_names):
            arrived.append(rows_of(start))
    done = sum(map(len, arrived))

    def if_longer_than(length: float) -> Iterator[ReferenceTable]:
        nonlocal shown, due
        if (balanced := done - done % len(plan.models)) > length:
            arrived[:] = [joined(arrived).combine_chunks()]
            table = _table(plan, arrived[0].slice(0, balanced))
            if done == total or table.nodes.any():
                yield table
            shown, due = balanced, time.monotonic() + every

    try:
        with local_workers(plan, None) as pool:
            for _, rows in stretches(plan, [range(done, total)], pool, progress):
                arrived.append(rows)
                done += rows.num_rows
                if done == total or time.monotonic() >= due:
                    yield from if_longer_than(0 if done == total else 1.05 * shown)
    except GeneratorExit:
        raise
    except BaseException:
        yield from if_longer_than(shown)
        raise
    _report_poor_runs(arrived)


def _workers(
    plan: Runnable, workers: int | None, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return local_workers(plan, workers)
    if workers is not None:
        raise InputError("Give either a number of workers or a scheduler, not both.")
    require_type(scheduler, str, "The scheduler's address")
    return dask_workers(plan, scheduler)


def _table(plan: Runnable, rows: pa.Table) -> ReferenceTable:
    return ReferenceTable(rows, recorded(plan, [rows]))


def _hand_over(error: SimulationError, plan: Runnable, finished: list[pa.Table]) -> None:
    if count := sum(map(len, finished)):
        error.table = _table(plan, joined(finished))
        error.add_note(f"The {count:,} runs before it are kept, and are this error's `table`.")


def _report_poor_runs(table: Iterable[pa.Table]) -> None:
    poor: Counter[str] = Counter()
    for rows in table:
        poor.update(rows["model"].filter(pc.equal(rows["nodes"], 0)).to_pylist())
    if poor:
        warn(
            f"Some runs were too poor to seriate, with only one type or an empty assemblage "
            f"({', '.join(f'{model} {count:,}' for model, count in poor.items())}). "
            "They count as simulated, and are never accepted."
        )
