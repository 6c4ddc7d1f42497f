"""One side of the Spectra view: a choice of graph, its drawing and its spectrum."""

from collections.abc import Callable
from functools import partial

from eigentree.figures import NEUTRAL
from eigentree.files import read_graph
from eigentree.summaries import Loss, spectrum_of
from eigentree.support import Floats, Graph, InputError, Progress, Upload, silent
from eigentree_dashboard.components.drawing import graph_card
from eigentree_dashboard.components.uploader import Uploader
from eigentree_dashboard.components.widgets import Html, Menu, Piece, column, row
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.spectra.pair import Pair

_INSTANT_NODES = 300
_PLAIN = {"first": NEUTRAL, "second": "#8a6fdf"}
"""For graphs that belong to no model."""
_Drawn = tuple[str, Floats | None, str]


class GraphPicker(Piece):
    def __init__(
        self, workspace: Workspace, pair: Pair, side: str, arrived: Callable[[], None]
    ) -> None:
        """`arrived` is called when the spectrum of a big graph is ready."""
        self._workspace, self._pair, self._side, self._arrived = workspace, pair, side, arrived
        self.colour, self.problem = _PLAIN[side], ""
        self._shown: object = None
        self._spectrum: Floats | None = None
        self._card = Html()
        self._menu = Menu(f"{side.capitalize()} graph", partial(setattr, pair, side))
        upload = Uploader.of_one(workspace, side, "Upload", self._upload, width=90)
        self.layout = column(row(self._menu, upload, margin=(8, 0, 0, 0)), self._card)

    def spectrum(self, loss: Loss) -> Floats | None:
        """Bring the drawing up to date. Without a spectrum to return, `problem` says why."""
        options = {title: name for name, title in self._pair.options(self._side).items()}
        self._menu.show(options, self._pair.shown(self._side))
        table, picked = self._workspace.choice.compared.table, self._pair.graph_or_row(self._side)
        shown = (picked, isinstance(picked, int) and table, loss.spectrum, loss.weighted)
        if shown != self._shown:
            self._shown = shown
            if isinstance(picked, int):
                self.colour = self._workspace.colours[table.model(picked)]
                self._load(table.graph(picked), loss)
            else:
                self.colour = _PLAIN[self._side]
                self._load(picked, loss)
        return self._spectrum

    def _load(self, graph: Graph, loss: Loss) -> None:
        colour, jobs, job = self.colour, self._workspace.jobs, f"{self._side} spectrum"

        def work(_: Progress) -> _Drawn:
            card = graph_card(graph, colour)
            try:
                return card, spectrum_of(graph, loss), ""
            except InputError as error:
                return card, None, str(error)

        def keep(result: _Drawn) -> None:
            card, self._spectrum, self.problem = result
            self._card.display(card)

        def arrived(result: _Drawn) -> None:
            keep(result)
            self._arrived()

        jobs.cancel(job)
        if len(graph) <= _INSTANT_NODES:
            keep(work(silent))
        else:
            keep(("", None, f"Computing the spectrum of {len(graph):,} nodes…"))
            jobs.start(job, work, arrived)

    def _upload(self, upload: Upload) -> None:
        self._workspace.jobs.start(
            f"{self._side} upload",
            lambda _: read_graph(upload),
            lambda graph: self._pair.upload(self._side, graph),
        )
