"""All the assemblages in one order, with how sure each rank is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from eigentree.files import are_counts, reading_of
from eigentree.seriation.assemblages import Assemblages
from eigentree.seriation.correspondence import has_second_gradient
from eigentree.seriation.dates import as_dates
from eigentree.seriation.dating import Dating, against_dates, basis, correlation, numbers_rows
from eigentree.seriation.distances import proportions
from eigentree.seriation.ordination import Ordination, ordinate
from eigentree.seriation.ranks import mean_ranks, rank_span
from eigentree.seriation.scatter import excess_variance, scattered
from eigentree.support.arguments import generator, whole
from eigentree.support.errors import InputError, listed, unknown, warn
from eigentree.support.progress import Progress, silent
from eigentree.support.results import Tabular
from eigentree.support.types import Floats, Ints, Seed

if TYPE_CHECKING:
    import pandas as pd

_MOST_RESAMPLES = 10_000

_VAGUE = 0.6
"""With intervals that span this share of the ranks, the order is hardly more than chance."""
_WEAK = 0.5
"""A lower rank correlation with the dates is a poor ground for the direction."""


@dataclass(frozen=True, eq=False, repr=False)
class Order(Tabular):
    """The result of `order`."""

    order: tuple[Any, ...]
    ranks: Mapping[Any, tuple[int, int]]
    """Each assemblage's 95% interval of ranks, from 1. Empty if sherds were not resampled."""
    scores: Mapping[Any, float]
    """Places along the gradient. They are no dates, and their spacing is not that of time."""
    types: tuple[Any, ...]
    """The types, by the mean rank at which they are found."""
    oriented: bool
    """Whether the order runs from early to late. Otherwise it may as well be the reverse."""
    warnings: tuple[str, ...]
    method: str
    """The one that gave the scores, such as "Gaussian ordination"."""
    scatter: float | None
    """The variance that the intervals allow for, over that of sampling sherds one by one."""
    dating: Dating | None
    """How the order agrees with the dates, if any were given."""

    @property
    def summary(self) -> str:
        span = (
            f"The order, by {self.method}, has {len(self.order):,} assemblages, "
            f"from “{self.order[0]}” to “{self.order[-1]}”"
        )
        unknown = ". Its direction is unknown: the counts cannot say which end is early."
        text = span + (", earliest first." if self.oriented else unknown)
        return f"{text} {self.dating.summary}" if self.dating else text

    @property
    def methods(self) -> str:
        """How the order was made, for a paper's methods."""
        text = (
            "The assemblages were ordered in three ways: by correspondence analysis of the counts, "
            "by that of their square roots, and by Gaussian ordination. We kept the order best "
            f"fitted by the rule that each type rises once and falls once: that by {self.method}."
        )
        if self.scatter is not None:
            text += (
                " Each rank's 95% interval comes from ordering redrawn tables, whose variance was "
                f"{self.scatter:.1f} times that of sampling alone, to allow for the counts' "
                "scatter about smooth curves."
            )
        if self.dating:
            text += f" {basis(self.dating.by_rows).capitalize()} set only its direction."
        return text

    def to_frame(self) -> pd.DataFrame:
        """One row per assemblage, in order: its `rank`, which ties share, and its `score`.

        If they are known, also `low` and `high`, and `date` and `out_of_place`.
        """
        import pandas as pd

        scores = np.array(list(self.scores.values()))
        frame = pd.DataFrame({"rank": rank_span(scores)[0] + 1}, index=list(self.order))
        if self.ranks:
            frame[["low", "high"]] = [self.ranks[name] for name in self.order]
        frame["score"] = scores.round(9) + 0.0
        if self.dating:
            frame["date"] = self.dating.dates["label"].reindex(frame.index, fill_value="")
            frame["out_of_place"] = frame.index.isin(self.dating.out_of_place)
        return frame.rename_axis("assemblage")


def order(
    counts: pd.DataFrame,
    *,
    earliest: Any = None,
    dates: pd.DataFrame | pd.Series[Any] | Mapping[Any, Any] | None = None,
    resamples: int = 200,
    seed: Seed = 0,
    progress: Progress = silent,
) -> Order:
    """Rank the assemblages (rows) of `counts` along one gradient, which is presumably time.

    `dates`, for some assemblages or all, give the direction, and the order is compared with them.
    Without any, `earliest` can name an assemblage at or near the early end. Each rank's interval
    comes from `resamples` tables that are redrawn with as much scatter as `counts` shows.

    >>> import pandas as pd
    >>> counts = pd.DataFrame({"plain": [90, 10, 50], "incised": [10, 90, 50]}, index=list("ABC"))
    >>> order(counts, earliest="B").order
    ('B', 'C', 'A')
    >>> order(counts, dates={"A": 1200, "C": 1300}).order
    ('A', 'C', 'B')
    """
    resamples, random = whole(resamples, "resamples", 0, _MOST_RESAMPLES), generator(seed)
    table = Assemblages.from_frame(counts)
    names, values, doubts = table.names, table.counts, []
    first = _row_of(earliest, names, counts)
    known = None if dates is None else as_dates(dates, names)
    middles = np.full(len(names), np.nan)
    if known is not None:
        middles = known[["first", "last"]].to_numpy(float).mean(axis=1)
    if not are_counts(values):
        values = 100 * proportions(values)
        if resamples:
            doubts.append("The ranks have no intervals, because percentages cannot be resampled.")
        resamples = 0

    main, *rest = parts = _parts(values, first)
    found = [ordinate(_only(values, rows)) for rows in parts]
    scores = np.zeros(len(names))
    for place, rows, one in zip(_places(parts, middles), parts, found, strict=True):
        doubts += _doubts(one, _only(values, rows), [names[row] for row in rows])
        # Scores lie between -1 and 1, so this lays the parts end to end.
        scores[rows] = 3 * place + _turned(one.scores, middles[rows], np.flatnonzero(rows == first))
    if rest:
        apart = "; ".join(listed((names[row] for row in rows), 4) for rows in rest[:5])
        doubts.append(
            f"The table falls into {len(parts)} unlinked parts, which share no type. Each is "
            "ordered on its own, and the counts do not say how they stand to each other. Apart "
            f"from the main one: {apart}{'; and more' * (len(rest) > 5)}."
        )
    before, high = rank_span(scores)
    rank, low, scatter = before + 1, before + 1, None
    sequence = np.argsort(rank, kind="stable")

    if resamples:
        sherds, own = _only(values, main), scores[main]
        excess = excess_variance(sherds, own)
        scatter = 1 + float(np.average(excess, weights=sherds))
        least, most = _intervals(sherds, excess, own, resamples, random, progress)
        low, high = np.ones_like(rank), np.full_like(rank, len(rank))
        low[main], high[main] = least, most + len(names) - len(main)
        if len(main) > 4 and np.median(most - least) > _VAGUE * (len(main) - 1):
            doubts.append(
                "The sherds show no single gradient clearly: most intervals span most of the "
                "order. Larger samples would help, unless sites differ for other reasons than date."
            )
    dating, by_rows = None, dates is not None and numbers_rows(as_dates(dates, counts.index))
    by_dates = correlation(scores[main], middles[main]) != 0
    if known is not None and len(np.unique(middles[~np.isnan(middles)])) > 1:
        ranked = rank[sequence], low[sequence], high[sequence]
        dating = against_dates(known.iloc[sequence], *ranked, by_rows)
    if known is not None and not (dating and by_dates):
        why = "it is unrelated to this one" if by_rows else "they neither rise nor fall along it"
        doubts.append(f"{basis(by_rows).capitalize()} cannot set the direction: {why}.")
    elif dating and dating.correlation < _WEAK:
        doubts.append(
            f"The order agrees poorly with {basis(by_rows)}, so its direction is doubtful, and the "
            "gradient may not be time."
        )
    if first is not None and (early := rank[first] - rank[main].min()) > len(main) / 4:
        doubts.append(
            f"“{names[first]}” was named as the earliest, but comes at rank {early + 1} of "
            f"{len(main)}. The direction rests on {basis(by_rows) if by_dates else 'that alone'}, "
            "so check it."
        )
    for doubt in doubts:
        warn(doubt)
    shares = proportions(values)
    present = np.flatnonzero(shares.any(axis=0))
    by_rank = np.argsort(rank @ shares[:, present] / shares[:, present].sum(axis=0), kind="stable")
    return Order(
        order=tuple(names[row] for row in sequence),
        ranks={names[row]: (int(low[row]), int(high[row])) for row in sequence if resamples},
        scores={names[row]: float(scores[row]) for row in sequence},
        types=tuple(counts.columns[present[by_rank]]),
        oriented=by_dates or first is not None,
        warnings=tuple(doubts),
        method=found[0].method,
        scatter=scatter,
        dating=dating,
    )


def _row_of(earliest: Any, names: list[Any], counts: pd.DataFrame) -> int | None:
    spelled, name = [str(name) for name in names], str(earliest)
    if earliest is None or name in spelled:
        return None if earliest is None else spelled.index(name)
    reading = reading_of(counts)
    left_out = reading.left_out if reading else ()
    causes = {one.name: f"was left out ({one.reason})" for one in left_out if one.kind == "row"}
    causes |= dict.fromkeys(map(str, counts.index), "has no sherds")
    if name in causes:
        raise InputError(f"“{name}” {causes[name]}, so it cannot be the earliest. Name another.")
    raise unknown("earliest assemblage", earliest, spelled)


def _parts(values: Floats, first: int | None) -> list[Ints]:
    """The rows of each group that shared types link: that of `first`, and then the largest."""
    from scipy import sparse

    links = sparse.block_array(
        [[None, sparse.csr_array(values)], [sparse.csr_array(values.T), None]]
    )
    labels = sparse.csgraph.connected_components(links, directed=False)[1][: len(values)]
    parts = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    return sorted(parts, key=lambda rows: (first not in rows, -len(rows), rows[0]))


def _only(values: Floats, rows: Ints) -> Floats:
    """These rows and the types that they have, in an order that the table's cannot change."""
    part = values[rows][:, values[rows].any(axis=0)]
    return np.ascontiguousarray(part[:, np.lexsort(part)])


def _places(parts: list[Ints], middles: Floats) -> Ints:
    """Where each part stands: by its mean date, and as listed after those if it has none."""
    dated = [middles[rows][~np.isnan(middles[rows])] for rows in parts]
    means = [dates.mean() if dates.size else np.inf for dates in dated]
    return np.argsort(means if dated[0].size else range(len(parts)), kind="stable").argsort()


def _doubts(found: Ordination, values: Floats, names: list[Any]) -> list[str]:
    """The reasons to doubt the order of one linked part."""
    doubts = []
    if (dominant := np.delete(np.arange(len(values)), found.usual)).size:
        doubts.append(
            f"So unlike the rest as to take over the axis: {listed(names[r] for r in dominant)}. "
            "The gradient was found without them, and their own ranks are doubtful. "
            "Check them, or drop them."
        )
    if has_second_gradient(np.sqrt(values[found.usual]), mean_ranks(found.scores[found.usual])):
        doubts.append(
            "There is no single gradient: a second pattern, apart from the order, is strong too. "
            "Place, function or chance may matter as much as time."
        )
    return doubts


def _turned(scores: Floats, middles: Floats, early: Ints) -> Floats:
    """Rising with the dates. Else the row in `early`, or the end whose name sorts first, leads."""
    ranks = mean_ranks(scores)
    lean = (
        -correlation(scores, middles)
        or float(np.sum(2 * ranks[early] - len(ranks)))
        or ranks.argmin() - ranks.argmax()
    )
    return -scores if lean > 0 else scores


def _intervals(
    values: Floats,
    excess: Floats,
    scores: Floats,
    resamples: int,
    random: np.random.Generator,
    progress: Progress,
) -> tuple[Ints, Ints]:
    """Each resample is ordered from scratch, and turned to agree with `scores`."""
    spans, centred = [], mean_ranks(scores) - len(scores) / 2
    for done in range(resamples):
        progress(done, resamples)
        table = scattered(values, excess, random)
        again = ordinate(table[:, table.any(axis=0)]).scores
        spans.append(rank_span(again if mean_ranks(again) @ centred >= 0 else -again))
    before, up_to = np.swapaxes(spans, 0, 1)
    low = np.quantile(before, 0.025, axis=0, method="lower")
    high = np.quantile(up_to, 0.975, axis=0, method="higher")
    own = rank_span(scores)
    return np.minimum(low, own[0]) + 1, np.maximum(high, own[1])
