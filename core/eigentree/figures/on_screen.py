"""A plot through Bokeh, with hover and zoom."""

import math
from typing import Any

import numpy as np
from bokeh import models, plotting

from eigentree.figures.names import printable
from eigentree.figures.plot import INK, PLACES, Axis, Layer, Plot

_FONT = "Roboto, Helvetica, Arial, sans-serif"
_WIDEST = 1.5
"""How much a plot that keeps its shape may grow."""


def bokeh_figure(plot: Plot, ink: str, *, zoom: bool = True) -> Any:
    """As wide as its place, with `INK` in the colour `ink`. The legend is left to the page."""
    width, height = map(round, plot.size)
    options: dict[str, Any] = {"sizing_mode": "stretch_width"}
    if plot.to_scale:
        options = {"sizing_mode": "scale_width", "aspect_ratio": width / height}
        options["max_width"] = int(_WIDEST * width)
    for name, axis in (("x", plot.x), ("y", plot.y)):
        options[f"{name}_axis_type"] = "log" if axis.log else "linear"
        if axis.limits:
            options[f"{name}_range"] = tuple(map(float, axis.limits))
    options |= {"tools": "", "toolbar_location": None, "outline_line_color": None, "min_border": 4}
    figure = plotting.figure(width=width, height=height, **options)
    for layer in plot.layers:
        _draw(figure, layer, ink)
    _axis(plot.x, figure.xaxis[0], figure.xgrid[0])
    _axis(plot.y, figure.yaxis[0], figure.ygrid[0])
    if zoom:
        _tools(figure)
    return figure


def redraw(figure: Any, plot: Plot, ink: str) -> None:
    """Give `figure` the marks and limits of another plot with the same layers and looks.

    Only what has changed is sent, since each message makes the browser repaint.
    """
    for drawn, layer in zip(figure.renderers, plot.layers, strict=True):
        old, new = drawn.data_source.data, _columns(layer, ink)
        changed = {key: one for key, one in new.items() if not np.array_equal(one, old[key])}
        if any(len(one) != len(old[key]) for key, one in changed.items()):
            drawn.data_source.data = new
        elif changed:
            old.update(changed)
    for axis, reach in ((plot.x, figure.x_range), (plot.y, figure.y_range)):
        if axis.limits:
            reach.start, reach.end = map(float, axis.limits)
    if plot.y.label:
        figure.yaxis[0].axis_label.text = plot.y.label
    figure.height = round(plot.size[1])


def _columns(layer: Layer, ink: str) -> dict[str, Any]:
    # An outline stays an array, which travels as bytes and not number by number.
    places = (list(one.copy()) if one.ndim > 1 else one.tolist() for one in layer.places)
    columns = dict(zip(PLACES[layer.shape], places, strict=True))
    columns |= {key: own for key, own in _look(layer, ink).items() if isinstance(own, list)}
    return columns | {f"tip{n}": list(map(_text, one)) for n, one in enumerate(layer.tips.values())}


def _draw(figure: Any, layer: Layer, ink: str) -> None:
    columns = _columns(layer, ink)
    fields = {key: {"field": key} for key in columns if not key.startswith("tip")}
    look = _look(layer, ink) | fields | {"level": "overlay" if layer.moving else "glyph"}
    drawn = getattr(figure, layer.shape)(source=models.ColumnDataSource(columns), **look)
    if layer.tips:
        # Bokeh shows the values in a tooltip as text.
        rows = [(title, f"@tip{n}") for n, title in enumerate(layer.tips)]
        hover = models.HoverTool(renderers=[drawn], tooltips=rows, visible=False, limit=3)
        hover.line_policy = "interp"
        figure.add_tools(hover)


def _look(layer: Layer, ink: str) -> dict[str, Any]:
    """What differs from mark to mark is a list."""
    colour = np.where(np.asarray(layer.colour, str) == INK, ink, np.asarray(layer.colour, str))
    given = layer.alpha, layer.width, layer.size
    alpha, width, size = (np.asarray(one).tolist() for one in given)
    look = {"color": colour.tolist(), "alpha": alpha}
    match layer.shape:
        case "text":
            return look | {
                "text_font": {"value": _FONT},
                "text_font_size": f"{size}px",
                "text_align": layer.align,
                "text_baseline": "middle",
                "angle": math.radians(layer.angle),
            }
        case "scatter":
            return look | {"size": size, "marker": layer.marker, "line_color": None}
        case "quad" | "patches":
            outline = {"line_width": width, "line_alpha": 1}
            return look | (outline if layer.outlined else {"line_color": None})
    return look | {"line_width": width, "line_dash": "dashed" if layer.dashed else "solid"}


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.4g}"
    return printable(value)


def _axis(axis: Axis, drawn: Any, grid: Any) -> None:
    """Bokeh takes a plain string between dollar signs for TeX, so names go in as `PlainText`."""
    drawn.visible = axis.visible
    drawn.axis_label = models.PlainText(text=axis.label) if axis.label else None
    if axis.ticks is not None:
        drawn.ticker = models.FixedTicker(ticks=list(axis.ticks))
        drawn.major_label_overrides = {
            place: models.PlainText(text=printable(text)) for place, text in axis.ticks.items()
        }
        drawn.major_tick_out = drawn.major_tick_in = 0
    elif axis.log or axis.percent:
        factor, unit = (100, "%") if axis.percent else (1, "")
        code = f"return +({factor} * tick).toPrecision(3) + '{unit}'"
        drawn.formatter = models.CustomJSTickFormatter(code=code)
    elif axis.whole:
        drawn.ticker = models.BasicTicker(min_interval=1)
    grid.update(ticker=drawn.ticker, grid_line_color="#88888833" if axis.grid else None)


def _tools(figure: Any) -> None:
    """A bare wheel must go on scrolling the page."""
    box, wheel = models.BoxZoomTool(), models.WheelZoomTool(modifiers={"ctrl": True})
    figure.add_tools(box, models.PanTool(), wheel, models.ResetTool())
    figure.update(toolbar_location="right", toolbar_inner=True)
    figure.toolbar.update(logo=None, autohide=True, active_drag=box, active_scroll=wheel)
    figure.toolbar.stylesheets = [":host(.bk-inner) { background-color: #8883; opacity: 1; }"]
