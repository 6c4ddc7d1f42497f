"""The pictures of a model's estimates, of their joint posterior, and of what it predicts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from eigentree.choice import Estimate, Estimates, Predictions
from eigentree.figures.names import label, labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import INK, Axis, Layer, Plot, row_axis, stripes
from eigentree.support.types import Floats

_SMALL: dict[str, Any] = {"size": 10, "alpha": 0.7}
_MOST_PAIRED = 5
_MOST_POINTS = 600
_PITCH = 1.1
"""From one panel of a pair plot to the next, in panels."""
_BINS = 16
_MISSED = "#d1345b"
"""No model has this colour."""


@dataclass(frozen=True)
class _Range:
    low: float
    high: float
    log: bool

    @classmethod
    def of_prior(cls, one: Estimate) -> Self:
        return cls(one.scale.low, one.scale.high, one.scale.log)

    @classmethod
    def around(cls, one: Estimate) -> Self:
        """The prior's, unless the posterior would be lost in it."""
        prior = cls.of_prior(one)
        low, high = prior.shares([one.low, one.high])
        if not 0 < high - low < 0.3:
            return prior
        margin = 0.6 * (high - low)
        low, high = prior.values(np.clip([low - margin, high + margin], 0, 1))
        return cls(low, high, prior.log)

    def shares(self, values: ArrayLike) -> Floats:
        scaled = np.append(values, [self.low, self.high])
        scaled = np.log(scaled) if self.log else scaled
        shares: Floats = (scaled[:-2] - scaled[-2]) / (scaled[-1] - scaled[-2])
        return shares

    def values(self, shares: Floats) -> Floats:
        if self.log:
            return self.low * (self.high / self.low) ** shares
        return self.low + (self.high - self.low) * shares

    @property
    def ends(self) -> list[str]:
        digits = int(np.clip(2 + np.log10(abs(self.high) / (self.high - self.low) + 1e-9), 2, 9))
        rounded = (float(f"{end:.{digits}g}") for end in (self.low, self.high))
        return [f"{end:,.9g}" for end in rounded]


def estimate_figures(
    estimates: Mapping[str, Estimates], colours: Colours, earlier: Sequence[Estimates] = ()
) -> dict[str, Plot]:
    """The joint posterior is that of the first model."""
    joint = pair_plot(next(iter(estimates.values())), colours)
    return {"estimates": estimates_plot(estimates, colours, earlier), "joint-posterior": joint}


def estimates_plot(
    estimates: Mapping[str, Estimates], colours: Colours, earlier: Sequence[Estimates] = ()
) -> Plot:
    """A row for each parameter, from one end of its prior to the other on the prior's scale.

    The intervals of `earlier` rounds of refining stand above it, the first on top.
    """
    models, names, ones = zip(
        *((m, name, one) for m, own in estimates.items() for name, one in own.parameters.items()),
        strict=True,
    )
    rows, priors = np.arange(len(ones)), [_Range.of_prior(one) for one in ones]
    spans, tints, notes, past, past_tints = [], [], [], [], []
    for row, model, name, one, prior in zip(rows, models, names, ones, priors, strict=True):
        spans.append(prior.shares([one.low, one.median, one.high]))
        tints.append(colours[model] if one.informative else NEUTRAL)
        edge = ", at the prior's edge" * bool(one.edge)
        notes.append(f"R² {max(one.r2, 0):.2f}, coverage {one.coverage:.0%}{edge}")
        before = [old.parameters[name] for old in earlier if old.model == model]
        for number, old in enumerate(before):
            left, right = prior.shares([old.low, old.high])
            past.append((left, y := row - 0.48 + 0.33 * number / len(before), right, y))
            past_tints.append(tints[-1])
    low, median, high = np.transpose(spans)
    words = ["{1} ({0} to {2})".format(*one.spelled) for one in ones]
    tips = {"Model": models, "Parameter": names, "Estimate": words}
    whose = [f"  ({label(model)})" * (len(estimates) > 1) for model in models]
    return Plot(
        [
            Layer("segment", (0, rows, 1, rows), colour=NEUTRAL, alpha=0.2, width=9),
            Layer("segment", past, colour=past_tints, alpha=0.55),
            Layer("segment", (low, rows, high, rows), colour=tints, width=9, alpha=0.8, tips=tips),
            Layer("segment", (median, rows - 0.18, median, rows + 0.18), width=2.5),
            Layer("text", (0, rows + 0.36, [p.ends[0] for p in priors]), align="left", **_SMALL),
            Layer("text", (1, rows + 0.36, [p.ends[1] for p in priors]), align="right", **_SMALL),
            Layer("text", (1.03, rows, notes), align="left", size=12),
        ],
        "Estimates",
        (940, 16 + (52 if past else 38) * len(names)),
        Axis(limits=(-0.01, 1.58), visible=False),
        row_axis([label(name) + of for name, of in zip(names, whose, strict=True)], spare=0.15),
        caption="Each median and 95% interval within its prior, on the prior's scale. "
        + "The thin lines are the intervals before each round of refining. " * bool(past)
        + "On held-out runs, R² is how much of the parameter the summaries explain, and coverage "
        "is how often the interval holds the truth.",
    )


def pair_plot(estimates: Estimates, colours: Colours) -> Plot:
    """The joint draws, two parameters at a time, with each one's histogram on the diagonal."""
    names = _most_telling(estimates)
    shown, colour = [estimates.parameters[name] for name in names], colours[estimates.model]
    ranges, last = [_Range.around(one) for one in shown], len(names) - 1
    x, y = _PITCH * np.arange(len(names)), _PITCH * np.arange(last, -1, -1)
    shares = [own.shares(one.kept[:_MOST_POINTS]) for own, one in zip(ranges, shown, strict=True)]
    panels, points, bars, priors = [], [np.empty((0, 2))], list[Any](), []
    for column, row in combinations(range(len(names)), 2):
        pair = np.column_stack([shares[column], shares[row]])
        points.append(pair[np.abs(pair - 0.5).max(axis=1) <= 0.5] + [x[column], y[row]])
        panels.append((x[column], y[row], x[column] + 1, y[row] + 1))
    edges = np.linspace(0, 1, _BINS + 1)
    for left, base, own, one in zip(x, y, ranges, shown, strict=True):
        posterior = np.histogram(own.shares(one.kept), edges)[0] / len(one.kept)
        prior = np.diff(one.scale.shares(own.values(edges)))
        posterior, prior = 0.92 * np.array([posterior, prior]) / max(*posterior, *prior)
        bars += np.broadcast(left + edges[:-1], base, left + edges[1:], base + posterior)
        priors.append((left + (edges[1:] + edges[:-1]) / 2, base + prior))
    side = min(330, 200 + 480 // len(names), 720 // len(names))
    pixel, titles = 1 / side, labels(names, side // 7)
    lows, highs = zip(*(own.ends for own in ranges), strict=True)
    reach, margins = x[-1] + 1.02, (-(58 if last else 4) * pixel, -40 * pixel)
    left_out = len(estimates.parameters) - len(names)
    return Plot(
        [
            Layer("quad", panels, colour=NEUTRAL, alpha=0.1),
            Layer("scatter", np.vstack(points), colour=colour, size=3.5, alpha=0.4),
            Layer("quad", bars, colour=colour, alpha=0.7),
            Layer("multi_line", priors, colour=NEUTRAL, dashed=True, width=1.2),
            Layer("text", (x, -10 * pixel, lows), align="left", **_SMALL),
            Layer("text", (x + 1, -10 * pixel, highs), align="right", **_SMALL),
            Layer("text", (-5 * pixel, y[1:] + 0.04, lows[1:]), align="right", **_SMALL),
            Layer("text", (-5 * pixel, y[1:] + 0.96, highs[1:]), align="right", **_SMALL),
            Layer("text", (x + 0.5, -27 * pixel, titles), size=12),
            Layer("text", (-30 * pixel, y[1:] + 0.5, titles[1:]), size=12, angle=90),
        ],
        f"The joint posterior of {label(estimates.model)}",
        (side * (reach - margins[0]), side * (reach - margins[1])),
        Axis(limits=(margins[0], reach), visible=False),
        Axis(limits=(margins[1], reach), visible=False),
        to_scale=True,
        caption=f"Under “{estimates.model}”. Bars are each parameter's posterior, and the dashed "
        "line its prior. "
        + "Dots are joint draws: a slanting or curved cloud means that two parameters trade off. "
        * bool(last)
        + "A log-uniform prior has a logarithmic axis." * any(own.log for own in ranges)
        + f" Left out, as the least known: {left_out}." * bool(left_out),
    )


def _most_telling(estimates: Estimates) -> list[str]:
    paired = [name for pair in estimates.trade_offs for name in (pair.first, pair.second)]
    by_width = sorted(estimates.parameters, key=lambda name: estimates.parameters[name].width)
    chosen = list(dict.fromkeys(paired + by_width))[:_MOST_PAIRED]
    return [name for name in estimates.parameters if name in chosen]


def predictions_plot(predictions: Predictions, colours: Colours) -> Plot:
    """A row for each feature, with a dot for each run and a diamond at the observed value."""
    features, colour = predictions.features, colours[predictions.model]
    runs = predictions.runs.head(_MOST_POINTS // 2)
    jitter = 0.44 * (np.arange(len(runs)) * 0.618034 % 1 - 0.5)
    values = np.column_stack([runs[features.index].T, features["observed"]]).astype(float)
    reach, rows = np.ptp(values, axis=1, keepdims=True), np.arange(len(features))
    above = values - values.min(axis=1, keepdims=True)
    shares = np.divide(above, reach, out=np.full_like(values, 0.5), where=reach > 0)
    dots = shares[:, :-1].ravel(), np.add.outer(rows, jitter).ravel()
    inks, sizes = (np.where(features["missed"], *looks) for looks in ((_MISSED, INK), (11, 9)))
    notes = [f"{f.observed:.3g}; runs {f.low:.3g} to {f.high:.3g}" for f in features.itertuples()]
    legend = {"runs from the posterior": colour, "observed": INK}
    return Plot(
        [
            stripes(-0.02, 1.42, range(len(features))),
            Layer("scatter", dots, colour=colour, size=3.5, alpha=0.35),
            Layer("scatter", (shares[:, -1], rows), colour=inks, size=sizes, marker="diamond"),
            Layer("text", (1.04, rows, notes), align="left"),
        ],
        f"What {label(predictions.model)} predicts",
        (940, 16 + 24 * len(features)),
        Axis(limits=(-0.02, 1.42), visible=False),
        row_axis(labels(features.index, 48)),
        legend | ({"out of their reach": _MISSED} if predictions.missed else {}),
        caption="Each feature is shown by its summary that lies farthest from the runs, on a scale "
        "of its own. On the right are the observed value and the range of 95% of the runs.",
    )
