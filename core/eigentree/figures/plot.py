"""A plot as HoloViews elements, with a look that Bokeh and Matplotlib can both give them.

HoloViews passes each backend's own names for styles through, so a plot that set them itself would
be written twice. `on_screen` and `in_print` each translate the few that are defined here.
"""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

INK = "#010203"
"""Stands for the colour of the text around a plot, whatever the theme."""

FONT_SIZE = 11

rendering = threading.RLock()
"""HoloViews and Matplotlib keep their settings in globals, and tabs draw on their own threads."""


@dataclass(frozen=True, eq=False)
class Layer:
    """An element and its look. `colour`, `width` and `size` may name one of its dimensions."""

    element: Any
    _: KW_ONLY
    colour: str = INK
    alpha: float = 1
    width: float | str = 1.5
    dashed: bool = False
    size: float | str | None = None
    """Of markers or of text. Like all sizes here, it is in pixels."""
    marker: Literal["circle", "star", "diamond", "square"] = "circle"
    align: Literal["center", "left", "right"] = "center"
    angle: float = 0
    hover: Sequence[str] = ()
    """The dimensions that a tooltip lists."""

    @property
    def kind(self) -> Literal["line", "area", "marker", "text"]:
        match type(self.element).__name__:
            case "Rectangles" | "Polygons":
                return "area"
            case "Scatter" | "Points":
                return "marker"
            case "Labels":
                return "text"
        return "line"

    @property
    def pixels(self) -> Any:
        """The size, as a number or as a HoloViews expression."""
        return self.scaled(self.size or (FONT_SIZE if self.kind == "text" else 6))

    @staticmethod
    def scaled(size: float | str) -> Any:
        from holoviews import dim

        return dim(size) if isinstance(size, str) else size


@dataclass(frozen=True)
class Axis:
    label: str = ""
    _: KW_ONLY
    limits: tuple[float, float] | None = None
    """From high to low, they turn the axis round."""
    log: bool = False
    ticks: Mapping[float, str] | None = None
    visible: bool = True
    angle: float = 0
    opposite: bool = False
    """At the top or on the right."""
    percent: bool = False
    whole: bool = False
    grid: bool = False
    size: float | None = None
    """Of its text in print, in pixels."""


@dataclass(frozen=True, eq=False)
class Plot:
    layers: Sequence[Layer]
    title: str
    """What it shows, for those who cannot see it."""
    size: tuple[float, float] = (480, 280)
    x: Axis = Axis()
    y: Axis = Axis()
    legend: Mapping[str, str] = field(default_factory=dict)
    to_scale: bool = False
    """Whether it must keep its shape on a page."""
    caption: str = ""
    """How to read it. It stands under the plot on a page, and is no part of the picture."""


def row_axis(names: Sequence[str], spare: float = 0) -> Axis:
    """For a row of marks at each of y = 0, 1, 2, ..., from the top."""
    return Axis(limits=(len(names) - 0.5 + spare, -0.5), ticks=dict(enumerate(names)))


def overlay(
    plot: Plot, backend: str, look: Callable[[Layer], Mapping[str, Any]], **own: Any
) -> Any:
    """The HoloViews object, with each layer's `look` and the backend's `own` options."""
    import holoviews as hv

    shared: dict[str, Any] = {"show_legend": False, "title": ""}
    for name, axis, far in (("x", plot.x, "top"), ("y", plot.y, "right")):
        shared[f"{name}label"] = axis.label
        if axis.limits:
            shared[f"{name}lim"] = (min(axis.limits), max(axis.limits))
            shared[f"invert_{name}axis"] = bool(axis.limits[0] > axis.limits[1])
        if axis.opposite or not axis.visible:
            shared[f"{name}axis"] = far if axis.visible else None
    elements = [
        layer.element.opts(clone=True, backend=backend, **look(layer))
        for layer in plot.layers
        if len(layer.element)
    ]
    return hv.Overlay(elements or [hv.Points([])]).opts(backend=backend, **shared, **own)
