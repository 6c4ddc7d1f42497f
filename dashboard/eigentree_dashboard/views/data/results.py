"""The losses while the runs arrive, and then the verdict and the estimates."""

from functools import partial

from eigentree.figures import part
from eigentree.reference import table_parts
from eigentree_dashboard.components.check_panel import CheckRunner
from eigentree_dashboard.components.downloads import download_button
from eigentree_dashboard.components.estimates import EstimatesPanel
from eigentree_dashboard.components.widgets import Piece, column, fill, follow, line
from eigentree_dashboard.state.exports import report_file, table_file
from eigentree_dashboard.views.data.parts import PARTS, SMALL, html
from eigentree_dashboard.views.data.state import DataState
from eigentree_dashboard.views.losses import LossesView


class _LiveLosses(LossesView):
    title, size = "Data", (1000, 260)


class Results(Piece):
    def __init__(self, state: DataState) -> None:
        self._state = state
        workspace, simulation = state.workspace, state.simulation
        self._awaiting = html(css_classes=["no-runs"])
        self._verdict = html(css_classes=["simulation-verdict"])
        self._tables = html(css_classes=["analysis"])
        self._losses = column()
        files = (
            ("Report", "report.html", partial(report_file, workspace)),
            ("Table", "table.parquet", partial(table_file, workspace, whole=True)),
            ("Its study", "study.toml", simulation.study_file),
        )
        self._buttons = [download_button(workspace, *file, **SMALL) for file in files]
        go = partial(setattr, workspace, "view")
        onward = html(PARTS.onward(), go, align="center", styles={"flex": "1 1 300px"})
        self._estimates = EstimatesPanel(workspace)
        self._final = column(self._tables, self._estimates)
        self._parts = (self._verdict, line(*self._buttons, onward), self._losses, self._final)
        self._answer = column(visible=False)
        self.layout = column(self._awaiting, self._answer)
        self._runner = CheckRunner(
            workspace, [self._estimates], lambda: workspace.view == "Data" and state.matched
        )
        changes = workspace.param.choice, workspace.param.view, workspace.param.growing
        follow(self._draw, *changes, state.reader.param.dataset)
        state.reader.param.watch(self._runner.catch_up, "dataset")

    def _draw(self) -> None:
        state, workspace = self._state, self._state.workspace
        if workspace.view != "Data":
            return
        matched, choice, pool = state.matched, workspace.choice, workspace.question.pool
        self._answer.visible, self._awaiting.visible = matched, not matched
        if not matched:
            # That an example's runs are not for the user's data goes without saying.
            own = state.reader.is_observed and not pool.example_for
            reasons = pool.objections(workspace.question.dataset) if own else []
            self._awaiting.display(PARTS.awaiting(state.reader.graph_only, reasons))
            return
        fill(self._answer, *self._parts)
        self._verdict.display(part("headline", choice, workspace.colours))
        self._tables.display(part("posteriors", choice, workspace.colours))
        self._buttons[-1].visible = any("study" in one for one in table_parts(pool.table))
        # An answer on the way would be taken for a glimpse of the verdict.
        arriving = workspace.growing or workspace.answered.pool is not pool
        self._verdict.visible = self._final.visible = not arriving
        self._losses.visible = arriving
        if arriving and not self._losses.objects:
            self._losses.append(_LiveLosses(workspace))
