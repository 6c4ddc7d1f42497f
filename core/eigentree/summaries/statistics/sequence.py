"""How types rise and fall from phase to phase.

Drift wanders. Under fashion a type rises, peaks once and gives way to younger ones. A bias against
common types pulls shares back, and conformity keeps the leader in its place.
"""

from collections.abc import Callable

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.statistics.dates import dated_rows
from eigentree.summaries.statistics.trends import centred_ranks, cosine, ratio
from eigentree.summaries.summary import Summary, leading, logs
from eigentree.support.types import Floats

_MOST_PHASES = 10
_LAGS, LEAST_OVERLAP = (1, 2, 3, 5), 0.003
_FADED = 0.3 + 1e-9
"""A type is seen to come and go if it starts and ends under this share of its peak."""
_MOST_PAIRED = 40
_SHARP = 1_000
"""Makes tanh a sign that rounding cannot flip."""


def _phases(data: Data) -> Floats | None:
    """The mean shares at each date, oldest first. Many dates are merged into a few phases."""
    if not (rows := dated_rows(data)):
        return None
    distinct, phase = np.unique(rows[1], return_inverse=True)
    count = min(len(distinct), _MOST_PHASES)
    member = np.arange(count)[:, None] == phase * count // len(distinct)
    shares: Floats = member @ data.shares[rows[0]] / member.sum(axis=1, keepdims=True)
    return shares[:, shares.any(axis=0)]


def _steps(shares: Floats) -> list[float]:
    roots = np.sqrt(shares)
    steps, whole = np.diff(roots, axis=0), roots[-1] - roots[0]
    sizes, each = logs(np.sqrt((steps**2).sum(axis=1))), logs((steps**2).mean(axis=0) ** 0.5)
    commonness = np.log(shares.mean(axis=0))
    commonness -= commonness.mean()
    before, after = shares[:-1], shares[1:]
    pull = before * (np.log(before + 1e-9) - (before * np.log(before + 1e-9)).sum(axis=1)[:, None])
    unit = steps * np.sqrt(ratio(1, (steps**2).sum(axis=0)))
    return [
        *(sizes.mean(), sizes.std(), float(logs(np.sqrt(whole @ whole)))),
        *(
            cosine(steps[1:], steps[:-1]),
            cosine(steps[2:], steps[:-2]),
            cosine(unit[1:], unit[:-1]),
        ),
        float(ratio(commonness @ each, commonness @ commonness)),
        cosine(pull, after - before),
    ]


def dips(shares: Floats) -> list[float]:
    """How far the types fall short of one peak each: together, on average, and by their gaps."""
    roots = np.sqrt(shares)
    outline = np.minimum(np.maximum.accumulate(roots), np.maximum.accumulate(roots[::-1])[::-1])
    short, ranges = (outline - roots).mean(axis=0), np.ptp(roots, axis=0)
    gaps = (outline > 0) & (shares == 0)
    return [float(ratio(short.sum(), ranges.sum())), ratio(short, ranges).mean(), gaps.mean()]


def _curves(shares: Floats) -> list[float]:
    time = np.linspace(0, 1, len(shares))
    weights = shares / shares.sum(axis=0)
    widths = np.sqrt(((time[:, None] - time @ weights) ** 2 * weights).sum(axis=0))
    peaks, pooled = logs(shares.max(axis=0)), shares.mean(axis=0)
    return [
        *dips(shares),
        *(widths.mean(), widths @ pooled, widths.std()),
        cosine(widths - widths.mean(), peaks - peaks.mean()),
        *(peaks.mean(), peaks.std()),
    ]


def _turnover(shares: Floats) -> list[float]:
    present = shares > 0
    seen = np.maximum.accumulate(present)
    age = seen.cumsum(axis=0)[:-1]
    before, after = shares[:-1], shares[1:]
    youth = (before * age).sum(axis=1, keepdims=True) - age
    gain = np.sqrt(after) - np.sqrt(before)
    new = (seen[1:] & ~seen[:-1])[:-1]
    return [
        *logs(np.array([shares[-1] @ ~present[0], shares[0] @ ~present[-1]])),
        *(float((~present[0]).mean()), float((~present[-1]).mean())),
        cosine(youth * np.sqrt(before), gain * present[:-1]),
        float(ratio((gain[1:] * new).sum(), (np.abs(gain[1:]) * new).sum())),
        cosine(centred_ranks(shares[0]), centred_ranks(shares[-1])),
        float(logs(shares.min(axis=0).sum())),
    ]


def _overlap(shares: Floats) -> list[float]:
    """Bhattacharyya's coefficient. It falls steadily under drift, and ever faster under fashion."""
    roots = np.sqrt(shares)
    both = roots @ roots.T
    lags = [both.diagonal(min(lag, len(both) - 1)) for lag in _LAGS]
    apart = [np.log(-np.log(lag.clip(LEAST_OVERLAP, 0.9999))) for lag in lags[:3]]
    return [
        *(np.log(lag.mean() + LEAST_OVERLAP) for lag in lags),
        *(one.mean() for one in apart),
        *(apart[0].std(), apart[0].min()),
    ]


def _lives(shares: Floats) -> list[float]:
    """In phases. Under fashion all types last about as long, and under drift the common last."""
    peaks, pooled = shares.max(axis=0), shares.mean(axis=0)
    lives = np.log(shares.sum(axis=0) ** 2 / (shares**2).sum(axis=0))
    seen_whole = shares[[0, -1]].max(axis=0) < _FADED * peaks
    weights = (seen_whole + 1e-3) / (seen_whole + 1e-3).sum()
    lines = np.array([lives, np.log(peaks)])
    means = lines @ weights
    return [
        *(lives.mean(), lives.std(), lives @ pooled, lives.max()),
        cosine(lives - lives.mean(), np.log(pooled) - np.log(pooled).mean()),
        *(seen_whole.mean(), seen_whole @ pooled),
        *(*means, *np.sqrt((lines - means[:, None]) ** 2 @ weights)),
    ]


def _overtaking(shares: Floats) -> list[float]:
    """Under fashion the later of two types gains on the earlier at every step."""
    pooled = shares.mean(axis=0)
    shares = shares[:, pooled > leading(pooled, _MOST_PAIRED + 1)[-1] + 1e-9]
    middles = np.linspace(0, 1, len(shares)) @ shares / shares.sum(axis=0)
    later = np.tanh(_SHARP * (middles - middles[:, None]))
    before, after = np.sqrt(shares[:-1]), np.sqrt(shares[1:])
    gains, lasting = before[:, :, None] * after[:, None], np.sqrt(before * after)
    gains, both = gains - gains.mT, lasting[:, :, None] * lasting[:, None]
    met = gains * both
    agreements = (
        ratio((gains * later).sum(), np.abs(gains).sum()),
        ratio((met * later).sum(), np.abs(met).sum()),
        ratio((np.tanh(_SHARP * gains) * both * later).sum(), both.sum()),
        ratio(np.abs(met.sum(axis=0)).sum(), np.abs(met).sum()),
        cosine(met[1:], met[:-1]),
    )
    return list(np.arctanh(0.995 * np.array(agreements)))


def _of_phases(name: str, compute: Callable[[Floats], list[float]], *parts: str) -> Summary[Data]:
    def values(data: Data) -> list[float]:
        return [np.nan] * len(parts) if (shares := _phases(data)) is None else compute(shares)

    return Summary(name, "dates", values, parts)


STEPS = _of_phases(
    "change between phases",
    _steps,
    *("log size", "its spread", "log size from first to last"),
    *("persistence", "persistence over two", "persistence by type"),
    *("rise with a type's share", "gain of common types"),
)
CURVES = _of_phases(
    "battleship curves",
    _curves,
    *("dips", "dips by type", "gaps", "length", "length by sherd", "spread of lengths"),
    *("correlation of length with peak", "log peak", "spread of log peaks"),
)
TURNOVER = _of_phases(
    "turnover of types",
    _turnover,
    *("log share at the end that is new", "log share at the start that is lost"),
    *("types that come", "types that go", "gain of young types", "gain of newcomers"),
    *("correlation of first phase with last", "log share that lasts throughout"),
)
OVERLAP = _of_phases(
    "overlap of phases",
    _overlap,
    *(f"log overlap, {lag} apart" for lag in _LAGS),
    *(f"log distance, {lag} apart" for lag in _LAGS[:3]),
    *("spread of log distances", "least log distance"),
)
LIVES = _of_phases(
    "log life of a type",
    _lives,
    *("mean", "spread", "mean by sherd", "longest", "correlation with its share"),
    *("types seen whole", "sherds of those", "mean of those", "their log peak"),
    *("spread of those", "spread of their log peaks"),
)
OVERTAKING = _of_phases(
    "gain of later types on earlier",
    _overtaking,
    *("all", "while both last", "share of steps", "steadiness", "persistence"),
)
