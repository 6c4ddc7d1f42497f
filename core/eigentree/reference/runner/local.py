"""Workers on this machine: threads for a short job of compiled simulators, else processes."""

import os
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import partial

from eigentree.reference.runner.batch import Batch, simulate_batch
from eigentree.reference.runner.packing import pack, run_packed
from eigentree.reference.runner.protocol import Runnable
from eigentree.reference.runner.serving import serve
from eigentree.reference.runner.workers import Submit, Workers
from eigentree.support.arguments import whole
from eigentree.support.errors import InputError, warn
from eigentree.support.limits import require_at_most
from eigentree.support.threads import cores, single_threaded_blas

_MOST_WORKERS = 1_024
_MOST_UNASKED = 16
"""Workers for compiled simulators, each of which loads the compiler's 100 MB."""
_WORTH_PROCESSES = 4_000
"""Runs. Their summaries hold Python's lock, which from here on costs more than starting workers."""
# The workers fill the cores already, and threads in BLAS would change a spectrum's last digits.
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def local_workers(plan: Runnable, count: int | None) -> AbstractContextManager[Workers]:
    """One per core by default. A single worker stays in this process, where a debugger sees it."""
    usual = cores() if plan.pure_python else min(cores(), _MOST_UNASKED)
    count = usual if count is None else whole(count, "workers", least=1)
    require_at_most(count, _MOST_WORKERS, "workers")
    if count == 1 or not (plan.pure_python or plan.total >= _WORTH_PROCESSES):
        return _threads(count)
    try:
        pack(plan)
    except InputError as error:
        warn(f"{error} Until then it runs on one core.")
        return _threads(1)
    return _processes(count)


@contextmanager
def _threads(count: int) -> Iterator[Workers]:
    pool = ThreadPoolExecutor(count, thread_name_prefix="simulate")

    def take_up(plan: Runnable) -> Submit:
        failed: list[int] = []

        def work(start: int, stop: int) -> Batch:
            """Runs after a failure would only be thrown away."""
            batch = simulate_batch(plan, start, min([stop, *failed]))
            failed.extend([start] if batch.failure else [])
            return batch

        return lambda start, stop: pool.submit(work, start, stop)

    try:
        with single_threaded_blas():
            yield Workers(take_up, lambda: count)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def _processes(count: int) -> Iterator[Workers]:
    """Loky never runs the main script again, so a script needs no guard, and a notebook works."""
    from joblib.externals.loky import ProcessPoolExecutor

    # Not loky's reusable pool, whose workers would hold on to a module that was since edited.
    pool = ProcessPoolExecutor(count, initializer=serve, initargs=(os.getpid(),), env=_ONE_THREAD)
    latest: Future[Batch] = Future()
    latest.cancel()

    def submit(packed: bytes, start: int, stop: int) -> Future[Batch]:
        nonlocal latest
        try:
            latest = pool.submit(run_packed, packed, start, stop)
        except BrokenExecutor as error:
            latest = Future()
            latest.set_exception(error)  # It waits its turn, behind the batches that finished.
        return latest

    try:
        yield Workers(
            lambda plan: partial(submit, pack(plan)), lambda: count, 0.3, (BrokenExecutor,)
        )
    finally:
        # Loky's own thread fails if it is told to kill while a batch has yet to enter its queue.
        while not (latest.running() or latest.done()):
            time.sleep(0.001)
        pool.shutdown(kill_workers=True)
