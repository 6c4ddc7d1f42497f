"""Using all cores for work that lets other threads run meanwhile, as LAPACK and our kernels do."""

import os
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Event, Lock
from typing import TypeVar

from eigentree.support.arguments import whole
from eigentree.support.progress import Progress

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    progress: Progress,
    most: int | None = None,
) -> Iterator[_Result]:
    """The results in the order of `items`, so that the number of cores plays no part in them.

    `most` limits the threads, for work that needs much memory.
    """
    threads = min(cores(), most or cores(), len(items))
    with ExitStack() as stack:
        results: Iterator[_Result] = map(work, items)
        progress(0, max(len(items), 1))
        if threads > 1:
            stack.enter_context(single_threaded_blas())
            pool = ThreadPoolExecutor(threads)
            stack.callback(pool.shutdown, cancel_futures=True)
            results = pool.map(work, items)
        for done, result in enumerate(results, 1):
            yield result
            progress(done, len(items))


_lock = Lock()
_in_use: dict[Hashable, tuple[int, ExitStack]] = {}


@contextmanager
def shared(key: Hashable, block: Callable[[], AbstractContextManager[object]]) -> Iterator[None]:
    """Of the threads that are here with one `key`, the first enters `block` and the last leaves."""
    with _lock:
        users, stack = _in_use.get(key, (0, ExitStack()))
        if not users:
            stack.enter_context(block())
        _in_use[key] = users + 1, stack
    try:
        yield
    finally:
        with _lock:
            if (users := _in_use.pop(key)[0] - 1) == 0:
                stack.close()
            else:
                _in_use[key] = users, stack


def single_threaded_blas() -> AbstractContextManager[None]:
    """Its threads would only compete with ours. The limit holds for the whole process."""
    from threadpoolctl import threadpool_limits

    return shared("blas", lambda: threadpool_limits(1, "blas"))


def thread_count(threads: int | None) -> int:
    """A `threads` argument, which by default is one per core."""
    return cores() if threads is None else whole(threads, "The number of threads", 1)


def run_all(jobs: Sequence[Iterator[None]], threads: int, watch: Callable[[], None]) -> None:
    """Exhaust every job. An error in one of them, or in `watch`, stops all at their next pause."""
    if threads == 1:
        for job in jobs:
            for _ in job:
                watch()
        return

    stop = Event()

    def work(job: Iterator[None]) -> None:
        for _ in job:
            if stop.is_set():
                return

    pool = ThreadPoolExecutor(threads)
    try:
        pending = {pool.submit(work, job) for job in jobs}
        while pending:
            finished, pending = wait(pending, timeout=0.1, return_when=FIRST_EXCEPTION)
            for future in finished:
                future.result()
            watch()
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)
