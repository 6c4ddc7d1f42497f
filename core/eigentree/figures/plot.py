"""A plot as layers of marks, with a look that Bokeh and Matplotlib can both give them.

Each backend has its own names for styles, so a plot that set them itself would be written
twice. `on_screen` and `in_print` each translate the few that are defined here.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

INK = "#010203"
"""Stands for the colour of the text around a plot, whatever the theme."""

FONT_SIZE = 11
PICTURE_SUFFIXES = (".svg", ".pdf", ".png")

PLACES = {
    "scatter": ("x", "y"),
    "text": ("x", "y", "text"),
    "segment": ("x0", "y0", "x1", "y1"),
    "quad": ("left", "bottom", "right", "top"),
    "vspan": ("x",),
    "multi_line": ("xs", "ys"),
    "patches": ("xs", "ys"),
}
"""The shapes, by Bokeh's names, and what places a mark of each."""


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks of one shape. Their colour, alpha, width and size may be given for each mark."""

    shape: str
    marks: Collection[Any]
    """Its `PLACES`: a row for each mark, or else a tuple of columns, which are broadcast."""
    _: KW_ONLY
    colour: ArrayLike = INK
    alpha: ArrayLike = 1
    width: ArrayLike = 1.5
    dashed: bool = False
    outlined: bool = False
    size: Any = FONT_SIZE
    """Of markers or of text. Like all sizes here, it is in pixels."""
    marker: Literal["circle", "star", "diamond"] = "circle"
    align: Literal["center", "left", "right"] = "center"
    angle: float = 0
    tips: Mapping[str, Iterable[object]] = field(default_factory=dict)
    """What a tooltip says of each mark, by title."""
    moving: bool = False
    """Whether it follows the tolerance. A page then repaints it without the layers below."""

    @cached_property
    def places(self) -> Sequence[NDArray[Any]]:
        given = self.marks if isinstance(self.marks, tuple) else zip(*self.marks, strict=True)
        return np.broadcast_arrays(*given) or [np.empty(0)] * len(PLACES[self.shape])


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
    folded: bool = False
    """Whether it is too long for a page to show unasked."""


def row_axis(names: Sequence[str], spare: float = 0) -> Axis:
    """For a row of marks at each of y = 0, 1, 2, ..., from the top."""
    return Axis(limits=(len(names) - 0.5 + spare, -0.5), ticks=dict(enumerate(names)))


def in_pixels(layers: Sequence[Layer], title: str, size: tuple[float, float]) -> Plot:
    """A plot without axes, whose marks are placed in pixels from its top left corner."""
    x, y = Axis(limits=(0, size[0]), visible=False), Axis(limits=(size[1], 0), visible=False)
    return Plot(layers, title, size, x, y, to_scale=True)


def stripes(left: float, right: float, rows: range) -> Layer:
    """Behind every other row. They lead the eye from a name to its marks."""
    return Layer("quad", [(left, row - 0.5, right, row + 0.5) for row in rows[::2]], alpha=0.045)
