"""Slow work on threads, so that the page stays live. All of it stops when the tab closes."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

import panel as pn
from tornado.ioloop import IOLoop

from eigentree.support import InputError, Progress, collect_warnings, silent
from eigentree_dashboard.state.notices import Notices, as_of, now

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_REPORTS = 0.25
SETTLE_SECONDS = 0.4
"""A `delay` that keeps a dragged slider from starting work at every position."""


class Cancelled(Exception):
    """Raised from a job's `progress` to unwind it."""


class Activity(NamedTuple):
    label: str
    done: int = 0
    total: int = 0

    @classmethod
    def shown_in(cls, owner: object, name: str, label: str) -> Progress:
        """Begin one in that attribute of `owner`, and return what moves it on."""
        setattr(owner, name, cls(label))
        return lambda done, total: setattr(owner, name, cls(label, done, total))


class Jobs:
    """One tab's threads, each under a name. Every callback but `work` runs on the page's loop.

    `work` must not make or touch anything of Bokeh's or Panel's. They keep the current document and
    whether to validate in globals, which the loop needs unchanged while it sends a chart.
    """

    def __init__(self, notices: Notices) -> None:
        self._notices = notices
        self._waiting: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._document = pn.state.curdoc
        self._loop = IOLoop.current() if self._document else None
        self._stops: dict[str, threading.Event] = {}
        self.closed = False
        # Panel drops changes that are made between sending the page and the browser's reply.
        self._loaded = threading.Event()
        pn.state.onload(self._loaded.set)

    def start(
        self,
        name: str,
        work: Callable[[Progress], _Result],
        done: Callable[[_Result], None],
        *,
        progress: Progress = silent,
        failed: Callable[[], None] = lambda: None,
        refused: Callable[[InputError], None] | None = None,
        delay: float = 0,
        quiet: bool = False,
    ) -> None:
        """Run `work(progress)`, in place of any job of the same name, and pass on its result.

        Errors are shown to the user, and so are warnings unless `quiet`, until the job is started
        again. Bad input goes to any `refused` instead. A cancelled job calls nothing back.
        """
        self.cancel(name)
        self._notices.clear(name)
        if self.closed:
            return
        stop = self._stops[name] = threading.Event()
        reported = 0.0

        def report(count: int, total: int) -> None:
            nonlocal reported
            if stop.is_set():
                raise Cancelled
            if progress is not silent and time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                self.on_page(lambda: None if stop.is_set() else progress(count, total))

        def finish(callback: Callable[[], None], level: str, messages: list[str]) -> None:
            def on_page() -> None:
                if not stop.is_set():
                    self.cancel(name)
                    callback()
                    if messages:
                        self._notices.show(level, messages, name)

            self.on_page(on_page)

        @as_of(now())
        def run() -> None:
            while not (self._loaded.wait(0.5) or stop.is_set()):
                pass
            if stop.wait(delay):
                return
            try:
                with collect_warnings() as warnings:
                    result = work(report)
                finish(lambda: done(result), "warning", [] if quiet else warnings)
            except Cancelled:
                pass
            except InputError as error:
                told = [] if refused else [str(error)]
                finish(partial(refused, error) if refused else failed, "error", told)
            except Exception as error:
                logging.getLogger(__name__).exception("The job %r failed", name)
                finish(failed, "error", [f"Something went wrong in Eigentree: {error!r}"])

        threading.Thread(target=run, name=f"eigentree-{name}", daemon=True).start()

    def running(self, name: str) -> bool:
        return name in self._stops

    def cancel(self, name: str) -> None:
        if stop := self._stops.pop(name, None):
            stop.set()

    def close(self) -> None:
        self.closed = True
        for name in list(self._stops):
            self.cancel(name)

    def on_page(self, callback: Callable[[], None]) -> None:
        """From any thread, have `callback` run on the page's loop, its changes sent together."""
        document: Any = self._document
        moment = now()

        def run() -> None:
            if not self.closed:
                with pn.io.hold(document), as_of(moment):
                    callback()

        def schedule() -> None:
            with suppress(AttributeError):  # Bokeh takes a document apart just before `close`.
                pn.state.curdoc = document  # In the context of this call, which `run` inherits.
                document.add_next_tick_callback(run)

        if self._loop is None:
            self._waiting.put(run)
        elif not self.closed:
            self._loop.add_callback(schedule)

    def settle(self, until: Callable[[], object] = lambda: False, patience: float = 120) -> None:
        """Without a page, be its loop until no job is left, or `until()` is true."""
        while (self._stops or not self._waiting.empty()) and not until():
            self._waiting.get(timeout=patience)()
