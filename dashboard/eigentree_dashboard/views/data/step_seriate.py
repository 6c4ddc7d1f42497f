"""The second step: the order, the graph or the map, each beside its Ford diagram."""

from typing import Any

import panel as pn

from eigentree import figures
from eigentree.files import csv_text, graph_bytes
from eigentree.seriation import METHODS
from eigentree.support import InputError
from eigentree_dashboard.components.drawing import PlotPane, graph_card
from eigentree_dashboard.components.widgets import Piece, column, follow, row
from eigentree_dashboard.state.exports import Work, ford_file
from eigentree_dashboard.views.data.parts import PARTS, html
from eigentree_dashboard.views.data.pictures import ORDERED
from eigentree_dashboard.views.data.seriation_bar import SeriationBar
from eigentree_dashboard.views.data.state import DataState

_SERIATE = (
    "Seriate",
    "The assemblages in order along one gradient, and the graph that links the most alike.",
)
_LOOK = ("Look", "A graph needs no seriation.")
_SCROLLING = {"max-height": "540px", "min-height": "380px", "overflow-y": "auto"}
_FRAME = {"border": "1px solid #8884", "border-radius": "8px"}
_WIDE = 760
"""A Ford diagram of more pixels has many types, whose headers would touch if it shrank much."""


class SeriateStep(Piece):
    def __init__(self, state: DataState) -> None:
        self._workspace = workspace = state.workspace
        self._reader, self._pictures = state.reader, state.pictures
        self._shown: object = None
        self._head = html(margin=(18, 10, 0, 10))
        self._alone = html(css_classes=["graph-alone"], max_width=760)
        self._bar = SeriationBar(state)
        self._titles = [html(on_click=self._clicked, margin=(4, 10, 0, 10)) for _ in range(2)]
        self._graph = html(on_click=self._clicked, css_classes=["seriation"])
        self._ranks = PlotPane(workspace, css_classes=["ranks"])
        self._ford = PlotPane(workspace, css_classes=["ford"])
        self._above_ranks, self._under_ford = pn.Spacer(height=0), column(self._ford)
        self._notes = html(css_classes=["seriation-notes"])
        self._right_sides: list[pn.Column] = []
        left = column(self._above_ranks, self._ranks, self._graph)
        titles, self._row = self._pair(*self._titles), self._pair(left, self._under_ford)
        card = column(titles, self._row, styles=_FRAME, margin=(2, 10))
        self._body = column(self._bar, card, self._notes)
        self.layout = column(self._head, self._alone, self._body)
        read, made = self._reader.param, self._pictures.param
        changes = made.ordered, made.problem, made.drawings
        follow(self._draw, *changes, read.sheet, read.dataset, read.pending)

    def _pair(self, left: Any, right: Any) -> pn.Row:
        narrow = column(left, styles={"flex": "2 1 0", "min-width": "250px"})
        wide = column(right, styles={"flex": "3 1 0", "min-width": "0", "overflow-x": "auto"})
        self._right_sides.append(wide)
        return row(narrow, wide)

    def _clicked(self, clicked: str) -> None:
        if clicked.isdecimal():
            self._pictures.extend_to(int(clicked))
        elif clicked == "longest":
            self._pictures.mark()
        else:
            with self._workspace.attempt("save"):
                self._workspace.downloads.start(*self.file(clicked))

    def file(self, file: str) -> tuple[str, Work]:
        pictures, (name, suffix) = self._pictures, file.split(".")
        dataset, order = pictures.dataset, pictures.ordered and pictures.ordered.order
        rows = order if pictures.tab in ORDERED else pictures.path
        if dataset and name == "ford" and rows:
            return ford_file(dataset.counts, rows, file)
        if suffix in ("svg", "pdf"):
            plot = pictures.figure(name)
            return file, lambda _: figures.picture_bytes(plot, f".{suffix}")
        if order and suffix == "csv":
            return file, lambda _: csv_text(order.to_frame().reset_index()).encode()
        if dataset and suffix == "gml":
            return file, lambda _: graph_bytes(dataset.placed, ".gml")
        raise InputError("There is nothing to save yet.")

    def _draw(self) -> None:
        alone, pictures = self._reader.graph_only, self._pictures
        dataset, tab, ordered = pictures.dataset, pictures.tab, pictures.ordered
        self.layout.visible = alone or dataset is not None
        self._alone.visible, self._body.visible = alone, dataset is not None
        self._head.display(PARTS.step(2, *(_LOOK if alone else _SERIATE)))
        if alone and self._shown is not self._reader.dataset:
            self._shown = self._reader.dataset
            self._alone.display(graph_card(self._reader.dataset.graph, size=(740, 320)))
        if dataset is None:
            return
        self._bar.draw()
        rule = METHODS[dataset.data.seriation["method"]].description
        self._titles[0].display(PARTS.left_title(tab, dataset, ordered))
        self._titles[1].display(PARTS.ford_title(tab, pictures, ordered))
        self._notes.display(PARTS.seriation_notes(tab, pictures, rule, ordered, pictures.problem))
        showing = (ordered,) if tab in ORDERED else (pictures.drawings, pictures.path)
        if (shown := (tab, dataset, *showing)) != self._shown:
            self._shown = shown
            self._draw_pictures()

    def _draw_pictures(self) -> None:
        pictures = self._pictures
        ford, ranks, graph = None, None, ""
        alone = pictures.tab == "correspondence"  # Its names need the room.
        self._row.styles = _SCROLLING | ({"max-height": "none"} if alone else {})
        if (drawing := pictures.drawings.get(pictures.tab)) and pictures.path:
            graph = figures.with_path(drawing, pictures.path).svg(clickable=True)
            ford = pictures.figure("ford")
        elif pictures.tab in ORDERED and pictures.ordered:
            ford, ranks = None if alone else pictures.figure("ford"), pictures.figure(pictures.tab)
        self._graph.display(graph)
        # Level with the Ford diagram's rows, which start under its headers.
        self._above_ranks.height = round(ford.size[1] - ranks.size[1]) if ford and ranks else 0
        # A wide diagram takes room from its neighbour, and then scrolls.
        width = ford.size[0] if ford else 0
        least, share = (0.85, 4.6) if width > _WIDE else (0.62, 3)
        self._under_ford.min_width = round(least * width)
        for side in self._right_sides:
            side.param.update(styles=side.styles | {"flex": f"{share} 1 0"}, visible=not alone)
        self._ranks.show(ranks)
        self._ford.show(ford)
