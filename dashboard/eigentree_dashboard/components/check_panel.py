"""One check's place on the page: its question, what it found, and its plots."""

from collections.abc import Callable

import panel as pn
import panel_material_ui as pmui
from markupsafe import Markup

from eigentree.checks import Check
from eigentree.choice import Fit, ModelChoice
from eigentree.figures import check_parts, every_summary, figures_of, part
from eigentree.support import InputError
from eigentree_dashboard.components.drawing import PlotPane
from eigentree_dashboard.components.widgets import Html, progress_bar
from eigentree_dashboard.state.workspace import Workspace

_TITLE = Markup('<h3>{}</h3><p class="note">{} {}</p>')
_FRAME = Markup('<div id="check-{}" class="{}">{}</div>')


class CheckPanel:
    def __init__(
        self,
        workspace: Workspace,
        check: Check,
        on_click: Callable[[str], None] | None = None,
        hint: str = "",
    ) -> None:
        self.check, self._workspace, self._hint = check, workspace, hint
        self.key: object = None
        """What `section` was worked out for."""
        self.section: object = None
        self.status = Html(width=190, height=20, align="end")
        self._title = Html(margin=(18, 10, 2, 10))
        self._body = Html(on_click=on_click)
        self._table = Html(styles=_share(380), align="center", visible=False)
        self._finding = Markup()
        self._panes: dict[str, PlotPane] = {}
        self._row = pn.FlexBox(self._table, sizing_mode="stretch_width", align_items="center")
        self._unfold = pmui.Switch(label="Show every summary", size="small")
        self._unfold.param.watch(lambda _: self._show_plots(), "value")
        self._folded = pn.Column(sizing_mode="stretch_width", margin=0)
        self._results = pn.Column(self._row, self._folded, sizing_mode="stretch_width", margin=0)
        self.layout = pn.Column(
            pn.Row(self._title, self.status, sizing_mode="stretch_width"),
            self._body,
            self._results,
            sizing_mode="stretch_width",
        )

    def key_for(self, analysis: ModelChoice) -> object:
        return analysis.data, analysis.table, self.check.depends_on(analysis)

    def keep(self, section: object, analysis: ModelChoice) -> None:
        self.section, self.key, self._analysis = section, self.key_for(analysis), analysis
        self._show_plots()

    def draw(self, analysis: ModelChoice) -> None:
        """An outdated result stays, faded, so that the page does not jump."""
        check, section = self.check, self.section
        self.layout.visible = check.applies(analysis)
        if not self.layout.visible:
            return
        self._title.display(_TITLE.format(check.question, check.about, self._hint))
        fresh = self.key == self.key_for(analysis)
        if fresh:
            self._finding, table = part("skipped", section), Markup()
            if not isinstance(section, InputError):
                colours = self._workspace.colours
                self._finding, table = check_parts(check.name, section, colours, analysis)
            self._table.display(table)
            self._table.visible = bool(table.strip())
        self._body.display(_FRAME.format(check.name, "fresh" if fresh else "stale", self._finding))
        self._results.styles = {"opacity": "1" if fresh else "0.45"}
        self.status.display("" if fresh else progress_bar("Waiting"))

    def _show_plots(self) -> None:
        found, colours, figures, folded = self.section, self._workspace.colours, {}, {}
        if not isinstance(found, InputError):
            figures = figures_of(self.check.name, found, self._analysis, colours)
        if isinstance(found, tuple) and isinstance(found[0], Fit):
            folded = every_summary(found[0], colours)
        shown = {**figures, **(folded if self._unfold.value else {})}
        for name in shown.keys() - self._panes.keys():
            self._panes[name] = PlotPane(self._workspace)
        for name, pane in self._panes.items():
            pane.show(shown.get(name))
        for name, plot in figures.items():
            self._panes[name].layout.styles = _share(plot.size[0])
        self._row.objects = [*(self._panes[name].layout for name in figures), self._table]
        unfolded = (self._panes[name].layout for name in folded if name in shown)
        self._folded.objects = [self._unfold, *unfolded] if folded else []


def _share(width: float) -> dict[str, str]:
    """A row wraps before any of its parts gets much less than the width it was made for."""
    return {"flex": f"{width} 1 {0.8 * width:.0f}px", "min-width": "0"}
