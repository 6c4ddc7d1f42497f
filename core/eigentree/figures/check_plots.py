"""The pictures of the checks that every loss has."""

import holoviews as hv
import numpy as np

from eigentree.checks.confusion import Validation
from eigentree.checks.forest import Votes
from eigentree.checks.projection import Projection
from eigentree.checks.resampling import Resampling
from eigentree.figures.graph import node_link
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import INK, Axis, Layer, Plot, row_axis

_MOST_FEATURES = 8


def projection_plot(projection: Projection, colours: Colours) -> Plot:
    x, y = (f"Component {n} ({share:.0%})" for n, share in enumerate(projection.explained, 1))
    # Shuffled, so that the last model does not cover the others.
    runs = projection.to_frame().sample(frac=1, random_state=0)
    models = runs["model"].astype(str).tolist()
    dots = (runs["x"], runs["y"], [colours[name] for name in models], models)
    return Plot(
        [
            Layer(hv.Points(dots, vdims=["colour", "Model"]), size=4, alpha=0.6, hover=["Model"]),
            Layer(hv.Points([projection.observed]), marker="star", size=20),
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
    dots = hv.Points(
        (bins["stated"], bins["true"], sizes, bins["count"]), ["Stated", "True"], ["size", "Cases"]
    )
    return Plot(
        [
            Layer(hv.Curve([(0, 0), (1, 1)]), colour=NEUTRAL, dashed=True, width=1),
            Layer(dots, colour=INK, alpha=0.75, hover=["Stated", "True", "Cases"]),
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
    limits = (0, 1.05 * shares.max() or 1)
    bars: list[tuple[float, ...]]
    if features := forest.features:
        best = np.argsort(-shares, kind="stable")[:_MOST_FEATURES].tolist()
        bars = [(0, row - 0.35, shares[i], row + 0.35, shares[i]) for row, i in enumerate(best)]
        axes = (
            Axis("Importance", limits=limits),
            row_axis(labels([features[index] for index in best], 48)),
        )
    else:
        bars = [(n - 0.4, 0, n + 0.4, share, share) for n, share in enumerate(shares.tolist(), 1)]
        axes = (
            Axis("Rank in the spectrum, from the largest", whole=True),
            Axis("Importance", limits=limits),
        )
    layer = Layer(hv.Rectangles(bars, vdims="Importance"), colour=NEUTRAL, hover=["Importance"])
    return Plot([layer], "What the forest relies on", (560, 210), *axes)
