"""The first step: a file comes in, and the page says what was read from it."""

import re
from functools import partial

from eigentree.files import Selection, reading_of
from eigentree_dashboard.components.uploader import Uploader
from eigentree_dashboard.components.widgets import Menu, Piece, column, follow, line, progress_bar
from eigentree_dashboard.state.examples import TO_TRY
from eigentree_dashboard.state.loading import open_example, upload_observed
from eigentree_dashboard.views.data.grid import SheetGrid
from eigentree_dashboard.views.data.parts import PARTS, Fold, html
from eigentree_dashboard.views.data.state import DataState

_ABOUT = "A table of assemblages by types: CSV, TSV, Excel, ODS or PAST, just as it was published."
_TURN = re.compile(r"; --dates-run (\w+) turns that round")


class ReadStep(Piece):
    def __init__(self, state: DataState) -> None:
        workspace, reader = state.workspace, state.reader
        self._workspace, self._reader = workspace, reader
        self._grid = SheetGrid(workspace, reader)
        self._fold = Fold("Choose rows and columns", self._grid, on_open=self._grid.draw)
        self.said = html(on_click=self.clicked, css_classes=["reading"], min_height=20)
        self._busy = html(width=150, align="center")
        self._sheets = Menu("Sheet", lambda name: reader.select(Selection(sheet=name)), 150)
        uploader = partial(Uploader.of_one, workspace, look="text")
        label = "Drop a counts file here, or browse"
        counts = uploader("counts", label, reader.upload, look="zone", width=290)
        self._places = uploader("coordinates", "Add map coordinates", reader.place, width=160)
        graph = uploader(
            "graph", "Start from a graph", partial(upload_observed, workspace), width=145
        )
        self.layout = column(
            html(PARTS.step(1, "Read", _ABOUT), margin=(14, 10, 0, 10)),
            line(counts, self._sheets, self._places, graph, self._busy),
            self.said,
            self._fold,
        )
        follow(self._say, reader.param.sheet, reader.param.dataset, workspace.param.question)
        follow(self._draw, reader.param.sheet, reader.param.dataset)
        follow(self._draw_busy, reader.param.pending)

    def _draw_busy(self) -> None:
        self._busy.display(progress_bar("Reading") if self._reader.pending else "")

    def _draw(self) -> None:
        sheet = self._reader.sheet
        self._fold.layout.visible = self._places.visible = sheet is not None
        self._fold.set_open(bool(sheet and (sheet.problem or self._fold.is_open)))
        sheets = sheet.grid.sheets if sheet and sheet.grid.sheets[1:] else ()
        self._sheets.show({name: name for name in sheets}, sheet and sheet.grid.sheet)

    def _say(self) -> None:
        reader, sheet = self._reader, self._reader.sheet
        if reader.graph_only:
            self.said.display(PARTS.graph_alone(reader.dataset, reader.earlier))
        elif sheet and reader.dataset:
            said = reading.summary if (reading := reading_of(reader.dataset.counts)) else ""
            about = _TURN.sub("", said), _TURN.findall(said), reader.is_observed, TO_TRY
            self.said.display(PARTS.reading(reader.dataset, *about))
        elif sheet:
            self.said.display(PARTS.unread(sheet, reader.earlier))

    def clicked(self, action: str) -> None:
        match action:
            case "observe":
                self._reader.observe()
            case "earlier":
                self._reader.show(self._reader.earlier)
            case "unplace":
                self._reader.place(None)
            case "one-site":
                self._reader.change_selection(one_site=not self._reader.file.selection.one_site)
            case "forward" | "back":
                self._reader.change_selection(dates_run=action)
            case "undate":
                self._reader.change_selection(dates=None, dates_run=None)
            case "date":
                self._grid.pick_tool("dates")
                self._fold.set_open(True)
            case "merzbach":
                open_example(self._workspace, action)
