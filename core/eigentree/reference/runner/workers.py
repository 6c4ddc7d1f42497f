"""Sharing the rows of a table among workers, and collecting them in order."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from eigentree.reference.rows import RUN_COLUMNS, flat_rows, list_column
from eigentree.reference.runner.batch import Batch
from eigentree.reference.runner.protocol import Runnable, SimulationError
from eigentree.reference.stored_summaries import column_name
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

Submit = Callable[[int, int], Any]
"""From a start and a stop, to the future of that `Batch`."""


@dataclass(frozen=True)
class Workers:
    """Local threads, local processes or a Dask cluster, whose futures behave alike."""

    take_up: Callable[[Runnable], Submit]
    count: Callable[[], int]
    batch_seconds: float = 0.1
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
    waiting, submit = deque(rows for rows in wanted if rows), workers.take_up(plan)
    pending: deque[tuple[range, Any]] = deque()
    unassigned = sum(map(len, wanted))
    before, made, seconds, losses, size = plan.total - unassigned, 0, 0.0, 0, np.zeros(2, int)
    warned: set[str] = set()
    while waiting or pending:
        progress(before + made, plan.total)
        count = max(workers.count(), 1)
        # Finished batches may pile up behind a slow one, so that the other workers stay busy.
        free = _BATCHES_PER_WORKER * count - sum(not future.done() for _, future in pending)
        for _ in range(min(free, 4 * _BATCHES_PER_WORKER * count - len(pending))):
            if not waiting:
                break
            timely = int(workers.batch_seconds * made / seconds) if seconds else 1
            # Smaller batches towards the end let all workers finish together.
            length = max(1, min(timely, unassigned // (2 * count), _MOST_ROWS_AT_ONCE))
            rows, rest = waiting[0][:length], waiting.popleft()[length:]
            waiting.extendleft([rest] if rest else [])
            unassigned -= len(rows)
            pending.append((rows, submit(rows.start, rows.stop)))
        rows, future = pending[0]
        try:
            batch: Batch = future.result(timeout=_PATIENCE)
        except TimeoutError:
            continue
        except workers.lost as error:
            if (losses := losses + 1) > workers.retries:
                raise SimulationError(
                    f"A worker died while making run {rows.start // len(plan.models)} or a later "
                    "one. It may have run out of memory, or the simulator may have crashed it."
                ) from error
            pending[0] = rows, submit(rows.start, rows.stop)
            continue
        pending.popleft()
        made, seconds, losses = made + len(batch.nodes), seconds + batch.seconds, 0
        for message in batch.warnings:
            if message not in warned:
                warned.add(message)
                warn(message)
        if len(batch.nodes):
            yield Stretch(rows.start, table := _as_rows(batch))
            lists = [one.values for one in table.to_batches()[0].columns if hasattr(one, "values")]
            size += len(batch.edges.row), sum(map(len, lists))
        if batch.failure:
            raise batch.failure
        if made >= _ROUNDS_TO_JUDGE * len(plan.models):
            edges, values = (size * plan.total // made).tolist()
            judged = "in all runs, judging by the first"
            limits.require_at_most(edges, limits.TABLE_EDGES, f"edges {judged}")
            limits.require_at_most(values, 4 * limits.TABLE_EDGES, f"counts and summaries {judged}")
    progress(plan.total, plan.total)


def _as_rows(batch: Batch) -> pa.Table:
    """They are weighted as draws from the prior."""
    cells, zeros = dict(batch.cells), [0] * len(batch.nodes)
    own = {name: cells.pop(name, zeros) for name in RUN_COLUMNS.names}
    rows = flat_rows(pa.array(cells.pop("model")), batch.nodes, batch.edges, cells)
    columns = dict(zip(rows.column_names, rows.columns, strict=True))
    for name, column in own.items():
        if not pa.types.is_list(kind := RUN_COLUMNS.field(name).type):
            columns[name] = pa.array(column, kind)
            continue
        values = np.concatenate([[], *(cell for cell in column if cell is not None)], axis=None)
        if name != "run_dates" and ((values < 2**15) & (values % 1 == 0)).all():
            values = values.astype(np.int16)
        columns[name] = list_column([0 if cell is None else cell.size for cell in column], values)
    for name, (held, lines) in batch.summaries.items():
        widths = np.bincount(held, minlength=len(rows)) * lines.shape[1]
        columns[column_name(name)] = list_column(widths, lines.ravel())
    return pa.table(columns)
