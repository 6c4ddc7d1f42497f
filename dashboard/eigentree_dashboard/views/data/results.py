"""The losses while the runs arrive, and then the verdict and the estimates."""

import panel as pn

from eigentree.choice import Estimates
from eigentree.figures import part
from eigentree.reference import table_parts
from eigentree_dashboard.components.downloads import DownloadButton
from eigentree_dashboard.components.widgets import note
from eigentree_dashboard.views.data.parts import PARTS, SMALL, column, fill, html, line
from eigentree_dashboard.views.data.state import DataState
from eigentree_dashboard.views.losses import LossesView

_ABOUT = "The spectral losses so far. The solid part, left of the dashed tolerance, is accepted."


class _LiveLosses(LossesView):
    """The Losses view's chart alone."""

    title = "Data"

    def build(self) -> pn.viewable.Viewable:
        super().build()
        return column(note(_ABOUT), self._plot)

    def draw(self) -> None:
        super().draw()
        self._plot.height = max(260, 58 * len(self.workspace.choice.models))


class Results(pn.viewable.Viewer):
    def __init__(self, state: DataState) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._state = state
        workspace, simulation = state.workspace, state.simulation
        self._awaiting = html(css_classes=["no-runs"])
        self._verdict = html(css_classes=["simulation-verdict"])
        self._tables = html(css_classes=["analysis"])
        self._losses = column()
        files = (
            ("Report", "report.html", state.finding.report),
            ("Table", "table.parquet", simulation.table_file),
            ("Its study", "study.toml", simulation.study_file),
        )
        self._buttons = [DownloadButton(workspace, *file, **SMALL) for file in files]
        onward = html(PARTS.onward(), self._go, align="center", styles={"flex": "1 1 300px"})
        self._parts = (self._verdict, self._losses, self._tables, line(*self._buttons, onward))
        self._answer = column()
        workspace.param.watch(self._draw, ["question", "choice", "view"])
        state.source.param.watch(self._draw, ["sheet", "graph_only"])
        state.finding.param.watch(self._draw, ["estimates", "stage"])
        simulation.param.watch(self._draw, "ending")
        self._draw()

    def _go(self, view: str) -> None:
        self._state.workspace.view = view

    def _draw(self, *_: object) -> None:
        state, workspace = self._state, self._state.workspace
        if workspace.view != "Data":
            return
        matched, choice, question = state.matched, workspace.choice, workspace.question
        with pn.io.hold():
            self._answer.visible, self._awaiting.visible = matched, not matched
            if not matched:
                # That an example's runs are not for the user's data goes without saying.
                own = state.source.is_observed and not question.cautions
                reasons = state.planner.objections(question) if own else []
                self._awaiting.display(PARTS.awaiting(state.source.graph_only, reasons))
                return
            fill(self._answer, *self._parts)
            learned = workspace.choice.distance.loss.learned
            self._verdict.display(part("headline", choice, workspace.colours))
            # The spectral loss's answer on the way would be taken for a glimpse of the verdict.
            self._verdict.visible = learned or not (
                state.simulation.analysing or state.finding.stage
            )
            self._losses.visible, self._tables.visible = not learned, learned
            self._buttons[-1].visible = any("study" in one for one in table_parts(question.pool))
            if learned:
                found = state.finding.estimates
                if isinstance(shown := found, Estimates):
                    shown = part("estimates", {shown.model: shown}, workspace.colours)
                posteriors = part("posteriors", choice, workspace.colours)
                self._tables.display(PARTS.analysis(posteriors, shown))
            elif not self._losses.objects:
                self._losses.append(_LiveLosses(workspace))

    def __panel__(self) -> pn.viewable.Viewable:
        return column(self._awaiting, self._answer)
