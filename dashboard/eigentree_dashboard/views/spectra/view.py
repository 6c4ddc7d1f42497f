"""The two spectra, each rank's share of the loss, and the loss against the trim."""

import numpy as np

from eigentree.choice import trim_curve
from eigentree.figures import shares_plot, spectra_plot, trim_plot
from eigentree.summaries import compare_spectra, kind_of
from eigentree_dashboard.components.drawing import LivePlot
from eigentree_dashboard.components.theme import ACCENT
from eigentree_dashboard.components.widgets import FRAME, Html, column, row
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.choice_view import ChoiceView
from eigentree_dashboard.views.spectra.pair import Pair
from eigentree_dashboard.views.spectra.picker import GraphPicker

_TRIMS = np.linspace(0.05, 1, 96).round(2)


class SpectraView(ChoiceView):
    title = "Spectra"

    def __init__(self, workspace: Workspace) -> None:
        self.pair = Pair(workspace)
        super().__init__(workspace)
        self.pair.param.watch(lambda *_: self.redraw(), ["first", "second"])

    def build(self) -> object:
        self._pickers = [
            GraphPicker(self.workspace, self.pair, side, self.redraw)
            for side in ("first", "second")
        ]
        self.heading = Html(margin=(10, 10, 0, 10))
        self._curve_for: object = None
        self._plots = [LivePlot(self.workspace, styles={"flex": f"{n} 1 0"}) for n in (4, 3, 3)]
        self._row = row(*self._plots)
        return column(self.heading, row(*self._pickers), self._row)

    def draw(self) -> None:
        loss, groups = self.workspace.answered.spectral, self.workspace.choice.groups
        first, second = (picker.spectrum(loss) for picker in self._pickers)
        self._row.visible = first is not None and second is not None
        if first is None or second is None:
            self.heading.display(FRAME.no_loss([p.problem for p in self._pickers]))
            return
        pair, (spectra, shares, curve) = compare_spectra(first, second, loss), self._plots
        if self._curve_for != (key := (first.tobytes(), second.tobytes(), loss.end)):
            self._curve_for, self._losses = key, trim_curve(pair, _TRIMS)
        self.heading.display(FRAME.comparison(pair, kind_of(loss), groups))
        spectra.show(spectra_plot(pair, [picker.colour for picker in self._pickers]))
        shares.show(shares_plot(pair, ACCENT))
        curve.show(trim_plot(pair, _TRIMS, self._losses, ACCENT))
