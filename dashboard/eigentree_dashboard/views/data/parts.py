"""What the pieces of the Data view share."""

from collections.abc import Callable
from typing import Any

import panel_material_ui as pmui

from eigentree.figures import templates
from eigentree.support import asset
from eigentree_dashboard.components.widgets import Html, Piece, column, fill

SMALL: dict[str, Any] = {"size": "small", "align": "center"}
PARTS: Any = templates.from_string(asset("data.html").read_text("utf-8")).module
_STYLE = [asset("data.css").read_text("utf-8")]


def html(content: str = "", on_click: Callable[[str], None] | None = None, **params: Any) -> Html:
    return Html(content, on_click, stylesheets=_STYLE, **params)


def number_field(label: str, **params: Any) -> pmui.TextInput:
    """A text field, because a number field can report what was typed after the next click."""
    return pmui.TextInput(label=label, **SMALL | params)


def set_text(field: pmui.TextInput, text: str) -> None:
    if field.value_input != text:
        field.param.update(value=text, value_input=text)


class Fold(Piece):
    """Details that stay out of the way until they are asked for."""

    def __init__(self, title: str, *parts: Any, on_open: Callable[[], None] = lambda: None) -> None:
        self._title, self._note, self._on_open = title, "", on_open
        self._head = html(on_click=lambda _: self.set_open(not self.is_open), margin=(2, 10))
        self._parts, self._body = parts, column(visible=False)
        self.layout = column(self._head, self._body)
        self.say("")

    @property
    def is_open(self) -> bool:
        return bool(self._body.visible)

    def set_open(self, is_open: bool) -> None:
        self._body.visible = is_open
        self.say(self._note)
        if is_open:
            self._on_open()
            fill(self._body, *self._parts)

    def say(self, note: str) -> None:
        """A few words beside the title, on what is inside."""
        self._note = note
        self._head.display(PARTS.fold(self._title, note, self.is_open))
