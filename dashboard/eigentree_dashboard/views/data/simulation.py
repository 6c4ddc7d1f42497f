"""Simulates to match the data on show, and hands the runs to the other views as they arrive."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import partial

import param

from eigentree.models import Plan, study_of
from eigentree.reference import (
    Pace,
    ReferenceTable,
    fill_table,
    growing_tables,
    table_bytes,
    why_not_carry_on,
)
from eigentree.summaries import Data
from eigentree.support import InputError, Progress, collect_warnings
from eigentree.workflow import first_runs, try_out
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.dataset import Dataset
from eigentree_dashboard.views.data.finding import Finding, Stage
from eigentree_dashboard.views.data.planner import TOPIC, Planner
from eigentree_dashboard.views.data.source import Source, Subject

_KIND = "runs"
_SECONDS_BETWEEN_TABLES = 0.8


@dataclass(eq=False)
class _Request:
    plan: Plan
    subject: Subject
    analyse: bool
    learned: bool
    """Whether the learned loss was on. It is off while runs arrive, and would be fitted to each."""
    pool: ReferenceTable
    """The loaded models, unless someone else has changed them."""
    tried: bool = False
    delivered: bool = False
    pace: Pace = field(default_factory=Pace)

    def is_about(self, question: Question) -> bool:
        subject = self.subject
        if not isinstance(subject, Dataset):
            return subject is question.observed
        if subject.coordinates is None:
            return subject.made_graph_of(question)  # A map added meanwhile spoils no run.
        return subject.is_observed_in(question)


class Simulation(param.Parameterized):
    """It builds no widget. Every table that it makes is kept, so that a study can be carried on."""

    stage = param.Parameter[Stage | None](doc="How far the runs have got, while they are made.")
    ending = param.String(doc="How the last simulation ended, until the data change.")
    warnings = param.Parameter[tuple[str, ...]](default=(), doc="About the study, for as long.")

    def __init__(
        self, workspace: Workspace, source: Source, planner: Planner, finding: Finding
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._source = workspace, source
        self._planner, self._finding = planner, finding
        self._last: _Request | None = None
        workspace.param.watch(self._question_changed, "question")

    def start(self, *, analyse: bool) -> None:
        """Make the runs that are still missing. With `analyse`, go on to a verdict and a report."""
        workspace, subject = self._workspace, self._source.subject
        with workspace.attempt(TOPIC):
            if subject is None or self._source.pending is not None:
                raise InputError("There are no counts to match until the table above is read.")
            with collect_warnings() as warnings:
                plan = self._planner.design.plan(subject, workspace.question.pool)
            if analyse and len(plan.models) < 2:
                raise InputError("The study has one model, and a choice needs at least two.")
            last, busy = self._last, self.stage or self._finding.stage
            if last and busy and last.plan == plan and last.subject is subject:
                last.analyse |= analyse
                return
            self.cancel()
            self._source.observe()
            start, question = self._runs_so_far(plan), workspace.question
            request = _Request(plan, subject, analyse, question.loss.learned, question.pool)
            if last and last.plan.study == plan.study:
                request.tried, warnings = last.tried, [*warnings, *self.warnings]
            self._last = request
            self.param.update(ending="", warnings=tuple(dict.fromkeys(warnings)))
            to_make = start is None or len(start) < plan.total
            if analyse and to_make and not request.tried and isinstance(subject, Dataset):
                self._try_first(request, subject, start)
            else:
                self._simulate(request, start)

    @property
    def analysing(self) -> bool:
        return bool(self.stage and self._last and self._last.analyse)

    def cancel(self) -> None:
        self._finding.cancel()
        if self.stage and self._last:
            self._end(self._last, "Stopped")

    def table_file(self) -> bytes:
        return table_bytes(self._workspace.question.pool)

    def study_file(self) -> bytes:
        table, last = self._workspace.question.pool, self._last
        ours = last is not None and last.pool is table and last.delivered
        if (study := last.plan.study if last and ours else study_of(table)) is None:
            raise InputError("The loaded runs do not record a study that a file could hold.")
        options = f"--runs {min(table.runs.values())} --seed {table.metadata.get('seed', 0)}"
        command = f"eigentree simulate study.toml {options} -o table.parquet"
        return f"# {command}\n\n{study.to_toml()}".encode()

    def _kept(self, plan: Plan) -> dict[str, ReferenceTable]:
        tables = {ref: kept.value for ref, kept in self._workspace.shelf.of(_KIND).items()}
        return {ref: table for ref, table in tables.items() if not why_not_carry_on(table, plan)}

    def _runs_so_far(self, plan: Plan) -> ReferenceTable | None:
        loaded = self._workspace.question.pool
        tables = [] if why_not_carry_on(loaded, plan) else [loaded]
        return max([*tables, *self._kept(plan).values()], key=len, default=None)

    def _try_first(self, request: _Request, data: Dataset, start: ReferenceTable | None) -> None:
        """A few runs show whether the models can make anything like the counts."""

        def work(progress: Progress) -> list[str]:
            first = fill_table(first_runs(request.plan), progress=progress)
            with collect_warnings() as warnings:
                try_out(Data(data.graph, data.counts, data.coordinates), request.plan, first)
            return warnings

        def tried(warnings: list[str]) -> None:
            self.warnings, request.tried = (*self.warnings, *warnings), True
            self._simulate(request, start)

        def report(done: int, total: int) -> None:
            self.stage = Stage("Trying the models", done, total)

        report(0, 0)
        failed = partial(self._end, request, "Stopped")
        self._workspace.jobs.start(TOPIC, work, tried, progress=report, failed=failed, quiet=True)

    def _simulate(self, request: _Request, start: ReferenceTable | None) -> None:
        def work(progress: Progress) -> list[str]:
            every = _SECONDS_BETWEEN_TABLES
            with collect_warnings() as warnings:
                for table in growing_tables(plan, every=every, progress=progress, start=start):
                    jobs.on_page(partial(self._arrived, request, table))
            return warnings

        def finished(warnings: list[str]) -> None:
            self.warnings = tuple(dict.fromkeys((*self.warnings, *warnings)))
            self._end(request, "Finished", finished=True)
            if start and len(start) >= plan.total and not request.analyse:
                self.ending += " Ask for more runs to add to them."

        def report(done: int, total: int) -> None:
            self.stage = Stage(request.pace.describe(done, total), done, total)

        plan, jobs = request.plan, self._workspace.jobs
        self.stage = Stage("Starting", len(start) if start else 0, plan.total)
        if start:
            self._arrived(request, start)
        failed = partial(self._end, request, "Stopped")
        jobs.start(TOPIC, work, finished, progress=report, failed=failed)

    def _arrived(self, request: _Request, table: ReferenceTable) -> None:
        """Runs that were under way at a Cancel come late, and are kept too."""
        workspace, kept = self._workspace, self._kept(request.plan)
        if any(len(other) > len(table) for other in kept.values()):
            return
        workspace.shelf.keep(_KIND, _KIND, table, replacing=next(iter(kept), None))
        if request is not self._last or not self._undisturbed(request):
            return
        question, first = workspace.question, not request.delivered
        request.pool = self._planner.accounted_for = table
        request.delivered = True
        if table is not question.pool:
            if first:
                workspace.use_table(table, loss=replace(question.loss, learned=False))
            else:
                workspace.grow_table(table)
        elif len(table) < request.plan.total and question.loss.learned:
            workspace.set_loss(learned=False)
        if self.stage is None:
            self.ending = _in_words("Stopped", request)

    def _undisturbed(self, request: _Request) -> bool:
        question = self._workspace.question
        return request.is_about(question) and question.pool is request.pool

    def _end(self, request: _Request, how: str, *, finished: bool = False) -> None:
        self._workspace.jobs.cancel(TOPIC)
        self.param.update(stage=None, ending=_in_words(how, request))
        if finished and request.analyse:
            self._finding.decide()
        elif request.learned and self._undisturbed(request):
            self._workspace.set_loss(learned=True)

    def _question_changed(self, _: object) -> None:
        """More runs would mislead beside other data, and would replace models just loaded."""
        request = self._last
        if request and not self._undisturbed(request):
            running, self._last = self.stage is not None, None
            self._workspace.jobs.cancel(TOPIC)
            ending = "Stopped, because the data or the models changed." if running else ""
            self.param.update(stage=None, ending=ending, warnings=())
        elif request is None:
            self.ending = ""


def _in_words(how: str, request: _Request) -> str:
    if not request.delivered:
        return f"{how} before any runs were added."
    runs = min(request.pool.runs.values())
    return f"{how}, with {runs:,} run{'s' * (runs > 1)} of each model."
