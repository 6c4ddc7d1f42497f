"""The third step: one button, from the data to a verdict and a report."""

import panel_material_ui as pmui

from eigentree_dashboard.components.widgets import Piece, column, follow, line, progress_bar
from eigentree_dashboard.views.data.form import StudyForm
from eigentree_dashboard.views.data.parts import PARTS, html
from eigentree_dashboard.views.data.results import Results
from eigentree_dashboard.views.data.state import DataState

_ABOUT = (
    "Analyse simulates models to match, says which the data favour, and writes a report. "
    "Simulate only makes the runs."
)


class DecideStep(Piece):
    def __init__(self, state: DataState) -> None:
        self._state = state
        simulation = state.simulation
        analyse = self._analyse = pmui.Button(label="Analyse", width=150, align="center")
        simulate = pmui.Button(label="Simulate", variant="text", align="center", margin=(10, 0))
        analyse.on_click(lambda _: simulation.start(analyse=True))
        simulate.on_click(lambda _: simulation.start(analyse=False))
        # Apart from the bar, whose next redraw would swallow a click that is under way.
        self._cancel = pmui.Button(label="Cancel", variant="outlined", align="center")
        self._cancel.on_click(lambda _: simulation.cancel())
        self._status = html(
            css_classes=["simulation-status"], align="center", styles={"flex": "1 1 300px"}
        )
        self._warnings = html(css_classes=["early-warnings"], margin=(0, 10))
        self.layout = column(
            html(PARTS.step(3, "Decide", _ABOUT), margin=(18, 10, 0, 10)),
            line(analyse, simulate, self._cancel, self._status),
            self._warnings,
            StudyForm(state),
            Results(state),
            css_classes=["decide"],
        )
        changes = simulation.param.activity, simulation.param.remark, simulation.param.warnings
        follow(self._draw, *changes, state.reader.param.dataset, state.workspace.param.question)
        follow(self._answer_request, state.workspace.param.request)

    def _answer_request(self) -> None:
        """The sidebar asks for models to match the observed data."""
        workspace = self._state.workspace
        if workspace.request == ("Data", "simulate"):
            self._state.reader.show(workspace.question.dataset.file)
            workspace.jobs.on_page(self._analyse.focus)  # Which scrolls to it.

    def _draw(self) -> None:
        state, simulation = self._state, self._state.simulation
        activity = simulation.activity
        self.layout.visible = state.reader.dataset is not None or activity is not None
        self._status.display(progress_bar(*activity) if activity else simulation.status)
        self._cancel.visible = activity is not None
        said = () if state.workspace.growing else state.workspace.choice.cautions
        self._warnings.display(PARTS.cautions([w for w in simulation.warnings if w not in said]))
