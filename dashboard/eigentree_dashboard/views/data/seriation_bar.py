"""The controls above the pictures: the tabs, and the settings that the picture on show has."""

from functools import partial

import panel_material_ui as pmui

from eigentree.seriation import METHODS
from eigentree_dashboard.components.widgets import Controls, Menu, Piece, line
from eigentree_dashboard.views.data.design import number
from eigentree_dashboard.views.data.parts import PARTS, SMALL, html, number_field, set_text
from eigentree_dashboard.views.data.pictures import ORDERED
from eigentree_dashboard.views.data.state import DataState

_UNKNOWN = "Not known"


class SeriationBar(Piece):
    def __init__(self, state: DataState) -> None:
        self._state, self._controls, pictures = state, Controls(), state.pictures
        self._tabs = html(on_click=lambda tab: pictures.want(show=tab), width=345, align="center")
        self._earliest = Menu("Earliest", lambda name: pictures.want(earliest=name or None), 190)
        self._from = Menu("From", lambda name: pictures.mark(name, pictures.ends[1]), 125)
        self._to = Menu("To", lambda name: pictures.mark(pictures.ends[0], name), 125)
        self._method = pmui.RadioButtonGroup(options=list(METHODS), **SMALL)
        self._controls.on(self._method, lambda name: state.reader.seriate_by(method=name))
        self._rule = {k: number_field(k.title(), width=96) for k in ("confidence", "threshold")}
        for key, field in self._rule.items():
            self._controls.on(field, partial(self._set_rule, key))
        parts = (self._tabs, self._earliest, self._method, *self._rule.values())
        self.layout = line(*parts, self._from, self._to, margin=(6, 0, 4, 0), gap="6px 0")

    def draw(self) -> None:
        reader, pictures = self._state.reader, self._state.pictures
        file, dataset, ordering = reader.file, pictures.dataset, pictures.tab in ORDERED
        options = dataset.data.seriation if dataset and not reader.pending else {}
        names = {name: name for name in dataset.graph} if dataset else {}
        with self._controls.showing():
            self._tabs.display(PARTS.tabs({t: t.title() for t in pictures.tabs}, pictures.tab))
            self._method.param.update(value=file.method, visible=not ordering)
            for key, field in self._rule.items():
                field.visible = not ordering and METHODS[file.method].takes_options
                set_text(field, f"{options.get(key, getattr(file, key)):g}")
            earliest = {_UNKNOWN: False, **names} if ordering and not pictures.is_dated else {}
            self._earliest.show(earliest, pictures.node("earliest") or False)
            ends = pictures.ends if not ordering and pictures.path else (None, None)
            for menu, end in zip((self._from, self._to), ends, strict=True):
                menu.show({} if end is None else names, end)

    def _set_rule(self, key: str, text: str) -> None:
        with self._state.workspace.attempt("rule"):
            self._state.reader.seriate_by(**{key: float(number(text, key.title()))})
