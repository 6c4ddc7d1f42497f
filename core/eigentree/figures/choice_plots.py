"""The pictures of a model choice. Those that have a twin on a slider draw the same `series`."""

import holoviews as hv
import numpy as np

from eigentree.choice.choosing import ModelChoice
from eigentree.choice.curves import accepted_quantile, posterior_curve
from eigentree.choice.data import graph_of
from eigentree.choice.distances.spectral import Spectra
from eigentree.figures.graph import node_link
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import Axis, Layer, Plot
from eigentree.figures.series import FADED, loss_ridges, spectrum_bars
from eigentree.summaries.loss import Comparison, compare_spectra
from eigentree.summaries.settings import kind_of
from eigentree.support.types import Floats

_GRAPH = (460, 290)
_BAR = 0.4


def data_figures(choice: ModelChoice, colours: Colours) -> dict[str, Plot]:
    """The observed graph beside the nearest run, and their spectra if those are compared."""
    compared = choice.compared
    row = int(compared.nearest(1)[0])
    model = compared.table.model(row)
    figures = {
        "observed": node_link(graph_of(choice.data), _GRAPH).plot(
            "Observed", "The observed graph."
        ),
        "nearest": node_link(
            compared.table.graph(row), _GRAPH, names=False, colour=colours[model]
        ).plot(
            "Nearest simulation",
            f"The nearest simulation, a run of “{model}”, at loss {choice.smallest_loss:.4g}.",
        ),
    }
    if isinstance(fitted := compared.fitted, Spectra):
        pair = compare_spectra(compared.point, fitted.point(row), fitted.distance.loss)
        figures["spectra"] = spectra_plot(pair, colours[model])
    return figures


def losses_plot(choice: ModelChoice, colours: Colours) -> Plot:
    ridges, count = loss_ridges(choice), len(choice.models)

    def outlines(xs: list[Floats]) -> hv.Polygons:
        shapes = zip(xs, ridges.y, choice.models, strict=True)
        return hv.Polygons(
            [{"x": x, "y": y, "colour": colours[name]} for x, y, name in shapes], vdims="colour"
        )

    ticks = {-row - 0.65: name for row, name in enumerate(labels(choice.models))}
    return Plot(
        [
            Layer(outlines(ridges.x), alpha=0.3),
            Layer(outlines(ridges.accepted_x)),
            mark(ridges.cut),
        ],
        "Each model's losses",
        (460, max(290, 50 + 36 * count)),
        Axis("Loss", limits=ridges.limits, log=True),
        Axis(limits=(-count - 0.05, 0), ticks=ticks),
        caption=f"Each model's losses. The dashed line is the tolerance, {choice.tolerance:.4g}, "
        "and the solid parts are accepted. Losses of 0 count in the first bar.",
    )


def posterior_plot(choice: ModelChoice, colours: Colours) -> Plot:
    quantiles, shares = posterior_curve(choice)
    layers = [
        Layer(hv.Curve((quantiles, own)), colour=colours[name], width=2)
        for name, own in zip(choice.models, shares.T, strict=True)
    ]
    if quantile := accepted_quantile(choice):
        layers.append(mark(quantile))
    return Plot(
        layers,
        "Posteriors against tolerance",
        (460, 260),
        Axis("Share of simulations accepted", limits=(quantiles[0], 1), log=True, percent=True),
        Axis("Posterior", limits=(0, 1.01), grid=True),
        {name: colours[name] for name in choice.models},
        caption="Posteriors against tolerance. A sound result holds left of the dashed line, "
        "which is the tolerance used.",
    )


def spectra_plot(pair: Comparison, nearest: str) -> Plot:
    legend = {"observed": NEUTRAL, "nearest simulation": nearest}
    layers, both = [], [*pair.first, *pair.second]
    for bars, colour in zip(spectrum_bars(pair)[:2], legend.values(), strict=True):
        boxes = np.column_stack([bars.x - _BAR / 2, 0 * bars.x, bars.x + _BAR / 2, bars.value])
        layers += [
            Layer(hv.Rectangles(boxes[bars.alpha == alpha]), colour=colour, alpha=alpha)
            for alpha in (1, FADED)
        ]
    return Plot(
        [*layers, mark(pair.k + 0.5)],
        "The two spectra",
        (940, 210),
        Axis("Rank", limits=(0.3, max(len(pair.first), len(pair.second)) + 0.8), whole=True),
        Axis(kind_of(pair.settings).axis, limits=(1.05 * min(0, *both), 1.05 * max(both) or 1)),
        legend,
        caption="Their spectra. The loss counts the ranks left of the dashed line.",
    )


def mark(x: float) -> Layer:
    """A dashed upright line."""
    return Layer(hv.VLines([x]), dashed=True, width=1.2)
