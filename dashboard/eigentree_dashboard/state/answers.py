"""Keeps an answer in step with a question that may change faster than it can be answered."""

from collections.abc import Callable
from dataclasses import replace

import panel as pn
import param

from eigentree.choice import ModelChoice
from eigentree.choice.losses import Losses
from eigentree.figures import model_colours
from eigentree.reference import ReferenceTable
from eigentree.support import InputError, Progress
from eigentree_dashboard.state.jobs import Jobs
from eigentree_dashboard.state.notices import Notices
from eigentree_dashboard.state.question import Question

_JOB = "scores"
_SETTLE_SECONDS = 0.4


class Answers(param.Parameterized):
    question = param.Parameter[Question](doc="What the controls say.")
    choice = param.Parameter[ModelChoice](doc="The answer. It lags while losses are computed.")
    loading = param.Parameter[tuple[int, int] | None](doc="Progress toward the next answer.")

    def __init__(self, question: Question, table: ReferenceTable | None = None) -> None:
        """`table` is that of `question`, if it is already made."""
        super().__init__(question=question)  # type: ignore[no-untyped-call]
        self.notices = Notices()  # type: ignore[no-untyped-call]
        self.jobs = Jobs(self.notices)
        self.answered = question
        """The question that `choice` answers."""
        self.colours: dict[str, str] = {}
        self._otherwise: Callable[[], None] | None = None
        self._answer(question, question.score(table))

    @property
    def scores(self) -> Losses:
        return self.choice.compared

    def pose(self, question: Question, otherwise: Callable[[], None] | None = None) -> None:
        """If `question` has no answer, call `otherwise`, or say why and go back to the last one."""
        self.notices.moved_on("setting" if question.data_key == self.question.data_key else "data")
        self._otherwise = otherwise
        self.question = question
        self._catch_up()

    def go_back(self) -> None:
        """Give up any change that has no answer yet."""
        self.jobs.cancel(_JOB)
        self.param.update(question=self.answered, loading=None)

    def _catch_up(self) -> None:
        question, answered = self.question, self.answered
        if question.scores_key == answered.scores_key:
            self.jobs.cancel(_JOB)
            self.loading = None
            self._take(question, self._fitted)
        elif not self.jobs.running(_JOB):
            # One that is running calls back, so a stream of new tables cannot starve the answer.
            self._score(question, same_table=question.table_key == answered.table_key)

    def _score(self, question: Question, *, same_table: bool) -> None:
        table = self.scores.table if same_table else None

        def score(progress: Progress) -> ModelChoice | InputError:
            try:
                scores = question.score(table, progress)
            except InputError as error:
                return error
            return scores

        def scored(outcome: ModelChoice | InputError) -> None:
            self.loading = None
            self._take(question, outcome)
            if self.question not in (question, self.answered):
                self._catch_up()

        def progress(done: int, total: int) -> None:
            self.loading = (done, total)

        progress(0, 0)
        self.jobs.start(_JOB, score, scored, progress=progress, failed=self.go_back)

    def _take(self, question: Question, outcome: ModelChoice | InputError) -> None:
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

    def _answer(self, question: Question, fitted: ModelChoice) -> None:
        def judged(choice: ModelChoice) -> None:
            self._answer(self.answered, choice)

        choice = fitted.under(question.loss, question.acceptance_for(fitted))
        if question.scores_key != self.answered.scores_key:
            self.jobs.cancel("verdict")
        self.answered, self._fitted = question, choice
        self.colours = model_colours([*question.pool.models, *choice.table.models], self.colours)
        self.choice = replace(choice, cautions=(*choice.cautions, *question.cautions))
        if not (choice.checked or self.jobs.running("verdict")):
            self.jobs.start("verdict", choice.judged, judged, delay=_SETTLE_SECONDS, quiet=True)
