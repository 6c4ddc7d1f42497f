"""Small parts that all views use. None of them treats a user's text as markup."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import panel as pn
import panel_material_ui as pmui
import param
from markupsafe import Markup, escape
from panel.custom import JSComponent

from eigentree.figures import templates
from eigentree.support import InputError, asset

FRAME: Any = templates.from_string(asset("frame.html").read_text("utf-8")).module
STYLES = [asset(name).read_text("utf-8") for name in ("style.css", "parts.css")]


class Piece:
    """A part of the page, which a layout takes as it would its `layout`."""

    layout: Any

    def __panel__(self) -> Any:
        return self.layout


def follow(draw: Callable[[], None], *parameters: Any) -> None:
    """Call `draw` now, and whenever one of the `parameters` changes. Its changes go together."""

    def held(*_: object) -> None:
        with pn.io.hold():
            draw()

    param.depends(*parameters, watch=True)(held)
    held()


class Controls:
    """Tells the user's changes to widgets from those that only show the state."""

    def __init__(self) -> None:
        self._showing = False

    def on(self, widget: Any, act: Callable[[Any], None], name: str = "value") -> None:
        widget.param.watch(lambda event: None if self._showing else act(event.new), name)

    @contextmanager
    def showing(self) -> Iterator[None]:
        before, self._showing = self._showing, True
        try:
            with pn.io.hold():
                yield
        finally:
            self._showing = before


class Menu(Piece):
    """New options get a new widget, because the browser may still echo one of the last."""

    def __init__(
        self, label: str, pick: Callable[[Any], None], width: int = 0, **look: Any
    ) -> None:
        size = {"width": width} if width else {"sizing_mode": "stretch_width"}
        named = {"label": label, "css_classes": [f"pick-{label.lower().replace(' ', '-')}"]}
        self._look = {"size": "small", **named, **size, **look}
        self._pick, self._controls = pick, Controls()
        self.layout = pn.Row(margin=0, align="center", **({} if width else size))

    def show(self, options: Mapping[str, Any], value: Any) -> None:
        """Without `options`, it is not there."""
        with self._controls.showing():
            if not options:
                self.layout.clear()
            elif self.layout and self.layout[0].options == options:
                self.layout[0].value = value
            else:
                self.layout[:] = [pmui.Select(options=dict(options), value=value, **self._look)]
                self._controls.on(self.layout[0], self._pick)


class Html(JSComponent):
    """Shows `Markup` as it is, and any other string as text.

    Unlike `pn.pane.HTML`, a change does not make the browser lay out and repaint every chart.
    A click on an element with a `data-click` attribute passes that attribute to `on_click`.
    """

    html = param.String()

    _esm = asset("html.js").read_text("utf-8")
    _stylesheets = STYLES

    def __init__(
        self, content: str = "", on_click: Callable[[str], None] | None = None, **params: Any
    ) -> None:
        if "width" not in params:
            params.setdefault("sizing_mode", "stretch_width")
        params.setdefault("margin", (4, 10))
        super().__init__(html=str(escape(content)), **params)  # type: ignore[no-untyped-call]
        self._on_click = on_click

    def display(self, content: str) -> None:
        self.html = str(escape(content))

    def _handle_msg(self, data: Any) -> None:
        if self._on_click:
            self._on_click(str(data))


def column(*parts: Any, **params: Any) -> pn.Column:
    return pn.Column(*parts, **{"sizing_mode": "stretch_width"} | params)


def row(*parts: Any, **params: Any) -> pn.Row:
    return pn.Row(*parts, **{"sizing_mode": "stretch_width"} | params)


def line(*parts: Any, **params: Any) -> pn.FlexBox:
    """A row that wraps on a narrow page."""
    return pn.FlexBox(*parts, sizing_mode="stretch_width", align_items="center", **params)


def fill(place: pn.Column, *parts: Any) -> None:
    """When they are first needed, since even a hidden widget slows the page's loading."""
    if not place.objects:
        place[:] = list(parts)


def heading(title: str, about: str = "", **params: Any) -> Html:
    template = Markup('<h3>{}</h3><p class="note">{}</p>')
    params.setdefault("margin", (14, 10, 2, 10))
    return Html(template.format(title, about), **params)


def progress_bar(label: str, done: int = 0, total: int = 0, *, cancel: str = "") -> Markup:
    """With `cancel`, a button beside it clicks the `Html` that shows it, with that text."""
    button = Markup('<button class="link" data-click="{}">Cancel</button>')
    after = button.format(cancel) if cancel else ""
    template = Markup('<div class="busy">{}<progress value="{}" max="{}"></progress>{}</div>')
    return template.format(label, done, max(total, 1), after)


def typed_number(text: str, what: str) -> float:
    """A decimal or a fraction. A comma could mark decimals or thousands, so it is refused."""
    above, _, below = text.partition("/")
    try:
        return float(above) / float(below or 1)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"The {what} {text!r} is not a number like 0.25 or 1/4.") from None
