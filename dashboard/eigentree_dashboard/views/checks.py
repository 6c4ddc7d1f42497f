"""The Checks view: reasons to trust or doubt the result, rerun when a setting affects them."""

from functools import partial

from eigentree.checks import CHECKS
from eigentree_dashboard.components.check_panel import CheckPanel, CheckRunner
from eigentree_dashboard.components.downloads import download_button
from eigentree_dashboard.components.widgets import Piece, column, line
from eigentree_dashboard.state.exports import losses_file, report_file, table_file
from eigentree_dashboard.state.workspace import Workspace

_FILES = (
    ("Report", "report.html", report_file),
    ("Losses as CSV", "losses.csv", losses_file),
    ("Figures as SVG", "figures.zip", partial(report_file, name="figures.zip")),
    ("Reference table", "table.parquet", table_file),
)


class ChecksView(Piece):
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        clicks = {
            "sensitivity": (self._set_sliders, "Click a cell to set the sliders."),
            "ranking": (self._set_loss, "Click a loss to use it."),
        }
        self.panels = {c.name: CheckPanel(workspace, c, *clicks.get(c.name, ())) for c in CHECKS}
        self.buttons = [
            download_button(workspace, label, name, partial(make, workspace), margin=(10, 0, 0, 10))
            for label, name, make in _FILES
        ]
        self.buttons[0].variant = "contained"
        CheckRunner(workspace, [*self.panels.values()], lambda: workspace.view == "Checks")
        self.layout = column(line(*self.buttons), *self.panels.values())

    def _set_sliders(self, clicked: str) -> None:
        trim, quantile = map(float, clicked.split())
        if self._workspace.choice.distance.trimmed:
            self._workspace.set_loss(trim=trim)
        self._workspace.set_acceptance(quantile=quantile, tolerance=None)

    def _set_loss(self, clicked: str) -> None:
        spectrum, weighted = clicked.split()
        if spectrum == "learned":
            self._workspace.set_loss(True)
        else:
            self._workspace.set_loss(False, spectrum=spectrum, weighted=weighted == "1")
