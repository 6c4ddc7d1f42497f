"""The Losses view: one distribution per model on a common axis."""

from eigentree.figures import losses_plot
from eigentree_dashboard.components.drawing import LivePlot
from eigentree_dashboard.components.widgets import column, heading
from eigentree_dashboard.views.choice_view import ChoiceView

_ABOUT = (
    "Each model's losses to the observation, as shares of its own runs. The dashed line is the "
    "tolerance, and the solid part left of it is accepted. Losses of 0 count in the first bar."
)


class LossesView(ChoiceView):
    title, size = "Losses", (1000, 510)

    def build(self) -> object:
        self._plot = LivePlot(self.workspace)
        return column(heading("Loss distributions", _ABOUT), self._plot)

    def draw(self) -> None:
        self._plot.show(losses_plot(self.workspace.choice, self.workspace.colours, self.size))
