"""Plots and drawings of graphs, as pieces of the page."""

from typing import Any

import panel as pn
from markupsafe import Markup

from eigentree.figures import NEUTRAL, Plot, bokeh_figure, node_link, part, redraw
from eigentree.support import Graph
from eigentree_dashboard.components.theme import INKS
from eigentree_dashboard.components.widgets import Html, Piece, column
from eigentree_dashboard.state.workspace import Workspace


class PlotPane(Piece):
    """Shows a `Plot` with hover and zoom, once the page has answered what is waiting."""

    def __init__(self, workspace: Workspace, *, aligned: bool = True, **layout: Any) -> None:
        """If `aligned`, its frame lines up with those of its neighbours."""
        self._workspace, self._aligned = workspace, aligned
        self.plot: Plot | None = None
        self._place = column(margin=0)
        self._under = Html(margin=(2, 0))
        self.layout = column(self._place, self._under, margin=(4, 10), visible=False, **layout)
        workspace.param.watch(self._render, "dark")

    def show(self, plot: Plot | None) -> None:
        if plot is not self.plot:
            self.plot = plot
            self.layout.visible = plot is not None
            self._render()

    def _render(self, *_: object) -> None:
        plot, ink, job = self.plot, INKS[self._workspace.dark], f"plot {id(self)}"
        if plot is None:
            self._workspace.jobs.cancel(job)
            self._place.objects = []
            self._under.display("")
            return

        def place(_: object) -> None:
            figure = bokeh_figure(plot, ink)
            figure.frame_align = self._aligned
            self._place.objects = [pn.pane.Bokeh(figure, margin=0)]
            self._under.display(part("key", plot))

        # The room is kept meanwhile, so that the page does not jump.
        self._place.min_height = 0 if plot.to_scale else round(plot.size[1])
        self._workspace.jobs.start(job, lambda _: None, place)


class LivePlot(Piece):
    """Shows a `Plot` that follows a slider. Its figure is built once, and its data replaced."""

    def __init__(self, workspace: Workspace, **layout: Any) -> None:
        self._workspace = workspace
        self._plot: Plot | None = None
        self.layout = pn.pane.Bokeh(sizing_mode="stretch_width", **layout)
        workspace.param.watch(self._render, "dark")

    def show(self, plot: Plot) -> None:
        self._plot = plot
        if self.layout.object is None:
            self._render()
        else:
            redraw(self.layout.object, plot, INKS[self._workspace.dark])

    def _render(self, *_: object) -> None:
        ink = INKS[self._workspace.dark]
        self.layout.object = self._plot and bokeh_figure(self._plot, ink, zoom=False)


def graph_card(
    graph: Graph, colour: str = NEUTRAL, *, size: tuple[int, int] = (540, 270)
) -> Markup:
    """For an `Html` to show. `size` sets the shape; the drawing scales to the width it is given."""
    template = Markup(
        '<figure class="card"><figcaption><b>{}</b><span>{:,} nodes, {:,} edges</span>'
        "</figcaption>{}</figure>"
    )
    drawing = node_link(graph, size, colour=colour).svg()
    return template.format(graph.name, len(graph), graph.number_of_edges(), drawing)
