"""Checks on the page: each one's question, what it found and its plots, worked out in turn."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import panel_material_ui as pmui
from markupsafe import Markup

from eigentree.checks import Check
from eigentree.figures import Plot, check_parts, figures_of
from eigentree.support import InputError, Progress
from eigentree_dashboard.components.drawing import PlotPane
from eigentree_dashboard.components.widgets import (
    FRAME,
    Html,
    Piece,
    column,
    heading,
    progress_bar,
    row,
)
from eigentree_dashboard.state.jobs import SETTLE_SECONDS
from eigentree_dashboard.state.workspace import Workspace

_BODY = Markup('<div id="check-{}" class="{}">{}</div>')


class Outcome(NamedTuple):
    found: Any
    """Or the InputError that says why nothing was."""
    plots: Mapping[str, Plot] = {}


class CheckPanel(Piece):
    def __init__(
        self,
        workspace: Workspace,
        check: Check,
        on_click: Callable[[str], None] | None = None,
        hint: str = "",
    ) -> None:
        """What takes clicks marks the present settings, and so is redrawn at every change."""
        self.check, self.workspace, self._live = check, workspace, bool(hint)
        self.outcome = Outcome(None)
        self._found_for: object = None
        self._drawn: object = None
        self._asked_for: object = None
        self.status = Html(width=190, height=20, align="end")
        self.body, self._said = Html(on_click=on_click or self._accept), Markup()
        self._table = Html(styles=_share(380), align="center", visible=False)
        self._panes: dict[str, PlotPane] = {}
        # Bokeh never lays out a chart in a FlexBox if the view has another outside one.
        self._row = row(self._table, styles={"flex-wrap": "wrap", "align-items": "center"})
        self._folded = column(margin=0)
        self._unfold = pmui.Switch(label="Show every summary", size="small")
        self._unfold.param.watch(lambda _: self._show_plots(), "value")
        self._results = column(self._row, self._folded, margin=0)
        title = heading(check.question, f"{check.about} {hint}", margin=(18, 10, 2, 10))
        self.layout = column(row(title, self.status), self.body, self._results)

    @property
    def name(self) -> str:
        """That under which the workspace remembers its last outcome."""
        return self.check.name

    @property
    def is_fresh(self) -> bool:
        return self._found_for == self.key()

    def key(self) -> object:
        choice = self.workspace.choice
        return choice.data, choice.table, self.workspace.colours, self.check.depends_on(choice)

    def prepare(self) -> Callable[[Progress], Any]:
        """The work, holding the present answer."""
        return partial(self.check.run, self.workspace.choice)

    def invitation(self) -> tuple[str, str] | None:
        """Why the work waits for a click, and the words to click."""
        return None

    def _accept(self, _: str) -> None:
        self._asked_for = self.key()
        self.workspace.param.trigger("choice")

    def follow(self) -> bool:
        """Draw what is known, and say if more is due. An outdated result stays, faded."""
        self.layout.visible = applies = self.check.applies(self.workspace.choice)
        if not applies:
            return False
        key, (known_for, known) = self.key(), self.workspace.worked.found.get(self.name, (0, 0))
        if key == known_for and (key != self._found_for or known is not self.outcome):
            self._found_for, self.outcome, self._drawn = key, known, None
            self._show_plots()
        fresh, found = self._found_for == key, self.outcome.found
        waits = None if fresh or self._asked_for == key else self.invitation()
        if self._live or self._drawn != (key, fresh, waits):
            self._drawn = key, fresh, waits
            if fresh:
                given = found, self.workspace.colours, self.workspace.choice
                name = "skipped" if isinstance(found, InputError) else self.check.name
                self._said, table = check_parts(name, *given)
                self._table.display(table)
                self._table.visible = bool(table.strip())
            state = "fresh" if fresh else "stale"
            said = _BODY.format(self.check.name, state, self._said)
            self.body.display(FRAME.invitation(*waits) if waits else said)
            self._results.styles = {"opacity": "1" if fresh else "0.45"}
            self.status.display("" if fresh or waits else progress_bar("Waiting"))
        return not (fresh or waits)

    def _show_plots(self) -> None:
        plots = {name: plot for name, plot in self.outcome.plots.items() if not plot.folded}
        folded = [name for name in self.outcome.plots if name not in plots]
        shown = self.outcome.plots if self._unfold.value else plots
        for name in shown.keys() - self._panes.keys():
            self._panes[name] = PlotPane(self.workspace, aligned=False)
        for name, pane in self._panes.items():
            pane.show(shown.get(name))
        for name, plot in plots.items():
            self._panes[name].layout.styles = _share(plot.size[0], plot.to_scale)
        self._row.objects = [*(self._panes[name].layout for name in plots), self._table]
        unfolded = (self._panes[name].layout for name in folded if name in shown)
        self._folded.objects = [self._unfold, *unfolded] if folded else []


class CheckRunner:
    """Works out the first of its panels that is due, once there is a verdict and while `wanted`."""

    def __init__(
        self, workspace: Workspace, panels: Sequence[CheckPanel], wanted: Callable[[], bool]
    ) -> None:
        self._workspace, self._panels, self._wanted = workspace, panels, wanted
        self._job, self._running = f"checks {id(self)}", object()
        workspace.param.watch(self.catch_up, ["choice", "view"])
        self.catch_up()

    def catch_up(self, *_: object, delay: float = SETTLE_SECONDS) -> None:
        jobs = self._workspace.jobs
        due = [panel for panel in self._panels if panel.follow()] if self._wanted() else []
        if not (due and self._workspace.choice.checked):
            jobs.cancel(self._job)
        elif self._running != (due[0], due[0].key()) or not jobs.running(self._job):
            self._run(due[0], delay)

    def _run(self, panel: CheckPanel, delay: float) -> None:
        find, name, key = panel.prepare(), panel.name, panel.key()
        self._running = panel, key
        choice, colours = self._workspace.choice, self._workspace.colours

        def work(progress: Progress) -> Outcome:
            found = find(progress)
            return Outcome(found, figures_of(panel.check.name, found, choice, colours))

        def done(outcome: Outcome) -> None:
            self._workspace.worked.found[name] = key, outcome
            self.catch_up(delay=0)

        self._workspace.jobs.start(
            self._job,
            work,
            done,
            progress=lambda *count: panel.status.display(progress_bar("Running", *count)),
            failed=lambda: done(Outcome(InputError("It ended with an error."))),
            refused=lambda error: done(Outcome(error)),
            delay=delay,
            quiet=True,
        )


def _share(width: float, to_scale: bool = False) -> dict[str, str]:
    """A row wraps before any of its parts gets much less than the width it was made for."""
    widest = f"{width:.0f}px" if to_scale else "none"
    return {"flex": f"{width} 1 {0.8 * width:.0f}px", "min-width": "0", "max-width": widest}
