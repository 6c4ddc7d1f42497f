"""Sharing the rows of a table among workers, and collecting them in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pyarrow as pa

from eigentree.reference.runner.batch import Batch
from eigentree.reference.runner.batch_rows import as_rows
from eigentree.reference.runner.protocol import Runnable, SimulationError, total_rows
from eigentree.support import limits
from eigentree.support.errors import warn
from eigentree.support.progress import Progress

_BATCHES_PER_WORKER = 2
"""Unfinished at any one time. No more than this fit into the queue of a pool of processes."""
_MOST_ROWS_AT_ONCE = 500
_ROUNDS_TO_JUDGE = 20
"""Runs of each model, after which a table too large to be opened again is refused."""
_PATIENCE = 0.2
"""Seconds between calls to `progress` while nothing arrives, so that it can always cancel."""


@dataclass(frozen=True)
class Workers:
    """Local threads, local processes or a Dask cluster, whose futures behave alike."""

    submit: Callable[[int, int], Any]
    """From a start and a stop, to the future of that `Batch` of the plan."""
    count: Callable[[], int]
    batch_seconds: float
    """How long a batch should take: enough to repay the cost of handing it out."""
    lost: tuple[type[Exception], ...] = ()
    """How a future says that its worker died."""
    retries: int = 0
    """How often a lost batch is handed out again, before it gets the blame."""


class Stretch(NamedTuple):
    """Consecutive rows of a table, and the number of the first."""

    start: int
    rows: pa.Table


def stretches(
    plan: Runnable, wanted: Sequence[range], workers: Workers, progress: Progress
) -> Iterator[Stretch]:
    """The `wanted` rows. Only a few batches are under way, so memory stays flat."""
    waiting = deque(rows for rows in wanted if rows)
    pending: deque[tuple[range, Any]] = deque()
    total, unassigned = total_rows(plan), sum(map(len, wanted))
    before, made, seconds, losses = total - unassigned, 0, 0.0, 0
    edges = 0
    warned: set[str] = set()
    while waiting or pending:
        progress(before + made, total)
        count = max(workers.count(), 1)
        # Finished batches may pile up behind a slow one, so that the other workers stay busy.
        free = _BATCHES_PER_WORKER * count - sum(not future.done() for _, future in pending)
        for _ in range(min(free, 4 * _BATCHES_PER_WORKER * count - len(pending))):
            if not waiting:
                break
            timely = int(workers.batch_seconds * made / seconds) if seconds else 1
            # Smaller batches towards the end let all workers finish together.
            size = max(1, min(timely, unassigned // (2 * count), _MOST_ROWS_AT_ONCE))
            whole = waiting.popleft()
            rows = whole[:size]
            if whole[size:]:
                waiting.appendleft(whole[size:])
            unassigned -= len(rows)
            pending.append((rows, workers.submit(rows.start, rows.stop)))
        rows, future = pending[0]
        try:
            batch: Batch = future.result(timeout=_PATIENCE)
        except TimeoutError:
            continue
        except workers.lost as error:
            if (losses := losses + 1) > workers.retries:
                raise _deadly(plan, rows) from error
            pending[0] = rows, workers.submit(rows.start, rows.stop)
            continue
        pending.popleft()
        made, seconds, losses = made + len(batch.made.nodes), seconds + batch.seconds, 0
        edges += len(batch.made.edges.row)
        if made >= _ROUNDS_TO_JUDGE * len(plan.models):
            expected = "edges in all runs, judging by the first"
            limits.require_at_most(edges * total // made, limits.TABLE_EDGES, expected)
        for message in batch.warnings:
            if message not in warned:
                warned.add(message)
                warn(message)
        if len(batch.made.nodes):
            yield Stretch(rows.start, as_rows(batch.made))
        if batch.failure:
            if batch.failure.__cause__ is None:
                batch.failure.add_note(f"In the worker:\n{batch.trace}")
            raise batch.failure
    progress(total, total)


def _deadly(plan: Runnable, rows: range) -> SimulationError:
    return SimulationError(
        f"A worker died while making run {rows.start // len(plan.models)} or a later one. "
        "It may have run out of memory, or the simulator may have crashed it."
    )
