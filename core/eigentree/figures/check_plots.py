"""The pictures of the checks that every loss has."""

import numpy as np

from eigentree.checks.confusion import Validation
from eigentree.checks.forest import Votes
from eigentree.checks.projection import Projection
from eigentree.checks.resampling import Resampling
from eigentree.figures.graph import node_link
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import Axis, Layer, Plot, row_axis

_MOST_FEATURES = 8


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
        axes = scale, row_axis(labels([features[index] for index in best], 48))
    else:
        ranks = np.arange(1, len(shares) + 1)
        bars = ranks - 0.4, 0, ranks + 0.4, shares
        axes = Axis("Rank in the spectrum, from the largest", whole=True), scale
    layer = Layer("quad", bars, colour=NEUTRAL, tips={"Importance": shares})
    return Plot([layer], "What the forest relies on", (560, 210), *axes)
