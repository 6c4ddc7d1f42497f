"""The Checks view: reasons to trust or doubt the result, rerun when a setting affects them."""

from dataclasses import replace

import panel as pn

from eigentree.checks import CHECKS
from eigentree.choice import ModelChoice, distance_of
from eigentree.support import InputError, Progress
from eigentree_dashboard.components.check_panel import CheckPanel
from eigentree_dashboard.components.result_downloads import result_downloads
from eigentree_dashboard.components.widgets import progress_bar
from eigentree_dashboard.views.choice_view import ChoiceView

_JOB = "checks"
_SETTLE_SECONDS = 0.4


class ChecksView(ChoiceView):
    title = "Checks"

    def build(self) -> pn.viewable.Viewable:
        clicks = {
            "sensitivity": (self._set_sliders, "Click a cell to set the sliders."),
            "ranking": (self._set_loss, "Click a loss to use it."),
        }
        self.panels = {
            check.name: CheckPanel(self.workspace, check, *clicks.get(check.name, ()))
            for check in CHECKS
        }
        self._running: object = None
        self.workspace.param.watch(self._pause_if_hidden, "view")
        places = (panel.layout for panel in self.panels.values())
        return pn.Column(result_downloads(self.workspace), *places, sizing_mode="stretch_width")

    def draw(self) -> None:
        self._catch_up(_SETTLE_SECONDS)

    def _catch_up(self, delay: float) -> None:
        """Show what is known, and run the first check that is not. Its end calls this again."""
        workspace = self.workspace
        analysis = workspace.choice
        for panel in self.panels.values():
            panel.draw(analysis)
        for panel in self.panels.values():
            if panel.check.applies(analysis) and panel.key != (key := panel.key_for(analysis)):
                if self._running != (panel, key) or not workspace.jobs.running(_JOB):
                    self._running = (panel, key)
                    self._run(panel, analysis, delay)
                return
        workspace.jobs.cancel(_JOB)

    def _run(self, panel: CheckPanel, analysis: ModelChoice, delay: float) -> None:
        def work(progress: Progress) -> object:
            try:
                return panel.check.run(analysis, progress)
            except InputError as error:
                return error

        def done(section: object) -> None:
            panel.keep(section, analysis)
            self._catch_up(0)

        def show(count: int, total: int) -> None:
            panel.status.display(progress_bar("Running", count, total))

        self.workspace.jobs.start(
            _JOB,
            work,
            done,
            progress=show,
            failed=lambda: done(InputError("It ended with an error.")),
            delay=delay,
            quiet=True,
        )

    def _pause_if_hidden(self, *_: object) -> None:
        if self.workspace.view != self.title:
            self.workspace.jobs.cancel(_JOB)
            self.forget()

    def _set_sliders(self, clicked: str) -> None:
        trim, quantile = map(float, clicked.split())
        loss, acceptance = self.workspace.question.loss, self.workspace.question.acceptance
        self.workspace.change(
            loss=replace(loss, trim=trim) if distance_of(loss).trimmed else loss,
            acceptance=replace(acceptance, quantile=quantile, tolerance=None),
        )

    def _set_loss(self, clicked: str) -> None:
        spectrum, weighted = clicked.split()
        if spectrum == "learned":
            self.workspace.set_loss(learned=True)
        else:
            self.workspace.set_loss(learned=False, spectrum=spectrum, weighted=weighted == "1")
