"""Holds the design of the study, keeps it in the link, and takes it from a table that is loaded."""

from dataclasses import replace
from typing import Any

import param

from eigentree.models import read_study, study_of
from eigentree.support import Upload
from eigentree_dashboard.state.link import Settings
from eigentree_dashboard.state.question import Pool, Question
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.design import Design
from eigentree_dashboard.views.data.file_link import file_reference, referred_file
from eigentree_dashboard.views.data.reader import Reader

TOPIC = "simulate"
"""Of every notice about the study or its runs, so that mending the form ends them."""
_SECTION = "study"


class Planner(param.Parameterized):
    """It builds no widget."""

    design = param.Parameter[Design](default=Design())

    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._workspace, self._reader = workspace, reader
        self._taken_from: Pool | None = None
        workspace.link.follow(_SECTION, self._open)
        workspace.param.watch(self._follow_table, "question")
        reader.param.watch(self._follow_table, "dataset")

    def change(self, **changes: Any) -> None:
        self.use(replace(self.design, **changes))

    def use(self, design: Design) -> None:
        if design != self.design:
            self._workspace.notices.clear(TOPIC)
            self.design = design
            self._workspace.jobs.on_page(self._write)

    def upload(self, file: Upload) -> None:
        with self._workspace.attempt(TOPIC):
            read_study(file)
            self.change(kind="file", file=file)

    def fits(self, question: Question) -> bool:
        """Whether the runs of `question` were simulated for what the view has on show."""
        on_show = self._reader.dataset is question.dataset and bool(question.chosen)
        return on_show and not question.pool.objections(question.dataset)

    @property
    def can_continue_loaded(self) -> bool:
        question = self._workspace.question
        return self.fits(question) and study_of(question.pool.table) is not None

    def _follow_table(self, *_: object) -> None:
        """So that the button adds to the runs of a table that was uploaded, and loses none."""
        pool = self._workspace.question.pool
        if self._reader.pending is not None or (pool.planned and self.design.kind != "loaded"):
            return
        if pool is not self._taken_from and not pool.planned and self.can_continue_loaded:
            self._taken_from, seed = pool, pool.table.metadata.get("seed", 0)
            self.change(kind="loaded", runs=str(pool.runs), seed=str(seed))
        elif self.design.kind == "loaded" and not self.can_continue_loaded:
            self._taken_from = None
            self.change(kind=Design.kind, runs=Design.runs, seed=Design.seed)

    def _open(self, settings: Settings) -> None:
        design = Design(file=self.design.file)
        for key, text in settings.items():
            with self._workspace.link.reading(f"{_SECTION}.{key}", text):
                if key == "file":
                    design = replace(design, file=referred_file(self._workspace, text))
                else:
                    design = design.with_setting(key, text)
        lost = design.kind == "file" and design.file is None
        self.design = replace(design, kind=Design.kind) if lost else design
        self._taken_from = self._workspace.question.pool if settings else None
        self._follow_table()

    def _write(self) -> None:
        settings = self.design.settings()
        if self.design.file and self.design.kind == "file":
            settings["file"] = file_reference(self._workspace, self.design.file)
        if self._taken_from is self._workspace.question.pool:
            settings["kind"] = self.design.kind
        self._workspace.link.write(_SECTION, settings)
