"""A plot as HoloViews elements, with a look that Bokeh and Matplotlib can both give them.

Each backend has its own names for styles, so a plot that set them itself would be written
twice. `on_screen` and `in_print` each translate the few that are defined here.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal

INK = "#010203"
"""Stands for the colour of the text around a plot, whatever the theme."""

FONT_SIZE = 11

_OUTLINES = ("Path", "Polygons")
"""Each of their parts is one mark, however many corners it has."""


@dataclass(frozen=True, eq=False)
class Layer:
    """An element and its look. A dimension "colour", "width" or "size" gives each mark its own."""

    element: Any
    _: KW_ONLY
    colour: str = INK
    alpha: float = 1
    width: float = 1.5
    dashed: bool = False
    size: float | None = None
    """Of markers or of text. Like all sizes here, it is in pixels."""
    marker: Literal["circle", "star", "diamond"] = "circle"
    align: Literal["center", "left", "right"] = "center"
    angle: float = 0
    hover: Sequence[str] = ()
    """The dimensions that a tooltip lists."""

    @property
    def shape(self) -> str:
        return type(self.element).__name__

    @property
    def kind(self) -> Literal["line", "area", "marker", "text"]:
        match self.shape:
            case "Rectangles" | "Polygons":
                return "area"
            case "Points":
                return "marker"
            case "Labels":
                return "text"
        return "line"

    @property
    def pixels(self) -> float:
        return self.size or (FONT_SIZE if self.kind == "text" else 6)

    @property
    def places(self) -> list[Any]:
        """A column for each coordinate, and for a label's text. An outline has an array in each."""
        columns = range(self.element.ndims + (self.shape in ("Curve", "Labels")))
        if self.shape in _OUTLINES:
            return [[one.dimension_values(n) for one in self.element.split()] for n in columns]
        return [self.element.dimension_values(n) for n in columns]

    def each(self, name: str, otherwise: object = None) -> Any:
        """The value of that dimension for each mark, if the element has it."""
        if self.element.get_dimension(name) is None:
            return otherwise
        return self.element.dimension_values(name, expanded=self.shape not in _OUTLINES)


@dataclass(frozen=True)
class Axis:
    label: str = ""
    _: KW_ONLY
    limits: tuple[float, float] | None = None
    """From high to low, they turn the axis round."""
    log: bool = False
    ticks: Mapping[float, str] | None = None
    visible: bool = True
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
