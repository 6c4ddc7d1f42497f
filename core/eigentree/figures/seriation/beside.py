"""The observed table beside simulated ones, as small Ford diagrams, to show what a model misses."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from eigentree.figures.names import label
from eigentree.figures.palette import NEUTRAL, Colours, model_colours
from eigentree.figures.plot import Layer, Plot, in_pixels
from eigentree.figures.seriation.ford import battleships
from eigentree.seriation.dating import correlation
from eigentree.seriation.distances import proportions
from eigentree.seriation.ordination import ordinate
from eigentree.summaries.observation import Data
from eigentree.support.errors import InputError
from eigentree.support.types import Floats

_MOST_TYPES, _IN_A_LINE = 12, 4
_WIDTH, _BETWEEN, _GAP, _TITLE, _UNDER = 720, 22, 2, 36, 14


def fit_diagrams(
    observed: Data, runs: Sequence[tuple[str, Data]], colours: Colours | None = None
) -> Plot:
    """A Ford diagram of `observed` and of each titled run, all on one scale.

    Rows are in order of time if every observed one has a date, and else in each table's own order
    by seriation. A diagram has the commonest types, unnamed, and the rest as one pale column.
    `colours` are by title.
    """
    panels = [("Observed", observed), *runs]
    if any(data.cells is None for _, data in panels):
        raise InputError("Ford diagrams need counts, of the observation and of the runs.")
    palette = model_colours((title for title, _ in runs), colours)
    tints = [NEUTRAL, *(palette[title] for title, _ in runs)]
    dated = observed.times is not None and not np.isnan(observed.times).any()
    tables = [battleships(_in_order(data, dated), _MOST_TYPES) for _, data in panels]
    shares = [proportions(values) for values, _ in tables]

    lines = -(-len(panels) // _IN_A_LINE)
    across = -(-len(panels) // lines)
    width = (_WIDTH + _BETWEEN) / max(across, 3) - _BETWEEN
    height = float(np.clip(9 * len(shares[0]), 110, 220))
    scale = min((width - _GAP * share.shape[1]) / share.max(axis=0).sum() for share in shares)
    grounds, titles, sizes, bars, looks = [], [], [], [], []
    for index, ((title, data), share) in enumerate(zip(panels, shares, strict=True)):
        left = index % across * (width + _BETWEEN)
        top = index // across * (_TITLE + height + _UNDER) + _TITLE
        widths, step = share.max(axis=0) * scale + _GAP, height / len(share)
        centres = left + (width - widths.sum()) / 2 + np.cumsum(widths) - widths / 2
        for row, column in np.argwhere(share):
            x, y = centres[column], top + step * (row + 0.5)
            half = max(share[row, column] * scale, 0.8) / 2
            bars.append((x - half, y - 0.44 * step, x + half, y + 0.44 * step))
            looks.append((tints[index], 1 if column < len(tables[index][1]) else 0.35))
        grounds.append((left, top - 2, left + width, top + height + 2))
        titles.append((left, top - 26, label(title, int(width / 5.9))))
        sizes.append((left, top - 12, "{:,} rows, {:,} types".format(*data.sherds.shape)))

    bottom = lines * (_TITLE + height + _UNDER)
    ruler = next((part for part in (0.1, 0.25, 0.5) if part * scale >= 24), 1.0)
    fills, alphas = zip(*looks, strict=True)
    key = f"{ruler:.0%} of an assemblage" + ". Pale: all rarer types together" * (min(alphas) < 1)
    sizes.append((ruler * scale + 8, bottom + 2, key))
    size = (across * (width + _BETWEEN) - _BETWEEN, bottom + 12)
    layers = [
        Layer("quad", grounds, alpha=0.04),
        Layer("quad", bars, colour=fills, alpha=alphas),
        Layer("segment", [(0, bottom + 2, ruler * scale, bottom + 2)], width=2.5),
        Layer("text", titles, align="left"),
        Layer("text", sizes, align="left", size=10, alpha=0.65),
    ]
    return replace(
        in_pixels(layers, "Observed and simulated Ford diagrams", size),
        caption="The observed table beside simulated ones, each with its rows "
        + ("from the earliest down." if dated else "in its own order by seriation.")
        + " Compare how many types there are, how common the commonest are, and how they change.",
    )


def _in_order(data: Data, dated: bool) -> Floats:
    scores = data.times
    if not dated or scores is None:
        scores = ordinate(data.sherds).scores
        if data.times is not None and correlation(scores, data.times) < 0:
            scores = -scores
    return data.sherds[np.argsort(scores, kind="stable")]
