"""Matplotlib figures as SVG whose text stays text, and takes the colour of the page."""

import io
import re
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import matplotlib
from markupsafe import Markup
from matplotlib.figure import Figure

INK = "#010203"
"""Draw with this, and the SVG says `currentColor`."""

_Arguments = ParamSpec("_Arguments")
_STYLE: Any = {
    **dict.fromkeys(
        ["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], INK
    ),
    "svg.fonttype": "none",
    "svg.hashsalt": "eigentree",
    "text.parse_math": False,
    "font.size": 9.5,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.linewidth": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}
# Matplotlib's settings are global, and tabs draw on threads of their own.
_drawing = threading.Lock()


def as_svg(
    width: float, height: float
) -> Callable[[Callable[Concatenate[Figure, _Arguments], None]], Callable[_Arguments, Markup]]:
    """Turn a function that draws on a figure of this size in inches into one that returns SVG."""

    def decorate(
        draw: Callable[Concatenate[Figure, _Arguments], None],
    ) -> Callable[_Arguments, Markup]:
        @wraps(draw)
        def render(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Markup:
            text = io.StringIO()
            with _drawing, matplotlib.rc_context(_STYLE):
                figure = Figure((width, height), layout="constrained")
                draw(figure, *args, **kwargs)
                no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
                figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
            svg = text.getvalue()
            svg = re.sub(r"(fill|stroke): " + INK, r"\1: currentColor", svg[svg.index("<svg") :])
            return Markup(svg.replace("'DejaVu Sans'", "Roboto, Helvetica, Arial"))

        return render

    return decorate
