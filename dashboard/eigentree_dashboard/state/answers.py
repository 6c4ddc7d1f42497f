"""Keeps an answer in step with a question that may change faster than it can be answered."""

import time
from collections.abc import Callable
from dataclasses import replace

import panel as pn
import param

from eigentree.choice import ModelChoice
from eigentree.figures import model_colours
from eigentree.support import InputError
from eigentree_dashboard.state.dataset import Worked
from eigentree_dashboard.state.jobs import SETTLE_SECONDS, Activity, Jobs
from eigentree_dashboard.state.notices import Notices
from eigentree_dashboard.state.question import Question

_FIT, _VERDICT = "fit", "verdict"
_REST = 6
"""While runs arrive, each fit is followed by so many times its length without one."""


class Answers(param.Parameterized):
    question = param.Parameter[Question](doc="What the controls say.")
    choice = param.Parameter[ModelChoice](doc="The answer. It lags while a distance is fitted.")
    loading = param.Parameter[Activity | None](doc="Progress toward the next answer.")
    growing = param.Boolean(doc="Whether runs are arriving. The verdict waits for the last.")

    def __init__(self, question: Question) -> None:
        super().__init__(question=question)  # type: ignore[no-untyped-call]
        self.notices = Notices()  # type: ignore[no-untyped-call]
        self.jobs = Jobs(self.notices)
        self.colours: dict[str, str] = {}
        self._otherwise: Callable[[], None] | None = None
        self._advised: Worked | None = None
        self._fitting: object = None
        self._rested_at = 0.0
        self.answered, self.worked = question, question.work_out()
        """The question that `choice` answers, and the slow part of that."""
        self._answer(question, self.worked)
        self.param.watch(self._complete, "growing")

    @property
    def is_rested(self) -> bool:
        return not self.loading and time.monotonic() > self._rested_at

    @property
    def is_final(self) -> bool:
        """Whether `choice` answers the question, with its verdict and any advice."""
        return bool(self.choice.checked) and not (self.loading or self.jobs.running(_VERDICT))

    def pose(self, question: Question, otherwise: Callable[[], None] | None = None) -> None:
        """If `question` has no answer, call `otherwise`, or say why and go back to the last one."""
        same_data = (question.dataset, question.pool) == (self.question.dataset, self.question.pool)
        self.notices.moved_on("setting" if same_data else "data")
        self._otherwise = otherwise
        self.question = question
        self._catch_up()

    def go_back(self) -> None:
        """Give up any change that has no answer yet."""
        self.question = self.answered
        self._catch_up()

    def _catch_up(self) -> None:
        question: Question = self.question
        began = time.monotonic()

        def fitted(outcome: Worked | InputError) -> None:
            self._rested_at = began + (1 + _REST) * (time.monotonic() - began)
            self._take(question, outcome)
            if self.question not in (question, self.answered):
                self._catch_up()

        if worked := self.worked if self.worked.key == question.fit_key else question.recall():
            self.jobs.cancel(_FIT)
            self._take(question, worked)
        elif not self.jobs.running(_FIT) or self._fitting != (question.dataset, question.pool.ref):
            # Otherwise it calls back, so a stream of growing tables cannot starve the answer.
            self._fitting = question.dataset, question.pool.ref
            self.jobs.cancel(_VERDICT)
            shown = Activity.shown_in(self, "loading", "Computing losses")
            fit, back = question.work_out, self.go_back
            self.jobs.start(_FIT, fit, fitted, progress=shown, failed=back, refused=fitted)

    def _take(self, question: Question, outcome: Worked | InputError) -> None:
        self.loading = None
        try:
            if isinstance(outcome, InputError):
                raise outcome
            with pn.io.hold():
                self._answer(question, outcome)
        except InputError as error:
            if question is not self.question:
                return  # The user has gone on to another question, which may well have an answer.
            if self._otherwise:
                self._otherwise()
            else:
                self.go_back()
                self.notices.show("error", [str(error)], "answer")

    def _answer(self, question: Question, worked: Worked) -> None:
        choice = worked.choice = question.answer(worked)
        if worked is not self.worked:
            self.jobs.cancel(_VERDICT)
        self.answered, self.worked = question, worked
        models = [*question.pool.table.models, *choice.table.models]
        self.colours = model_colours(models, self.colours)
        if cautions := question.cautions:
            choice = replace(choice, cautions=(*choice.cautions, *cautions))
        self._complete()
        self.choice = choice

    def _complete(self, *_: object) -> None:
        """Find the verdict, and then any advice. A move of a slider lets either run on."""
        worked, choice = self.worked, self.worked.choice

        def found(fuller: ModelChoice) -> None:
            worked.choice, self._advised = fuller, worked if choice.checked else None
            self._answer(self.answered, worked)

        if self.growing or self.loading or self.jobs.running(_VERDICT):
            return
        if not choice.checked:
            self.jobs.start(_VERDICT, choice.judged, found, delay=SETTLE_SECONDS, quiet=True)
        elif self._advised is not worked and any(
            answer.verdict == "undecided" for answer in choice.headlines
        ):
            self.jobs.start(_VERDICT, choice.advised, found, quiet=True)
