"""The pictures of a model choice. On the page, all but the two graphs follow the sliders."""

from collections.abc import Sequence

import numpy as np

from eigentree.choice.choosing import ModelChoice
from eigentree.choice.curves import accepted_quantile, posterior_curve
from eigentree.choice.data import graph_of
from eigentree.choice.distances.spectral import Spectra
from eigentree.figures.graph import node_link
from eigentree.figures.names import labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import Axis, Layer, Plot
from eigentree.summaries.loss import Comparison, compare_spectra, from_smallest
from eigentree.summaries.settings import kind_of
from eigentree.support.types import Floats

_GRAPH = (460, 290)
_BINS, _RIDGE_HEIGHT, _LABEL_PIXELS = 64, 0.88, 155
_TAIL = 1_000
"""The farthest one in this many losses lies off the axis, so that it cannot squash the rest."""


def data_figures(choice: ModelChoice, colours: Colours) -> dict[str, Plot]:
    """The observed graph beside the nearest run, and their spectra if those are compared."""
    compared = choice.compared
    row = int(compared.nearest(1)[0])
    model = compared.table.model(row)
    observed = node_link(graph_of(choice.data), _GRAPH)
    nearest = node_link(compared.table.graph(row), _GRAPH, names=False, colour=colours[model])
    about = f"The nearest simulation, a run of “{model}”, at loss {choice.smallest_loss:.4g}."
    figures = {
        "observed": observed.plot("Observed", "The observed graph."),
        "nearest": nearest.plot("Nearest simulation", about),
    }
    if isinstance(fitted := compared.fitted, Spectra):
        pair = compare_spectra(compared.point, fitted.point(row), fitted.distance.loss)
        figures["spectra"] = spectra_plot(pair, (NEUTRAL, colours[model]))
    return figures


def losses_plot(choice: ModelChoice, colours: Colours, size: tuple[int, int] = (460, 290)) -> Plot:
    """Each model's histogram, on common bins of equal width in log(loss)."""
    compared, models, rows = choice.compared, choice.models, np.arange(len(choice.models))
    ranked = compared.ranked
    zeros = int(ranked.searchsorted(0, "right"))
    low = compared.smallest(zeros + 1) or 1
    high = compared.smallest(len(ranked) - (len(ranked) - zeros) // _TAIL) or 1
    edges = np.geomspace(max(low, high * 1e-7) / (1.6 if zeros else 1.1), high * 1.1, _BINS + 1)
    below = compared.accepted(edges)
    below[0] = 0
    runs = np.diff(below, axis=0).T
    # Each to its own peak, because the learned loss heaps a distant model's runs in one bar.
    heights = _RIDGE_HEIGHT * runs / runs.max(axis=1, keepdims=True).clip(min=1)
    x, y = edges.repeat(2), np.pad(heights.repeat(2, axis=1), [(0,), (1,)]) - rows[:, None] - 1
    cut = float(np.clip(choice.tolerance, edges[min(zeros, 1)], edges[-1]))
    left = edges[0] * (edges[0] / edges[-1]) ** (_LABEL_PIXELS / (size[0] - _LABEL_PIXELS))
    texts = [
        f"{name}\n{one.accepted:,} of {one.simulated:,} accepted"
        for name, one in zip(labels(models), models.values(), strict=True)
    ]
    tints = [colours[name] for name in models]
    return Plot(
        [
            Layer("patches", (x, y), colour=tints, alpha=0.2, outlined=True, width=1.2),
            Layer("patches", (np.minimum(x, cut), y), colour=tints, moving=True),
            _mark(cut, moving=True),
            Layer("text", (left, -rows - 0.6, texts), align="left", size=12, moving=True),
        ],
        "Each model's losses",
        (size[0], max(size[1], 50 + 44 * len(models))),
        Axis("Loss (logarithmic)", limits=(left, edges[-1]), log=True, grid=True),
        Axis(limits=(-len(models) - 0.04, 0), visible=False),
        caption=f"Each model's losses. The dashed line is the tolerance, {choice.tolerance:.4g}, "
        "and the solid parts are accepted. Losses of 0 count in the first bar.",
    )


def posterior_plot(choice: ModelChoice, colours: Colours) -> Plot:
    quantiles, shares = posterior_curve(choice)
    legend = {name: colours[name] for name in choice.models}
    curves = Layer("multi_line", (quantiles, shares.T), colour=list(legend.values()), width=2)
    reach = 0.93 * quantiles[0], 1.07
    return Plot(
        [curves, _mark(accepted_quantile(choice) or np.nan)],
        "Posteriors against tolerance",
        (460, 250),
        Axis("Share of simulations accepted", limits=reach, log=True, percent=True),
        Axis("Posterior", limits=(-0.02, 1.02), grid=True),
        legend,
        caption="Posteriors against tolerance. A sound result holds left of the dashed line, "
        "which is the tolerance used.",
    )


def spectra_plot(pair: Comparison, colours: Sequence[str]) -> Plot:
    """The two spectra side by side, in their `colours`."""
    order, kind = -1 if from_smallest(pair.settings) else 1, kind_of(pair.settings)
    both = [*pair.first, *pair.second]
    return Plot(
        [
            _bars(pair.first[::order], pair.k, -0.4, 0, colours[0]),
            _bars(pair.second[::order], pair.k, 0, 0.4, colours[1]),
            _mark(pair.k + 0.5),
        ],
        "The two spectra",
        (940, 250),
        _ranks(pair),
        Axis(kind.axis, limits=(1.05 * min(0, *both), 1.05 * max(both) or 1), grid=True),
        dict(zip(("observed", "nearest simulation"), colours, strict=True)),
        caption="Their spectra. The loss counts the ranks left of the dashed line.",
    )


def shares_plot(pair: Comparison, colour: str) -> Plot:
    shares = 100 * pair.to_frame()["loss"].to_numpy() / (pair.loss or np.inf)
    layers = [_bars(shares, pair.k, -0.35, 0.35, colour), _mark(pair.k + 0.5)]
    y = Axis("Share of the loss (%)", limits=(0, 1.05 * shares.max() or 1), grid=True)
    return Plot(layers, "Each rank's share of the loss", (300, 250), _ranks(pair), y)


def trim_plot(pair: Comparison, trims: Floats, losses: Floats, colour: str) -> Plot:
    """The `losses` of the same two spectra at other `trims`."""
    steps = [(trims.repeat(2)[:-1], losses.repeat(2)[1:])]
    here = Layer("scatter", [(pair.settings.trim, pair.loss)], colour=colour, size=10)
    return Plot(
        [Layer("multi_line", steps, colour=NEUTRAL, width=2), here],
        "The loss against the trim",
        (300, 250),
        Axis("Trim", limits=(0.03, 1.02), grid=True),
        Axis("Loss", limits=(0, 1.05 * losses.max() or 1), grid=True),
    )


def _bars(values: Floats, k: int, left: float, right: float, colour: str) -> Layer:
    """One for each rank, faded beyond the first `k`."""
    ranks, tints = np.arange(1, len(values) + 1), [colour] * len(values)
    boxes, tips = (ranks + left, 0, ranks + right, values), {"Rank": ranks, "Value": values}
    return Layer("quad", boxes, colour=tints, alpha=np.where(ranks <= k, 1, 0.25), tips=tips)


def _ranks(pair: Comparison) -> Axis:
    return Axis("Rank", limits=(0.3, max(len(pair.first), len(pair.second)) + 0.8), whole=True)


def _mark(x: float, moving: bool = False) -> Layer:
    return Layer("vspan", [[x]], colour=NEUTRAL, dashed=True, width=2, moving=moving)
