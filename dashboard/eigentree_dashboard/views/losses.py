"""The Losses view: one distribution per model on a common axis."""

from typing import Any

import panel as pn
from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, CustomJSTickFormatter, Range1d

from eigentree.figures import NEUTRAL, labels, loss_ridges
from eigentree_dashboard.components.theme import INKS, chart, set_data
from eigentree_dashboard.components.widgets import column, heading
from eigentree_dashboard.views.choice_view import ChoiceView

_SHAPE, _LABEL = ("x", "y", "colour"), ("left", "base", "label")
_ABOUT = (
    "Each model's losses to the observation, as shares of its own runs. The dashed line is the "
    "tolerance, and the solid part left of it is accepted. Losses of 0 count in the first bar."
)


class LossesView(ChoiceView):
    title, least_height = "Losses", 510

    def build(self) -> pn.viewable.Viewable:
        self._ridges = ColumnDataSource({name: [] for name in _SHAPE})
        self._accepted = ColumnDataSource({name: [] for name in _SHAPE + _LABEL})
        self._mark = ColumnDataSource({"x": []})
        self._x, self._y = Range1d(start=0.1, end=10), Range1d()
        plot = chart(
            "Loss (logarithmic)", "", 0, x_axis_type="log", x_range=self._x, y_range=self._y
        )
        plot.yaxis.visible = plot.ygrid.visible = False
        plot.xaxis.formatter = CustomJSTickFormatter(code="return `${+tick.toPrecision(3)}`")
        plot.patches("x", "y", color="colour", fill_alpha=0.2, line_width=1.5, source=self._ridges)
        # What follows the tolerance is on the top layer, which is repainted without the rest.
        moving: dict[str, Any] = {"level": "overlay", "source": self._accepted}
        plot.patches("x", "y", fill_color="colour", line_color=None, **moving)
        dashed: dict[str, Any] = {"color": NEUTRAL, "line_dash": "dashed", "line_width": 2}
        plot.vspan(x="x", level="overlay", source=self._mark, **dashed)
        names = plot.text(
            "left", "base", "label", x_offset=6, text_baseline="top", text_font_size="13px",
            text_font=value("Roboto, sans-serif"), **moving,
        )  # fmt: skip

        def recolour(*_: object) -> None:
            names.glyph.text_color = INKS[self.workspace.dark]

        self.workspace.param.watch(recolour, "dark")
        recolour()
        self._plot = plot
        return column(heading("Loss distributions", _ABOUT), plot)

    def draw(self) -> None:
        choice = self.workspace.choice
        ridges, models = loss_ridges(choice), choice.models
        low, high = ridges.limits
        left = low * (low / high) ** 0.2  # Room for the labels.
        # Arrays travel as bytes. Lists are written out number by number, which takes longer.
        colours = [self.workspace.colours[name] for name in models]
        set_data(self._ridges, x=ridges.x, y=ridges.y, colour=colours)
        set_data(
            self._accepted,
            x=ridges.accepted_x,
            y=ridges.y,
            colour=colours,
            left=[left] * len(models),
            base=[-row - 0.25 for row in range(len(models))],
            label=[
                f"{name}\n{result.accepted:,} of {result.simulated:,} accepted"
                for name, result in zip(labels(models), models.values(), strict=True)
            ],
        )
        set_data(self._mark, x=[ridges.cut])
        self._x.update(start=left, end=high)
        self._y.update(start=-len(models) - 0.03, end=0)
        self._plot.height = max(self.least_height, 58 * len(models))
