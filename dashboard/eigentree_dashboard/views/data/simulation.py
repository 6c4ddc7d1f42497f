"""Simulates to match the data on show, and hands the runs to the other views as they arrive."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import param

from eigentree.models import Plan, study_of
from eigentree.reference import Pace, ReferenceTable, fill_table, growing_tables, why_not_carry_on
from eigentree.support import InputError, Progress, collect_warnings
from eigentree.workflow import first_runs, try_out
from eigentree_dashboard.state.dataset import Dataset
from eigentree_dashboard.state.exports import Work, report_file
from eigentree_dashboard.state.jobs import Activity
from eigentree_dashboard.state.question import Pool, Question
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.planner import TOPIC, Planner
from eigentree_dashboard.views.data.reader import Reader

_SECONDS_BETWEEN_TABLES = 0.8
_DECIDING = Activity("Reaching a verdict")


@dataclass(eq=False)
class _Request:
    plan: Plan
    dataset: Dataset
    analyse: bool
    shown: Pool
    """The loaded models, unless someone else has changed them."""
    made: Pool | None
    """The runs so far, which may be more than are shown."""

    def is_about(self, question: Question) -> bool:
        """A map that is added meanwhile spoils no run."""
        file = question.dataset.file
        same = file is not None and replace(file, places=None) == self.dataset.file
        return (same or question.dataset is self.dataset) and question.pool.ref == self.shown.ref


class Simulation(param.Parameterized):
    """It builds no widget. Every table that it makes is kept, so that a study can be carried on."""

    activity = param.Parameter[Activity | None](doc="How far the work has got.")
    remark = param.String(doc="On how the last simulation ended, until the data change.")
    warnings = param.Parameter[tuple[str, ...]](default=(), doc="About the study, for as long.")

    def __init__(self, workspace: Workspace, reader: Reader, planner: Planner) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._reader, self._planner = workspace, reader, planner
        self._last: _Request | None = None
        workspace.param.watch(self._question_changed, "question")
        workspace.param.watch(self._report_when_ready, "choice")

    @property
    def status(self) -> str:
        """It rests on the runs alone, and so holds after a reload."""
        pool = self._workspace.question.pool
        if not (pool.planned and self._planner.fits(self._workspace.question)):
            return str(self.remark)
        runs = f"{pool.runs:,} run{'s' * (pool.runs > 1)} of each model"
        if pool.runs < pool.planned:
            return f"Stopped, with {runs}, of {pool.planned:,}. Press Analyse to carry on."
        return f"Finished, with {runs}. {self.remark}".strip()

    def start(self, *, analyse: bool) -> None:
        """Make the runs that are still missing. With `analyse`, go on to a verdict and a report."""
        workspace, dataset, last = self._workspace, self._reader.dataset, self._last
        with workspace.attempt(TOPIC):
            if dataset is None or self._reader.pending is not None:
                raise InputError("There are no counts to match until the table above is read.")
            with collect_warnings() as warnings:
                plan = self._planner.design.plan(dataset.data, workspace.question.pool.table)
            if analyse and len(plan.models) < 2:
                raise InputError("The study has one model, and a choice needs at least two.")
            if last and self.activity and (last.plan, last.dataset) == (plan, dataset):
                last.analyse |= analyse
                return
            self.cancel()
            self._reader.observe()
            loaded = workspace.question.pool
            pools = (loaded, *workspace.shelf.values("table"))
            usable = (pool for pool in pools if not why_not_carry_on(pool.table, plan))
            made = max(usable, key=lambda pool: len(pool.table), default=None)
            self._last = _Request(plan, dataset, analyse, loaded, made)
            enough = made and made.runs >= plan.runs and not analyse
            remark = "Ask for more runs to add to them." if enough else ""
            self.param.update(remark=remark, warnings=tuple(warnings))
            self._simulate(self._last)

    def cancel(self) -> None:
        self._workspace.jobs.cancel(TOPIC)
        if self.activity and self._last:
            if self._workspace.growing:
                self._hand_over(self._last)
            empty = "" if self._last.made else "Stopped before any runs were added."
            self.param.update(activity=None, remark=empty)
        self._workspace.growing = False

    def study_file(self) -> Work:
        pool = self._workspace.question.pool
        plan = pool.table.made_by
        if (study := plan.study if isinstance(plan, Plan) else study_of(pool.table)) is None:
            raise InputError("The loaded runs do not record a study that a file could hold.")
        options = f"--runs {pool.runs} --seed {pool.table.metadata.get('seed', 0)}"
        command = f"eigentree simulate study.toml {options} -o table.parquet"
        return lambda _: f"# {command}\n\n{study.to_toml()}".encode()

    def _simulate(self, request: _Request) -> None:
        plan, data, jobs, pace = request.plan, request.dataset.data, self._workspace.jobs, Pace()

        def work(progress: Progress) -> None:
            start = request.made.table if request.made else None
            with collect_warnings(lambda text: jobs.on_page(partial(self._warn, request, text))):
                if request.analyse and data.counts is not None:
                    first, shown = first_runs(plan), lambda done, _: progress(done, plan.total)
                    with collect_warnings():
                        start = start or fill_table(first, progress=shown)
                    try_out(data, plan, start)
                if start:
                    jobs.on_page(partial(self._arrived, request, start))
                every = _SECONDS_BETWEEN_TABLES
                for table in growing_tables(plan, every=every, progress=progress, start=start):
                    jobs.on_page(partial(self._arrived, request, table))

        def finished(_: None) -> None:
            self._hand_over(request)
            self._workspace.growing = False
            self.activity = _DECIDING if request.analyse and request is self._last else None
            self._report_when_ready()

        def report(done: int, total: int) -> None:
            self.activity = Activity(pace.describe(done, total), done, total)

        so_far = len(request.made.table) if request.made else 0
        self.activity = Activity("Starting", so_far, plan.total)
        self._workspace.growing = True
        jobs.start(TOPIC, work, finished, progress=report, failed=self.cancel)

    def _warn(self, request: _Request, text: str) -> None:
        if request is self._last and text not in self.warnings:
            self.warnings = (*self.warnings, text)

    def _arrived(self, request: _Request, table: ReferenceTable) -> None:
        """Runs that were under way at a Cancel come late, and are kept too."""
        workspace, made = self._workspace, request.made
        kept = workspace.shelf.of("table").get(made.ref) if made else None
        unchanged = made and table is made.table and not made.planned
        if unchanged or (kept and len(kept.table) > len(table)):
            return
        ref = made.ref if made else ""
        request.made = workspace.shelve(Pool(table, planned=request.plan.runs, ref=ref))
        if workspace.is_rested or not workspace.growing or request.shown.ref != request.made.ref:
            self._hand_over(request)

    def _hand_over(self, request: _Request) -> None:
        workspace, made, question = self._workspace, request.made, self._workspace.question
        if not (made and request is self._last):
            return
        changes: dict[str, Any] = {"pool": made} if made is not question.pool else {}
        if made.ref != request.shown.ref or not question.chosen:
            changes |= {"chosen": made.table.models, "nulls": False}
        if request.analyse and request.dataset.file is None and question.learned is None:
            changes["learned"] = True  # Families of graphs differ in more than their spectra.
        request.shown = made
        if changes:
            workspace.change(**changes)

    def _report_when_ready(self, *_: object) -> None:
        def done(_: object = None) -> None:
            self.activity = None

        if self.activity is _DECIDING and self._workspace.is_final:
            shown = Activity.shown_in(self, "activity", "Checking, and writing the report")
            work = report_file(self._workspace)
            self._workspace.jobs.start(TOPIC, work, done, progress=shown, failed=done, quiet=True)

    def _question_changed(self, _: object) -> None:
        """More runs would mislead beside other data, and would replace models just loaded."""
        if self._last and not self._last.is_about(self._workspace.question):
            self._last, stopped = None, self._workspace.growing
            self.cancel()
            remark = "Stopped, because the data or the models changed." if stopped else ""
            self.param.update(activity=None, remark=remark, warnings=())
        elif self._last is None:
            self.remark = ""
