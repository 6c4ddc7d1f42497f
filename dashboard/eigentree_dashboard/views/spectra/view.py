"""The two spectra, each rank's share of the loss, and the loss against the trim."""

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource, HoverTool, Range1d
from bokeh.plotting import figure

from eigentree.choice import trim_curve
from eigentree.figures import NEUTRAL, spectrum_bars
from eigentree.summaries import Comparison, compare_spectra, kind_of
from eigentree_dashboard.components.theme import ACCENT, chart, set_data
from eigentree_dashboard.components.widgets import Html, column, frame_part, row
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.choice_view import ChoiceView
from eigentree_dashboard.views.spectra.pair import Pair
from eigentree_dashboard.views.spectra.picker import GraphPicker

_TRIMS = np.linspace(0.05, 1, 96).round(2)
_BAR_COLUMNS = ("x", "rank", "value", "colour", "alpha")


class SpectraView(ChoiceView):
    title = "Spectra"

    def __init__(self, workspace: Workspace) -> None:
        self.pair = Pair(workspace)
        super().__init__(workspace)
        self.pair.param.watch(self.redraw, ["first", "second"])

    def build(self) -> pn.viewable.Viewable:
        self._pickers = [
            GraphPicker(self.workspace, self.pair, side, self.redraw)
            for side in ("first", "second")
        ]
        self.heading = Html(margin=(10, 10, 0, 10))
        self._bars = [ColumnDataSource({name: [] for name in _BAR_COLUMNS}) for _ in range(3)]
        self._cut = ColumnDataSource({"x": []})
        self._curve, self._here = (ColumnDataSource({"x": [], "y": []}) for _ in range(2))
        self._ranks = Range1d()
        self._curve_for: object = None
        self._spectra = self._bar_chart("Eigenvalue", self._bars[:2], 0.4)
        shares = self._bar_chart("Share of the loss (%)", self._bars[2:], 0.7)
        curve = chart("Trim", "Loss", 250, x_range=(0.03, 1.02))
        for plot in (shares, curve):
            plot.y_range.update(start=0)
        curve.step("x", "y", mode="before", color=NEUTRAL, line_width=2, source=self._curve)
        curve.scatter("x", "y", color=ACCENT, size=10, source=self._here)
        plots = [
            pn.pane.Bokeh(plot, sizing_mode="stretch_width", styles={"flex": f"{share} 1 0"})
            for plot, share in ((self._spectra, 5), (shares, 3), (curve, 3))
        ]
        return column(self.heading, row(*self._pickers), row(*plots))

    def _bar_chart(self, y_label: str, sources: list[ColumnDataSource], width: float) -> figure:
        plot = chart("Rank", y_label, 250, x_range=self._ranks)
        look = {"fill_color": "colour", "fill_alpha": "alpha", "line_color": None}
        drawn = [plot.vbar("x", width, "value", source=source, **look) for source in sources]  # type: ignore[arg-type]
        plot.vspan(x="x", color=NEUTRAL, line_dash="dashed", line_width=2, source=self._cut)
        plot.add_tools(HoverTool(renderers=[*drawn], tooltips="Rank @rank: @value{0.[0000]}"))
        plot.xgrid.visible = False
        return plot

    def draw(self) -> None:
        loss, groups = self.workspace.answered.spectral, self.workspace.choice.groups
        first, second = (picker.spectrum(loss) for picker in self._pickers)
        if first is None or second is None:
            self.heading.display(frame_part("no_loss", [p.problem for p in self._pickers]))
            for source in (*self._bars, self._cut, self._curve, self._here):
                set_data(source, **{str(name): [] for name in source.data})
            self._curve_for = None
            return
        comparison = compare_spectra(first, second, loss)
        self.heading.display(frame_part("comparison", comparison, kind_of(loss), groups))
        self._spectra.yaxis.axis_label = kind_of(loss).axis
        self._draw_bars(comparison)
        set_data(self._here, x=[loss.trim], y=[comparison.loss])
        if self._curve_for != (key := (first.tobytes(), second.tobytes(), loss.end)):
            self._curve_for = key
            set_data(self._curve, x=_TRIMS.tolist(), y=trim_curve(comparison, _TRIMS).tolist())

    def _draw_bars(self, comparison: Comparison) -> None:
        colours = [*(picker.colour for picker in self._pickers), ACCENT]
        for source, bars, colour in zip(
            self._bars, spectrum_bars(comparison), colours, strict=True
        ):
            columns = {name: values.tolist() for name, values in vars(bars).items()}
            set_data(source, **columns, colour=[colour] * len(bars.x))
        set_data(self._cut, x=[comparison.k + 0.5])
        self._ranks.update(start=0.3, end=max(len(comparison.first), len(comparison.second)) + 0.8)
