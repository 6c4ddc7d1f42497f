"""How types rise and fall from phase to phase.

Drift wanders. Under fashion a type rises, peaks once and gives way to younger ones. A bias against
common types pulls shares back, and conformity keeps the leader in its place.
"""

from collections.abc import Callable

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.statistics.dates import dated_rows
from eigentree.summaries.statistics.trends import centred_ranks, cosine, ratio
from eigentree.summaries.summary import Summary, logs
from eigentree.support.types import Floats

_MOST_PHASES = 10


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


def _curves(shares: Floats) -> list[float]:
    roots, present = np.sqrt(shares), shares > 0
    outline = np.minimum(np.maximum.accumulate(roots), np.maximum.accumulate(roots[::-1])[::-1])
    dips, ranges = (outline - roots).mean(axis=0), np.ptp(roots, axis=0)
    time = np.linspace(0, 1, len(shares))
    weights = shares / shares.sum(axis=0)
    widths = np.sqrt(((time[:, None] - time @ weights) ** 2 * weights).sum(axis=0))
    peaks, pooled = logs(shares.max(axis=0)), shares.mean(axis=0)
    return [
        *(float(ratio(dips.sum(), ranges.sum())), float(ratio(dips, ranges).mean())),
        float(((outline > 0) & ~present).mean()),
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
