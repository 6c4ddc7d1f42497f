"""What follows the runs in an analysis: the learned loss, the estimates and the report."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import param

from eigentree.choice import Estimates, estimable, estimate
from eigentree.support import InputError, Progress
from eigentree_dashboard.components.result_downloads import report_work
from eigentree_dashboard.state.question import Question
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.pictures import Pictures
from eigentree_dashboard.views.data.planner import Planner

_ESTIMATES_JOB, _REPORT_JOB = "estimate the leader", "write the report"


class Stage(NamedTuple):
    label: str
    done: int = 0
    total: int = 0


class Finding(param.Parameterized):
    """It builds no widget. The verdict itself is the workspace's, which all views share."""

    stage = param.Parameter[Stage | None](doc="How far the analysis has got.")
    estimates = param.Parameter[Estimates | str | None](doc="Of the winner, or why there are none.")

    def __init__(self, workspace: Workspace, pictures: Pictures, planner: Planner) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._pictures, self._planner = workspace, pictures, planner
        self._asked: Question | None = None
        self._estimated: object = None
        self._report: tuple[object, bytes] | None = None
        workspace.param.watch(self._question_changed, "question")
        workspace.param.watch(self.catch_up, ["choice", "view"])

    def decide(self) -> None:
        """Answer as `eigentree analyse` does, and write the report."""
        workspace, question = self._workspace, self._workspace.question
        wanted = {
            "loss": replace(question.loss, learned=True),
            "acceptance": replace(question.acceptance, tolerance=None),
            "nulls": False,
        }
        if any(getattr(question, name) != value for name, value in wanted.items()):
            workspace.change(**wanted)
        if workspace.question.loss.learned:
            self._asked, self.stage = workspace.question, Stage("Learning the loss")
            self.catch_up()

    def cancel(self) -> None:
        self._workspace.jobs.cancel(_REPORT_JOB)
        self._asked = self.stage = None

    def report(self) -> bytes | Callable[[Progress], bytes]:
        """The report of the answer on show, or else the work that makes it."""
        workspace = self._workspace
        question, earliest = workspace.answered, self._pictures.earliest
        if self._report and self._report[0] == (question, earliest):
            return self._report[1]
        work = report_work(workspace, earliest)

        def write(progress: Progress) -> bytes:
            content = work(progress)
            self._report = (question, earliest), content
            return content

        return write

    def catch_up(self, *_: object) -> None:
        workspace = self._workspace
        if workspace.view == "Data":
            self._estimate()
        # The report reuses the test of fit and the forest, which the verdict waits for.
        if self._asked is workspace.answered and workspace.choice.verdict:
            self._asked = None
            self._write()

    def _question_changed(self, _: object) -> None:
        question, answered = self._workspace.question, self._workspace.answered
        if self._asked and self._asked.scores_key == question.scores_key:
            self._asked = question  # Only a slider has moved.
        elif self._asked or (self.stage and question.data_key != answered.data_key):
            self.cancel()

    def _write(self) -> None:
        def show(done: int, total: int) -> None:
            self.stage = Stage("Checking, and writing the report", done, total)

        if isinstance(work := self.report(), bytes):
            self.cancel()
            return
        show(0, 0)
        self._workspace.jobs.start(
            _REPORT_JOB,
            work,
            lambda _: self.cancel(),
            progress=show,
            failed=self.cancel,
            quiet=True,
        )

    def _estimate(self) -> None:
        def work(progress: Progress) -> Estimates | str:
            if model is None or model not in estimable(scores.table):
                return f"There is no parameter of {model} with a prior and runs enough to estimate."
            try:
                return estimate(scores.data, scores.table, of=model, progress=progress)
            except InputError as error:
                return str(error)

        workspace = self._workspace
        scores, choice = workspace.scores, workspace.choice
        model = choice.winner or next(iter(choice.leaders), None)
        wanted = choice.distance.loss.learned and model and self._planner.fits(workspace.answered)
        key = (workspace.answered.scores_key, model) if wanted else None
        if key != self._estimated:
            self._estimated, self.estimates = key, None
            workspace.jobs.cancel(_ESTIMATES_JOB)
            if wanted:
                done = partial(setattr, self, "estimates")
                workspace.jobs.start(_ESTIMATES_JOB, work, done, quiet=True)
