"""The first two axes of a table's correspondence analysis, with its assemblages and types."""

import numpy as np
import pandas as pd

from eigentree.figures.names import labels, shorten
from eigentree.figures.palette import COLOURS, NEUTRAL
from eigentree.figures.placing import place_labels
from eigentree.figures.plot import Axis, Layer, Plot
from eigentree.figures.seriation.rows import order_colours, rank_legend
from eigentree.seriation import Order
from eigentree.seriation.correspondence import first_plane
from eigentree.support.types import Floats, Ints

_SMALLEST, _LARGEST, _MARGIN = np.array([(400, 240), (590, 680), (48, 22)])
_AXES = (64, 44)
"""About what the axes' own text takes, in pixels."""
_MOST_NAMED, _MOST_PHASES = 120, 12
_TYPES = COLOURS[4]


def correspondence_plot(counts: pd.DataFrame, order: Order) -> Plot:
    """Assemblages (dots) and types (diamonds) in principal coordinates, on one scale.

    A dot has the colour of its phase if there are a few, and else of its rank. Names for which
    there is no room are left to tooltips.
    """
    table = counts.loc[list(order.order)]
    table = table.loc[:, table.any()]
    values = table.to_numpy(float)
    sites, types, shares = first_plane(values)
    # The order runs to the right, and an arch stands on its feet.
    rank = np.linspace(-1, 1, len(sites))
    turn = np.where([rank @ sites[:, 0] < 0, (rank**2 - np.mean(rank**2)) @ sites[:, 1] > 0], -1, 1)
    sites, types = sites * turn, types * turn

    points = np.vstack([sites, types])
    spans = np.ptp(points, axis=0).clip(min=1e-6)
    scale = float(((_LARGEST - 2 * _MARGIN) / spans).min())
    box = np.maximum(spans * scale + 2 * _MARGIN, _SMALLEST).round()
    corner = points.min(axis=0) + spans / 2 - box / scale / 2

    commonest = np.argsort(-values.sum(axis=0), kind="stable")[:_MOST_NAMED]
    named = slice(None, None, -(-len(sites) // _MOST_NAMED))
    texts = [*labels(table.columns[commonest]), *shorten(order.order)[named]]
    at = (np.vstack([types[commonest], sites[named]]) - corner) * scale
    shown, spots = _legible(texts, at, (points - corner) * scale, box)
    words = list(zip(*(spots / scale + corner).T, np.array(texts)[shown], strict=True))
    of_types = int((shown < len(commonest)).sum())

    colours, legend = _colours(order)
    (left, bottom), (right, top) = corner, corner + box / scale
    size, kinds = 7 if len(sites) <= 200 else 4, {"Type": table.columns}
    return Plot(
        [
            Layer("segment", [(left, 0, right, 0), (0, bottom, 0, top)], alpha=0.2, width=0.8),
            Layer("scatter", sites, colour=colours, size=size, tips={"Assemblage": order.order}),
            Layer("scatter", types, colour=_TYPES, marker="diamond", size=size, tips=kinds),
            Layer("text", words[of_types:], size=9, alpha=0.8),
            Layer("text", words[:of_types], colour=_TYPES, size=10),
        ],
        title="Correspondence analysis",
        size=tuple(box + _AXES),
        x=Axis(f"Axis 1, {shares[0]:.1%} of the inertia", limits=(left, right)),
        y=Axis(f"Axis 2, {shares[1]:.1%}", limits=(bottom, top)),
        legend=legend,
        to_scale=True,
    )


def _legible(texts: list[str], at: Floats, marks: Floats, box: Floats) -> tuple[Ints, Floats]:
    """Which of the labels have room, the earlier ones first, and where they go."""
    spots = place_labels(texts, at, marks, tuple(box))
    halves = np.array([(2.7 * len(text) + 1, 4.5) for text in texts])
    shown: list[int] = []
    for index, (spot, half) in enumerate(zip(spots, halves, strict=True)):
        on_labels = (np.abs(spots[shown] - spot) < halves[shown] + half).all(axis=1).any()
        if not on_labels and (np.abs(marks - spot) < half + 1).all(axis=1).sum() < 2:
            shown.append(index)
    return np.array(shown, int), spots[shown]


def _colours(order: Order) -> tuple[list[str], dict[str, str]]:
    """Each assemblage's, and the legend."""
    if order.dating and order.dating.dates["label"].nunique() <= _MOST_PHASES:
        phases = order.dating.dates.sort_values(["first", "last"])["label"]
        legend = order_colours(list(phases.unique()))
        own = phases.map(legend)
        undated = {"no date": NEUTRAL} if len(own) < len(order.order) else {}
        return own.reindex(order.order, fill_value=NEUTRAL).tolist(), legend | undated
    return list(order_colours(order.order).values()), rank_legend(order.order)
