"""The pictures of a model's estimates, of their joint posterior, and of what it predicts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import holoviews as hv
import numpy as np
from numpy.typing import ArrayLike

from eigentree.figures.names import label, labels
from eigentree.figures.palette import NEUTRAL, Colours
from eigentree.figures.plot import INK, Axis, Layer, Plot, row_axis
from eigentree.support.types import Floats

if TYPE_CHECKING:
    from eigentree.choice import Estimate, Estimates, Predictions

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
    def of_prior(cls, one: Estimate) -> _Range:
        return cls(one.prior_low, one.prior_high, one.log)

    @classmethod
    def around(cls, one: Estimate) -> _Range:
        """The prior's, unless the posterior would be lost in it."""
        prior = cls.of_prior(one)
        low, high = prior.shares([one.low, one.high])
        if not 0 < high - low < 0.3:
            return prior
        margin = 0.6 * (high - low)
        low, high = prior.values(np.clip([low - margin, high + margin], 0, 1))
        return cls(low, high, one.log)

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


def estimates_plot(
    estimates: Mapping[str, Estimates], colours: Colours, earlier: Sequence[Estimates] = ()
) -> Plot:
    """A row for each parameter, from one end of its prior to the other on the prior's scale.

    The intervals of `earlier` rounds of refining stand above it, the first on top.
    """
    names: list[str] = []
    spans, notes, lows, highs, past = [], [], [], [], []
    for model, found in estimates.items():
        before = [one.parameters for one in earlier if one.model == model]
        for parameter, one in found.parameters.items():
            row, prior = len(names), _Range.of_prior(one)
            names.append(label(parameter) + f"  ({label(model)})" * (len(estimates) > 1))
            low, median, high = prior.shares([one.low, one.median, one.high]).tolist()
            words = "{1} ({0} to {2})".format(*one.spelled)
            colour = colours[model] if one.informative else NEUTRAL
            spans.append((low, row, high, row, median, colour, model, parameter, words))
            edge = ", at the prior's edge" if one.edge else ""
            notes.append((1.03, row, f"R² {max(one.r2, 0):.2f}, coverage {one.coverage:.0%}{edge}"))
            lows.append((0, row + 0.36, prior.ends[0]))
            highs.append((1, row + 0.36, prior.ends[1]))
            for y, old in zip(
                np.linspace(row - 0.48, row - 0.15, len(before), endpoint=False),
                before,
                strict=True,
            ):
                left, right = prior.shares([old[parameter].low, old[parameter].high])
                past.append((left, y, right, y, colour))
    tips, rows = ["Model", "Parameter", "Estimate"], range(len(names))
    return Plot(
        [
            Layer(hv.Segments([(0, y, 1, y) for y in rows]), colour=NEUTRAL, alpha=0.2, width=9),
            Layer(hv.Segments(past, vdims=["colour"]), alpha=0.55),
            Layer(
                hv.Segments(spans, vdims=["median", "colour", *tips]),
                width=9,
                alpha=0.8,
                hover=tips,
            ),
            Layer(hv.Segments([(s[4], s[1] - 0.18, s[4], s[1] + 0.18) for s in spans]), width=2.5),
            Layer(hv.Labels(lows), align="left", **_SMALL),
            Layer(hv.Labels(highs), align="right", **_SMALL),
            Layer(hv.Labels(notes), align="left", size=12),
        ],
        "Estimates",
        (940, 16 + (52 if past else 38) * len(names)),
        Axis(limits=(-0.01, 1.58), visible=False),
        row_axis(names, spare=0.15),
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
    panels, points, bars, priors = [], [np.empty((0, 2))], [], []
    for column, row in combinations(range(len(names)), 2):
        pair = np.column_stack([shares[column], shares[row]])
        points.append(pair[np.abs(pair - 0.5).max(axis=1) <= 0.5] + [x[column], y[row]])
        panels.append((x[column], y[row], x[column] + 1, y[row] + 1))
    edges = np.linspace(0, 1, _BINS + 1)
    for left, base, own, one in zip(x, y, ranges, shown, strict=True):
        posterior = np.histogram(own.shares(one.kept), edges)[0] / len(one.kept)
        prior = np.diff(one.scale.shares(own.values(edges)))
        posterior, prior = 0.92 * np.array([posterior, prior]) / max(*posterior, *prior)
        bars += [
            (left + a, base, left + b, base + h)
            for a, b, h in zip(edges, edges[1:], posterior, strict=False)
        ]
        priors.append(np.column_stack([left + (edges[1:] + edges[:-1]) / 2, base + prior]))
    side = min(330, 200 + 480 // len(names), 720 // len(names))
    pixel, titles = 1 / side, labels(names, side // 7)
    below = [
        [(left + end, -10 * pixel, own.ends[end]) for left, own in zip(x, ranges, strict=True)]
        for end in (0, 1)
    ]
    beside = [
        (-5 * pixel, base + 0.04 + 0.92 * end, own.ends[end])
        for base, own in zip(y[1:], ranges[1:], strict=True)
        for end in (0, 1)
    ]
    reach, margins = x[-1] + 1.02, (-(58 if last else 4) * pixel, -40 * pixel)
    left_out = len(estimates.parameters) - len(names)
    return Plot(
        [
            Layer(hv.Rectangles(panels), colour=NEUTRAL, alpha=0.1),
            Layer(hv.Points(np.vstack(points)), colour=colour, size=3.5, alpha=0.4),
            Layer(hv.Rectangles(bars), colour=colour, alpha=0.7),
            Layer(hv.Path(priors), colour=NEUTRAL, dashed=True, width=1.2),
            Layer(hv.Labels(below[0]), align="left", **_SMALL),
            Layer(hv.Labels(below[1] + beside), align="right", **_SMALL),
            Layer(hv.Labels((x + 0.5, np.full(len(x), -27 * pixel), titles)), size=12),
            Layer(
                hv.Labels((np.full(last, -30 * pixel), y[1:] + 0.5, titles[1:])), size=12, angle=90
            ),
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
        + "A log-uniform prior has a logarithmic axis." * any(one.log for one in shown)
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
    dots, marks, notes = [], [], []
    for row, (name, one) in enumerate(features.iterrows()):
        values = np.append(runs[str(name)], one["observed"])
        shares = (values - values.min()) / np.ptp(values) if np.ptp(values) else 0 * values + 0.5
        dots.append(np.column_stack([shares[:-1], row + jitter]))
        marks.append((shares[-1], row, _MISSED if one["missed"] else INK))
        notes.append(
            (1.04, row, f"{one['observed']:.3g}; runs {one['low']:.3g} to {one['high']:.3g}")
        )
    stripes = [(-0.02, row - 0.5, 1.42, row + 0.5) for row in range(0, len(features), 2)]
    diamonds = [
        Layer(
            hv.Points([m[:2] for m in marks if m[2] == ink]),
            colour=ink,
            size=size,
            marker="diamond",
        )
        for ink, size in ((INK, 9), (_MISSED, 11))
    ]
    legend = {"runs from the posterior": colour, "observed": INK}
    return Plot(
        [
            Layer(hv.Rectangles(stripes), colour=NEUTRAL, alpha=0.09),
            Layer(hv.Points(np.vstack(dots)), colour=colour, size=3.5, alpha=0.35),
            *diamonds,
            Layer(hv.Labels(notes), align="left"),
        ],
        f"What {label(predictions.model)} predicts",
        (940, 16 + 24 * len(features)),
        Axis(limits=(-0.02, 1.42), visible=False),
        row_axis(labels(features.index, 48)),
        legend | ({"out of their reach": _MISSED} if predictions.missed else {}),
        caption="Each feature is shown by its summary that lies farthest from the runs, on a scale "
        "of its own. On the right are the observed value and the range of 95% of the runs.",
    )
