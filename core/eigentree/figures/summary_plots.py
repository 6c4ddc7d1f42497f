"""The pictures of the summaries behind the learned loss."""

from typing import Any

import numpy as np
import pandas as pd

from eigentree.choice import Deciding
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import Axis, Layer, Plot, row_axis, stripes

_LOST = "#7a6fd0"
"""No model has this colour."""
_LONGEST = 48
_MODEL_PIXELS = 5
_BAND = 0.74
"""The share of a summary's row that its models take."""


def deciding_plot(deciding: Deciding) -> Plot:
    frame = deciding.to_frame()
    rows, chance, top = np.arange(len(frame)), deciding.chance, deciding.accuracy
    tips: Any = {"Summary": frame.index, "Group": frame["group"]}
    tips["Accuracy alone"] = frame["alone"].map("{:.3f}".format)
    tips["Lost when shuffled"] = frame["drop"].map("{:.3f}".format)
    alone = chance, rows - 0.32, frame["alone"], rows + 0.32
    lost = top - frame["drop"].clip(lower=0), rows - 0.13, top, rows + 0.13
    low, high = min(chance, *frame["alone"], *(top - frame["drop"])), max(top, *frame["alone"])
    return Plot(
        [
            Layer("quad", alone, colour=NEUTRAL, alpha=0.4, tips=tips),
            Layer("quad", lost, colour=_LOST, tips=tips),
            Layer("vspan", ([chance, top],), dashed=True, width=1),
        ],
        "Which summaries decide",
        (940, 56 + 22 * len(frame)),
        Axis("Accuracy on held-out runs", limits=(low - 0.01, high + 0.02), percent=True),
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
        "Model": places["model"],
        "Summary": places["summary"],
        "Observed": places["observed"].astype(float),
        "95% of runs": places["low"].map("{:.3g} to ".format) + places["high"].map("{:.3g}".format),
        "Runs below": places["place"].map("{:.1%}".format),
    }
    tints = [colours[name] for name in places["model"]]
    return Plot(
        [
            stripes(-1.04, 1.04, range(len(summaries))),
            Layer("segment", (x["low"], y, x["high"], y), colour=tints, width=1.2, tips=tips),
            Layer("segment", (x["q1"], y, x["q3"], y), colour=tints, width=3.4),
            # A dot, because a summary that all of a model's runs share has no span.
            Layer("scatter", (x["median"], y), colour=tints, size=4.5),
            Layer("vspan", [[0]], width=1.6),
        ],
        title,
        (940, 34 + len(summaries) * max(20, _MODEL_PIXELS * len(models) / _BAND)),
        Axis(limits=(-1.04, 1.04), ticks={-0.6: "runs lower", 0: "observed", 0.6: "runs higher"}),
        row_axis(labels(summaries, _LONGEST)),
        {name: colours[name] for name in models},
        caption=caption,
    )
