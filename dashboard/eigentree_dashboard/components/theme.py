"""The look of the page and of its charts."""

from typing import Any, cast

import numpy as np
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

ACCENT = "#1f7a70"
INKS = {False: "#1b2229", True: "#e8ecef"}
"""The colour of text, by whether the theme is dark."""
SURFACE = {"light": "#ffffff", "dark": "#14181d"}

_COMPONENTS = {
    # An icon button is black otherwise, in the dark theme too.
    "MuiIconButton": {"styleOverrides": {"root": {"color": "inherit"}}},
    # The frames of a gliding thumb would be drawn ahead of the answer to it.
    "MuiSlider": {"styleOverrides": {part: {"transition": "none"} for part in ("thumb", "track")}},
}
THEME: dict[str, Any] = {
    mode: {
        "palette": {
            "primary": {"main": primary},
            "background": {"default": SURFACE[mode], "paper": SURFACE[mode]},
        },
        "shape": {"borderRadius": 8},
        "components": _COMPONENTS,
        "typography": {"fontSize": 13, "button": {"textTransform": "none"}},
    }
    for mode, primary in (("light", ACCENT), ("dark", "#5cc8b8"))
}


def chart(x_label: str, y_label: str, height: int, **options: Any) -> figure:
    """A bare Bokeh figure as wide as its place. The page gives it the theme's colours."""
    defaults: dict[str, Any] = {
        "sizing_mode": "stretch_width",
        "toolbar_location": None,
        "tools": "",
        "x_axis_label": x_label or None,
        "y_axis_label": y_label or None,
    }
    return figure(height=height, outline_line_color=None, **defaults | options)


def set_data(source: ColumnDataSource, **columns: list[Any]) -> None:
    """Send only the columns that have changed, since each message makes the browser repaint."""
    changed = {k: new for k, new in columns.items() if not np.array_equal(new, source.data[k])}
    if any(len(values) != len(source.data[name]) for name, values in changed.items()):
        source.data = dict(columns)
    elif changed:
        cast(dict[str, Any], source.data).update(changed)
