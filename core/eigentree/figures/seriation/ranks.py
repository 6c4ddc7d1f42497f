"""An order of assemblages, each with the interval of its rank."""

from eigentree.figures.plot import Axis, Layer, Plot, stripes
from eigentree.figures.seriation.rows import Rows
from eigentree.seriation import Order

_ROOM = 420


def order_plot(order: Order) -> Plot:
    """A dot at each assemblage's rank, on a line across its interval."""
    rows = Rows(order.order)
    rank = order.to_frame()["rank"].to_dict()
    low, high = zip(*(order.ranks.get(n, (rank[n], rank[n])) for n in rows.names), strict=True)
    x, y = [rank[name] for name in rows.names], range(len(rows.names))
    intervals = [f"{first} to {last}" for first, last in zip(low, high, strict=True)]
    tips = {"Assemblage": rows.names, "Rank": x, "Interval": intervals}
    limits = (1 - 0.04 * len(rank), 1.04 * len(rank))
    label = "Rank, from the earliest" if order.oriented else "Rank (either end may be early)"
    return Plot(
        [
            stripes(*limits, rows.named),
            Layer("segment", (low, y, high, y), colour=rows.colours, alpha=0.5, width=4),
            Layer("scatter", (x, y), colour=rows.colours, size=7, tips=tips),
        ],
        title="Order",
        size=(round(rows.margin + _ROOM), rows.height()),
        x=Axis(f"{label}  {rows.note}".strip(), limits=limits, whole=True, grid=True),
        y=rows.axis(),
    )
