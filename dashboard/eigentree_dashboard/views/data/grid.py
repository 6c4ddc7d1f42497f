"""The sheet's cells, on which clicks say what the table is, and the options that need no click."""

import shlex
from dataclasses import replace
from functools import partial
from typing import Any

import panel_material_ui as pmui

from eigentree.files import Selection
from eigentree.support import InputError
from eigentree_dashboard.components.widgets import Controls, Piece, column, line
from eigentree_dashboard.state.workspace import Workspace
from eigentree_dashboard.views.data.design import number
from eigentree_dashboard.views.data.marking import BY_ROW, TOOLS, Marking
from eigentree_dashboard.views.data.parts import PARTS, SMALL, html, number_field, set_text
from eigentree_dashboard.views.data.reader import Reader

_PAGE = {"rows": 120, "columns": 80}
_UNSAID = "-"
_REPEATS = {"Refuse": _UNSAID, "Add their rows": "add", "Keep them apart": "keep"}
_RUNS = {"As they seem": _UNSAID, "Forward": "forward", "Back": "back"}
_UNITS = {"By the titles": _UNSAID, "Metres": "metres", "Degrees": "degrees"}


class SheetGrid(Piece):
    def __init__(self, workspace: Workspace, reader: Reader) -> None:
        self._workspace, self._reader = workspace, reader
        self._marking, self._controls = Marking(), Controls()
        self._first = dict.fromkeys(_PAGE, 0)
        self._cells_of: object = None
        self._tools = html(on_click=self.pick_tool, css_classes=["sheet-tools"])
        self._cells = html(on_click=self._clicked, css_classes=["sheet-grid"])
        self._under = html(on_click=self._turn, css_classes=["sheet-options"])
        self._least = number_field("Fewest sherds", width=120)
        self._options = {
            "transpose": pmui.Checkbox(label="Types are rows", **SMALL),
            "no_header": pmui.Checkbox(label="No header", **SMALL),
            "repeats": pmui.Select(label="Repeated names", options=_REPEATS, width=160, **SMALL),
            "units": pmui.Select(label="Map units", options=_UNITS, width=140, **SMALL),
            "dates_run": pmui.Select(label="Dates run", options=_RUNS, width=140, **SMALL),
        }
        for key, widget in self._options.items():
            widget.css_classes = [f"select-{key}"]
            self._controls.on(widget, partial(self._set, key))
        self._controls.on(self._least, self._set_least)
        options = line(*self._options.values(), self._least)
        self.layout = column(self._tools, self._cells, self._under, options)

    def draw(self) -> None:
        if not (sheet := self._reader.sheet):
            return
        grid, selection = sheet.grid, sheet.file.selection
        if (cells_of := (sheet.file.upload, grid.sheet, selection.transpose)) != self._cells_of:
            self._cells_of, self._first = cells_of, dict.fromkeys(_PAGE, 0)
            self._marking = Marking(self._marking.tool)
        sizes = {"rows": len(grid.rows), "columns": len(grid.columns)}
        shown = {way: range(sizes[way])[self._first[way] :][: _PAGE[way]] for way in _PAGE}
        by_row = self._marking.tool in BY_ROW
        with self._controls.showing():
            self._tools.display(PARTS.tools(TOOLS, self._marking))
            self._cells.display(PARTS.grid(grid, *shown.values(), by_row, self._marking.clicked))
            self._under.display(PARTS.under_grid(shown, sizes, shlex.join(selection.arguments())))
            for key, widget in self._options.items():
                widget.value = _UNSAID if (value := getattr(selection, key)) is None else value
            dataset = self._reader.dataset
            mapped = dataset is not None and dataset.data.coordinates is not None
            self._options["units"].visible = mapped or selection.units is not None
            self._options["dates_run"].visible = bool(selection.dates or selection.one_site)
            set_text(self._least, str(selection.min_sherds or ""))

    def _set(self, key: str, value: Any) -> None:
        changes: dict[str, Any] = {key: None if value == _UNSAID else value}
        if key == "transpose":  # Rows and columns have changed places.
            self._reader.select(Selection(sheet=self._reader.file.selection.sheet, **changes))
        else:
            self._reader.change_selection(
                **changes, **{"header": None} if key == "no_header" else {}
            )

    def _set_least(self, text: str) -> None:
        with self._workspace.attempt("select"):
            least = number(text or "0", "Fewest sherds")
            if not isinstance(least, int):
                raise InputError(f"Fewest sherds: {text!r} is not a whole number of 0 or more.")
            self._set("min_sherds", least)

    def pick_tool(self, tool: str) -> None:
        if tool in TOOLS:
            self._marking = Marking(tool)
            self.draw()

    def _clicked(self, cell: str) -> None:
        if not (sheet := self._reader.sheet):
            return
        row, at = (int(index) if index else None for index in cell.split(","))
        if (row or 0) >= len(sheet.grid.rows) or (at or 0) >= len(sheet.grid.columns):
            return  # It was aimed at the table before.
        with self._workspace.attempt("select"):
            # Quick clicks build on each other, though the last may not have been read yet.
            grid = replace(sheet.grid, selection=self._reader.file.selection)
            self._marking, selection = self._marking.click(grid, row, at)
            if selection is not None:
                self._reader.select(selection)
        self.draw()

    def _turn(self, clicked: str) -> None:
        way, _, step = clicked.partition(",")
        if way in _PAGE:
            self._first[way] = max(self._first[way] + int(step) * _PAGE[way], 0)
            self.draw()
        else:
            self._reader.select(Selection(sheet=self._reader.file.selection.sheet))
