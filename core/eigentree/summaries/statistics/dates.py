"""How assemblages differ with the time between them, and what is left once time is taken out."""

import numpy as np

from eigentree.summaries.observation import Data
from eigentree.summaries.statistics import trends
from eigentree.summaries.statistics.grouping import GROUPING, grouping
from eigentree.summaries.summary import Summary, logs
from eigentree.support.types import Bools, Floats

_FEWEST = 3
_ROUNDING = 1e-6
"""A table stores its runs' dates less exactly than they were given."""


def dated_rows(data: Data) -> tuple[Bools, Floats] | None:
    """Which rows have a date, and their dates, unless they are too few to show anything."""
    assert data.times is not None
    dated = np.isfinite(data.times)
    times = data.times[dated]
    return (dated, times) if len(times) >= _FEWEST and np.ptp(times) else None


def _pairs(data: Data, dated: Bools, times: Floats) -> tuple[Bools, Floats]:
    """The pairs of dated rows, and the ranks of the time between them."""
    lags = np.abs(times[:, None] - times)[np.tri(len(times), k=-1, dtype=bool)]
    return data.pairs & dated & dated[:, None], trends.centred_ranks(lags, _ROUNDING)


def _with_time(data: Data) -> Floats:
    if not (rows := dated_rows(data)):
        return np.full(1 + len(trends.FIFTHS), np.nan)
    pairs, lags = _pairs(data, *rows)
    distances = data.distances[pairs]
    correlation = trends.cosine(lags, trends.centred_ranks(distances))
    return np.append(correlation, trends.by_fifth(lags + 0.5, distances))


def _left(data: Data, dated: Bools, times: Floats) -> Floats:
    return trends.beyond_trend(np.sqrt(data.shares[dated]), times)


def _without_time(data: Data) -> Floats:
    if not (rows := dated_rows(data)):
        return np.full(1 + len(GROUPING), np.nan)
    left = _left(data, *rows)
    return np.append(logs(np.sqrt(np.vdot(left, left) / len(left))), grouping(left))


def _map_without_time(data: Data) -> Floats:
    """First Spearman's partial correlation."""
    if data.map_distances is None or not (rows := dated_rows(data)):
        return np.full(1 + len(trends.LIKENESS), np.nan)
    pairs, lags = _pairs(data, *rows)
    apart = trends.ratio(data.map_distances, data.map_distances.max())
    ranks = np.array([trends.centred_ranks(matrix[pairs]) for matrix in (data.distances, apart)])
    ranks -= np.outer(trends.ratio(ranks @ lags, lags @ lags), lags)
    near = trends.likeness(_left(data, *rows), apart[rows[0]][:, rows[0]])
    return np.append(trends.cosine(*ranks), near)


WITH_TIME = Summary(
    "type distance by time apart", "dates", _with_time, ("correlation", *trends.FIFTHS)
)
WITHOUT_TIME = Summary(
    "variation once time is taken out", "dates", _without_time, ("log size", *GROUPING)
)
MAP_WITHOUT_TIME = Summary(
    "likeness of neighbours once time is taken out",
    "dates",
    _map_without_time,
    ("correlation of type distance with map distance", *trends.LIKENESS),
)
