"""The pictures of the checks of a model choice."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from eigentree.checks.confusion import Validation
from eigentree.checks.forest import Votes
from eigentree.checks.projection import Projection
from eigentree.checks.resampling import Resampling
from eigentree.choice import Deciding, Fit
from eigentree.figures.graph import node_link
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import Axis, Layer, Plot, row_axis, stripes

_MOST_FEATURES = 8
_LOST = "#7a6fd0"
"""No model has this colour."""
_LONGEST = 48
_MODEL_PIXELS = 5
_BAND = 0.74
"""The share of a summary's row that its models take."""
_PLACES = (
    "Each observed summary (the upright line) against each model's runs: their median, middle half "
    "and middle 95%. A model whose bar misses the line seldom makes such data. Of each kind of "
    "summary, the one that lies farthest out is shown."
)


def fit_figures(fit: Fit, projection: Projection, colours: Colours) -> dict[str, Plot]:
    telling = places_plot(fit.telling(), colours, "The telling summaries")
    figures = {"fit": replace(telling, caption=_PLACES)}
    figures["components"] = projection_plot(projection, colours)
    for group, places in fit.places.groupby("group", sort=False):
        every = places_plot(places, colours, f"Every summary of the {group} group")
        figures[f"fit-{group}"] = replace(every, folded=True)
    return figures


def projection_plot(projection: Projection, colours: Colours) -> Plot:
    x, y = (f"Component {n} ({share:.0%})" for n, share in enumerate(projection.explained, 1))
    # Shuffled, so that the last model does not cover the others.
    runs = projection.to_frame().sample(frac=1, random_state=0)
    models = runs["model"].astype(str).tolist()
    dots, tints = (runs["x"], runs["y"]), [colours[name] for name in models]
    return Plot(
        [
            Layer("scatter", dots, colour=tints, size=4, alpha=0.6, tips={"Model": models}),
            Layer("scatter", [projection.observed], marker="star", size=20),
        ],
        "The observation among the simulations",
        (460, 270),
        Axis(x),
        Axis(y),
        {name: colour for name, colour in colours.items() if name in models},
        caption=f"Principal components of the {projection.of}; the star is the observation. "
        f"{projection.summary}",
    )


def calibration_plot(validation: Validation) -> Plot:
    bins = validation.calibration
    sizes = 5 + 10 * (bins["count"] / bins["count"].max()) ** 0.25
    tips = {"Stated": bins["stated"], "True": bins["true"], "Cases": bins["count"]}
    return Plot(
        [
            Layer("segment", [(0, 0, 1, 1)], colour=NEUTRAL, dashed=True, width=1),
            Layer("scatter", (bins["stated"], bins["true"]), size=sizes, alpha=0.75, tips=tips),
        ],
        "Calibration",
        (360, 260),
        Axis("Stated posterior", limits=(-0.04, 1.04)),
        Axis("Share that was true", limits=(-0.05, 1.05)),
    )


def support_plot(resampling: Resampling) -> Plot:
    edges = resampling.graph.edges(data=True)
    support = {frozenset((u, v)): edge["support"] for u, v, edge in edges}
    return node_link(
        resampling.graph,
        (560, 300),
        edge_widths={edge: 0.6 + 5 * share for edge, share in support.items()},
        edge_notes={edge: f"found in {share:.0%}" for edge, share in support.items()},
    ).plot("How often each edge is found")


def importance_plot(forest: Votes) -> Plot:
    shares = forest.importance
    scale = Axis("Importance", limits=(0, 1.05 * shares.max() or 1))
    bars: tuple[object, ...]
    if features := forest.features:
        best = np.argsort(-shares, kind="stable")[:_MOST_FEATURES]
        shares, rows = shares[best], np.arange(len(best))
        bars = 0, rows - 0.35, shares, rows + 0.35
        axes = scale, row_axis(labels([features[index] for index in best], _LONGEST))
    else:
        ranks = np.arange(1, len(shares) + 1)
        bars = ranks - 0.4, 0, ranks + 0.4, shares
        axes = Axis("Rank in the spectrum, from the largest", whole=True), scale
    layer = Layer("quad", bars, colour=NEUTRAL, tips={"Importance": shares})
    return Plot([layer], "What the forest relies on", (560, 210), *axes)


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


def places_plot(places: pd.DataFrame, colours: Colours, title: str) -> Plot:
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
    )
