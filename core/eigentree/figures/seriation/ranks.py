"""An order of assemblages, each with the interval of its rank."""

import holoviews as hv
import pandas as pd

from eigentree.figures.names import printable
from eigentree.figures.plot import Axis, Layer, Plot
from eigentree.figures.seriation.rows import Rows
from eigentree.seriation import Order

_ROOM = 420


def order_plot(order: Order) -> Plot:
    """A dot at each assemblage's rank, on a line across its interval."""
    rows = Rows.of(order.order)
    rank = order.to_frame()["rank"].to_dict()
    low, high = zip(*(order.ranks.get(n, (rank[n], rank[n])) for n in rows.names), strict=True)
    marks = pd.DataFrame(
        {
            "Rank": [rank[name] for name in rows.names],
            "row": range(len(rows.names)),
            "colour": rows.colours,
            "Assemblage": [printable(name) for name in rows.names],
            "Interval": [f"{first} to {last}" for first, last in zip(low, high, strict=True)],
        }
    )
    lines = hv.Segments((low, marks["row"], high, marks["row"], rows.colours), vdims=["colour"])
    dots = hv.Points(marks, ["Rank", "row"], ["colour", "Assemblage", "Interval"])
    limits = (1 - 0.04 * len(rank), 1.04 * len(rank))
    label = "Rank, from the earliest" if order.oriented else "Rank (either end may be early)"
    return Plot(
        [
            rows.stripes(*limits),
            Layer(lines, alpha=0.5, width=4),
            Layer(dots, size=7, hover=("Assemblage", "Rank", "Interval")),
        ],
        title="Order",
        size=(round(rows.margin + _ROOM), rows.height()),
        x=Axis(f"{label}  {rows.note}".strip(), limits=limits, whole=True, grid=True),
        y=rows.axis(),
    )
