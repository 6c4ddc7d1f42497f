"""A plot through Matplotlib: as SVG for a page, and as a file for print."""

import io
import re
import threading
import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib import rc_context, ticker
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from eigentree.figures.names import labels, printable
from eigentree.figures.plot import FONT_SIZE, INK, PICTURE_SUFFIXES, Axis, Layer, Plot
from eigentree.support.errors import InputError, warn

_PIXELS_PER_INCH = 96
_POINTS = 72 / _PIXELS_PER_INCH
_LEGEND_LINE = 19
_MARKERS = {"circle": "o", "star": "*", "diamond": "D"}
_CORNERS = {"segment": [(0, 1), (2, 3)], "quad": [(0, 1), (2, 1), (2, 3), (0, 3)]}
"""As pairs of the columns x0, y0, x1 and y1."""
_UNDATED: dict[str, dict[str, None]] = {
    ".svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    ".pdf": {"CreationDate": None},
    ".png": {},
}
_STYLE: Any = {
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK
    ),
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "svg.hashsalt": "eigentree",
    "text.parse_math": False,
    "text.usetex": False,
    "font.size": (FONT_SIZE + 1) * _POINTS,
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans"],
    "axes.linewidth": 0.5,
    **dict.fromkeys(["axes.spines.top", "axes.spines.right"], False),
    "xtick.major.width": 0.5,
    "ytick.major.width": 0.5,
    "legend.frameon": False,
    "figure.constrained_layout.use": False,
    "figure.autolayout": False,
    "savefig.bbox": None,
}
_rendering = threading.RLock()
"""Matplotlib keeps its settings in globals, and tabs draw on their own threads."""


def svg(plot: Plot) -> Markup:
    """For a page. Its text stays text, and takes the colour of the text around it."""
    text = _rendered(plot, ".svg").decode()
    text = re.sub(r"(fill|stroke): " + INK, r"\1: currentColor", text[text.index("<svg") + 4 :])
    opening = Markup('<svg role="img" aria-label="{}"').format(printable(plot.title))
    return opening + Markup(text.replace("'DejaVu Sans'", "Roboto, Helvetica, Arial"))


def picture_bytes(plot: Plot, suffix: str) -> bytes:
    """The content of a file of that type."""
    if (suffix := suffix.lower()) not in PICTURE_SUFFIXES:
        raise InputError(f"A picture's name must end in one of {', '.join(PICTURE_SUFFIXES)}.")
    return svg(plot).encode() if suffix == ".svg" else _rendered(plot, suffix)


def pdf_bytes(plots: Iterable[Plot]) -> bytes:
    """One file with a page for each plot."""
    content = io.BytesIO()
    with _rendering, rc_context(_STYLE), PdfPages(content, metadata=_UNDATED[".pdf"]) as pages:
        for plot in plots:
            _rendered(plot, ".pdf", pages)
    return content.getvalue()


def _rendered(plot: Plot, suffix: str, pages: Any = None) -> bytes:
    """Unless it goes into the `pages` of a PDF."""
    content = io.BytesIO()
    with _rendering, rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Glyph")
        figure = Figure(layout="constrained")
        axes = figure.add_subplot()
        for depth, layer in enumerate(plot.layers, 1):
            if len(layer.places[0]):
                _add(axes, layer, depth)
        _finish(plot, figure, axes)
        figure.savefig(
            content if pages is None else pages,
            format=suffix[1:],
            dpi=3 * _PIXELS_PER_INCH,
            transparent=suffix != ".png",
            metadata=_UNDATED[suffix],
        )
    if suffix != ".svg" and any("Glyph" in str(one.message) for one in caught):
        warn("The font lacks some letters of the names in this picture. Save it as SVG instead.")
    return content.getvalue()


def _add(axes: Any, layer: Layer, depth: int) -> None:
    look: dict[str, Any] = {"color": layer.colour, "alpha": layer.alpha, "zorder": depth}
    size, width = _POINTS * np.asarray(layer.size), _POINTS * np.asarray(layer.width)
    line: dict[str, Any] = {"linewidth": width, "linestyle": "--" if layer.dashed else "-"}
    match layer.shape:
        case "text":
            look |= {"ha": layer.align, "va": "center", "rotation_mode": "anchor"}
            for x, y, text in zip(*layer.places, strict=True):
                axes.text(x, y, text, size=size, rotation=layer.angle, in_layout=False, **look)
        case "scatter":
            axes.scatter(*layer.places, size**2, marker=_MARKERS[layer.marker], lw=0, **look)
        case "vspan":
            axes.vlines(*layer.places, 0, 1, transform=axes.get_xaxis_transform(), **look | line)
        case "segment" | "multi_line":
            axes.add_collection(LineCollection(_corners(layer), **look | line))
        case _:
            colour = look.pop("color")
            look["facecolor"] = to_rgba_array(colour, look.pop("alpha"))
            look["edgecolor"] = colour if layer.outlined else "none"
            axes.add_collection(PolyCollection(_corners(layer), **look | line))


def _corners(layer: Layer) -> Any:
    """For each mark, the x and y of each of its corners."""
    return np.stack(layer.places, axis=-1)[:, _CORNERS.get(layer.shape, slice(None))]


def _finish(plot: Plot, figure: Any, axes: Any) -> None:
    width, height = plot.size
    for name, axis, side in (("x", plot.x, "bottom"), ("y", plot.y, "left")):
        axes.set(**{f"{name}scale": "log" if axis.log else "linear"})
        if axis.limits:
            axes.set(**{f"{name}lim": axis.limits})
        _axis(axis, getattr(axes, f"{name}axis"), axes.spines[side])
    if plot.legend:
        height += _legend(plot, figure)
    figure.set_size_inches(width / _PIXELS_PER_INCH, height / _PIXELS_PER_INCH)
    if plot.legend or plot.x.visible or plot.y.visible:
        figure.get_layout_engine().execute(figure)
    else:
        axes.set_position((0, 0, 1, 1))
    figure.set_layout_engine(None)  # Or saving would draw everything twice.


def _axis(axis: Axis, drawn: Any, spine: Any) -> None:
    drawn.set_label_text(axis.label)
    drawn.set_visible(axis.visible)
    spine.set_visible(axis.visible and axis.ticks is None)
    if axis.ticks is not None:
        drawn.set_ticks(list(axis.ticks), [printable(text) for text in axis.ticks.values()])
        drawn.set_tick_params(length=0)
    elif axis.log or axis.percent:
        # In plain numbers, because the default labels are TeX, which is switched off.
        factor, unit = (100, "%") if axis.percent else (1, "")
        drawn.set_major_formatter(lambda value, _: f"{factor * value:g}{unit}")
    elif axis.whole:
        drawn.set_major_locator(ticker.MaxNLocator(integer=True))
    if axis.log:
        low, high = sorted(drawn.get_view_interval())
        drawn.set_minor_locator(ticker.NullLocator())
        if axis.ticks is None:
            subs = (1, 2, 5) if high < 30 * low else (1, 3) if high < 1000 * low else (1,)
            drawn.set_major_locator(ticker.LogLocator(subs="all" if high < 4 * low else subs))
    if axis.size:
        drawn.set_tick_params(labelsize=axis.size * _POINTS)
        drawn.label.set_size(axis.size * _POINTS)
    if axis.grid:
        drawn.grid(visible=True, color=INK, alpha=0.12, linewidth=0.5)
        drawn.axes.set_axisbelow(True)


def _legend(plot: Plot, figure: Any) -> float:
    """Put it underneath, and return the pixels that it needs."""
    names = labels(plot.legend)
    fitting = max(int(plot.size[0] // (0.62 * FONT_SIZE * max(map(len, names)) + 34)), 1)
    lines = -(-len(names) // fitting)
    dots = [
        Line2D([], [], color=colour, marker="o", linestyle="", markeredgewidth=0)
        for colour in plot.legend.values()
    ]
    figure.legend(
        dots,
        names,
        loc="outside lower center",
        ncols=-(-len(names) // lines),
        handlelength=0.8,
        handletextpad=0.4,
        columnspacing=1.4,
    )
    return _LEGEND_LINE * lines + 6
