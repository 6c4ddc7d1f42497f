"""The pictures of the summaries behind the learned loss."""

import holoviews as hv
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from eigentree.choice import Deciding
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import Axis, Layer, Plot, row_axis

_LOST = "#7a6fd0"
"""No model has this colour."""
_LONGEST = 48
_MODEL_PIXELS = 5
_BAND = 0.74
"""The share of a summary's row that its models take."""


def deciding_plot(deciding: Deciding) -> Plot:
    frame = deciding.to_frame()
    rows, chance = np.arange(len(frame)), deciding.chance
    tips = [
        frame.index,
        frame["group"],
        *(frame[c].map("{:.3f}".format) for c in ("alone", "drop")),
    ]
    named = ["Summary", "Group", "Accuracy alone", "Lost when shuffled"]
    top = np.full(len(frame), deciding.accuracy)

    def bars(left: ArrayLike, right: ArrayLike, half: float) -> hv.Rectangles:
        return hv.Rectangles((left, rows - half, right, rows + half, *tips), vdims=named)

    alone = bars(np.full(len(frame), chance), frame["alone"], 0.32)
    return Plot(
        [
            Layer(alone, colour=NEUTRAL, alpha=0.4, hover=named),
            Layer(bars(top - frame["drop"].clip(lower=0), top, 0.13), colour=_LOST, hover=named),
            Layer(hv.VLines([chance, deciding.accuracy]), dashed=True, width=1),
        ],
        "Which summaries decide",
        (940, 56 + 22 * len(frame)),
        Axis(
            "Accuracy on held-out runs",
            limits=(
                min(chance, frame["alone"].min(), (top - frame["drop"]).min()) - 0.01,
                max(deciding.accuracy, frame["alone"].max()) + 0.02,
            ),
            percent=True,
        ),
        row_axis(labels(frame.index, _LONGEST)),
        {"gained by it alone": NEUTRAL, "lost when shuffled": _LOST},
        caption=f"The dashed lines are guessing ({chance:.0%}) and all the summaries together "
        f"({deciding.accuracy:.0%}).",
    )


def places_plot(places: pd.DataFrame, colours: Colours, title: str, caption: str = "") -> Plot:
    """A row for each summary, scaled so that the observed values fall on one line."""
    summaries = pd.Index(places["summary"].unique())
    models = pd.Index(places["model"].unique())
    away = places[["low", "q1", "median", "q3", "high"]].sub(places["observed"], axis=0)
    reach = away.abs().max(axis=1).groupby(places["summary"]).transform("max")
    x = away.div(reach.where(reach > 0, 1), axis=0)
    within = (models.get_indexer(places["model"]) + 0.5) / len(models) - 0.5
    y = summaries.get_indexer(places["summary"]) + _BAND * within
    tips = {
        "colour": places["model"].map(colours),
        "Model": places["model"],
        "Summary": places["summary"],
        "Observed": places["observed"].astype(float),
        "95% of runs": places["low"].map("{:.3g} to ".format) + places["high"].map("{:.3g}".format),
        "Runs below": places["place"].map("{:.1%}".format),
    }

    def spans(low: str, high: str) -> hv.Segments:
        return hv.Segments((x[low], y, x[high], y, *tips.values()), vdims=list(tips))

    # A dot, because a summary that all of a model's runs share has no span.
    medians = hv.Points((x["median"], y, *tips.values()), vdims=list(tips))
    stripes = [(-1.04, row - 0.5, 1.04, row + 0.5) for row in range(0, len(summaries), 2)]
    return Plot(
        [
            Layer(hv.Rectangles(stripes), colour=NEUTRAL, alpha=0.09),
            Layer(spans("low", "high"), width=1.2, hover=list(tips)[1:]),
            Layer(spans("q1", "q3"), width=3.4),
            Layer(medians, size=4.5),
            Layer(hv.VLines([0]), width=1.6),
        ],
        title,
        (940, 34 + len(summaries) * max(20, _MODEL_PIXELS * len(models) / _BAND)),
        Axis(limits=(-1.04, 1.04), ticks={-0.6: "runs lower", 0: "observed", 0.6: "runs higher"}),
        row_axis(labels(summaries, _LONGEST)),
        {name: colours[name] for name in models},
        caption=caption,
    )
