"""A plot through Bokeh, with hover and zoom.

The glyphs are made here, not by HoloViews' own renderer. That one switches Bokeh's validation off
for the whole process while it fills a layer, and a chart that another thread sends to a browser
just then has each column of colours garbled, and stays blank.
"""

import math
from typing import Any

from eigentree.figures.names import printable
from eigentree.figures.plot import INK, Axis, Layer, Plot

_FONT = "Roboto, Helvetica, Arial, sans-serif"
_WIDEST = 1.5
"""How much a plot that keeps its shape may grow."""
_GLYPHS = {
    "Curve": ("line", ("x", "y")),
    "Labels": ("text", ("x", "y", "text")),
    "Path": ("multi_line", ("xs", "ys")),
    "Points": ("scatter", ("x", "y")),
    "Polygons": ("patches", ("xs", "ys")),
    "Rectangles": ("quad", ("left", "bottom", "right", "top")),
    "Segments": ("segment", ("x0", "y0", "x1", "y1")),
    "VLines": ("vspan", ("x",)),
}
"""For each element, Bokeh's glyph and its names for the element's first dimensions."""


def bokeh_figure(plot: Plot, ink: str) -> Any:
    """As wide as its place, with `INK` in the colour `ink`. The legend is left to the page."""
    from bokeh import plotting

    width, height = map(round, plot.size)
    options: dict[str, Any] = {"sizing_mode": "stretch_width"}
    if plot.to_scale:
        widest = int(_WIDEST * width)
        options = {
            "sizing_mode": "scale_width",
            "aspect_ratio": width / height,
            "max_width": widest,
        }
    for name, axis in (("x", plot.x), ("y", plot.y)):
        options[f"{name}_axis_type"] = "log" if axis.log else "linear"
        if axis.limits:
            options[f"{name}_range"] = tuple(map(float, axis.limits))
    options |= {"tools": "", "outline_line_color": None, "min_border": 4}
    figure = plotting.figure(width=width, height=height, **options)
    for layer in plot.layers:
        if len(layer.element):
            _draw(figure, layer, ink)
    _axis(plot.x, figure.xaxis[0], figure.xgrid[0])
    _axis(plot.y, figure.yaxis[0], figure.ygrid[0])
    _tools(figure)
    return figure


def _draw(figure: Any, layer: Layer, ink: str) -> None:
    from bokeh.models import ColumnDataSource, HoverTool

    glyph, places = _GLYPHS[layer.shape]
    data, look = dict(zip(places, layer.places, strict=True)), _look(layer, ink)
    for key, name in (("color", "colour"), ("line_width", "width"), ("size", "size")):
        if (own := layer.each(name)) is not None:
            data[key], look[key] = own.tolist(), {"field": key}
    if glyph == "text":
        data["text"] = [str(text) for text in data["text"]]
    for at, name in enumerate(layer.hover):
        data[f"tip{at}"] = [_text(value) for value in layer.each(name).tolist()]
    fields = {place: place for place in places}
    drawn = getattr(figure, glyph)(source=ColumnDataSource(data), **fields, **look)
    if layer.hover:
        # Bokeh shows the values in a tooltip as text.
        rows = [(name, f"@tip{at}") for at, name in enumerate(layer.hover)]
        policy: Any = "nearest" if glyph == "line" else "interp"
        figure.add_tools(
            HoverTool(renderers=[drawn], tooltips=rows, visible=False, limit=3, line_policy=policy)
        )


def _look(layer: Layer, ink: str) -> dict[str, Any]:
    look = {"color": ink if layer.colour == INK else layer.colour, "alpha": layer.alpha}
    match layer.kind:
        case "text":
            return look | {
                "text_font": {"value": _FONT},
                "text_font_size": f"{layer.pixels}px",
                "text_align": layer.align,
                "text_baseline": "middle",
                "angle": math.radians(layer.angle),
            }
        case "line":
            dashes = "dashed" if layer.dashed else "solid"
            return look | {"line_width": layer.width, "line_dash": dashes}
        case "marker":
            look |= {"size": layer.pixels, "marker": layer.marker}
    return look | {"line_color": None}


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"
    return printable(value)


def _axis(axis: Axis, drawn: Any, grid: Any) -> None:
    """Bokeh takes a plain string between dollar signs for TeX, so names go in as `PlainText`."""
    from bokeh.models import BasicTicker, CustomJSTickFormatter, FixedTicker, PlainText

    drawn.visible = axis.visible
    drawn.axis_label = PlainText(text=axis.label) if axis.label else None
    if axis.ticks is not None:
        drawn.ticker = FixedTicker(ticks=list(axis.ticks))
        drawn.major_label_overrides = {
            place: PlainText(text=printable(text)) for place, text in axis.ticks.items()
        }
        drawn.major_tick_out = drawn.major_tick_in = 0
    elif axis.log or axis.percent:
        factor, unit = (100, "%") if axis.percent else (1, "")
        code = f"return +({factor} * tick).toPrecision(3) + '{unit}'"
        drawn.formatter = CustomJSTickFormatter(code=code)
    elif axis.whole:
        drawn.ticker = BasicTicker(min_interval=1)
    grid.update(ticker=drawn.ticker, grid_line_color="#88888833" if axis.grid else None)


def _tools(figure: Any) -> None:
    """A bare wheel must go on scrolling the page."""
    from bokeh.models import BoxZoomTool, PanTool, ResetTool, WheelZoomTool

    box, wheel = BoxZoomTool(), WheelZoomTool(modifiers={"ctrl": True})
    figure.add_tools(box, PanTool(), wheel, ResetTool())
    figure.update(toolbar_location="right", toolbar_inner=True)
    figure.toolbar.update(logo=None, autohide=True, active_drag=box, active_scroll=wheel)
    figure.toolbar.stylesheets = [":host(.bk-inner) { background-color: #8883; opacity: 1; }"]
