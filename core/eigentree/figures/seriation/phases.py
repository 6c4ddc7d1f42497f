"""The dates beside a Ford diagram. Where the order agrees with them, their marks form a stair."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from eigentree.figures.names import labels
from eigentree.figures.plot import Layer
from eigentree.figures.seriation.rows import LETTER, Rows
from eigentree.seriation import Dating

_GAP, _STAIR, _LEAST_MARK = 10, 44, 3
_LONGEST_LABEL = 14


class Phases:
    """Without a `dating`, it takes no room and draws nothing."""

    def __init__(self, names: Sequence[Any], dating: Dating | None) -> None:
        self.starred = dating.out_of_place if dating else ()
        self._title = "Row" if dating and dating.by_rows else "Date"
        self.note = f"* Out of place for its {self._title.lower()}." * bool(self.starred)
        self.width = 0.0
        if dating is None:
            return
        dates = dating.dates.reindex(list(names))
        self._labels = labels(dates["label"].fillna(""), _LONGEST_LABEL)
        self.width = 2 * _GAP + _STAIR + LETTER * max(map(len, self._labels))
        ends = dates[["first", "last"]].to_numpy(float)
        levels = np.unique(ends[~np.isnan(ends)])
        self._dated = ~np.isnan(ends[:, 0])
        self._marks = (levels.searchsorted(ends) + np.array([0, 1])) * _STAIR / len(levels)

        # A rule goes over a row if all from there down are later than all above, misfits aside.
        first, last = np.where(dates.index.isin(self.starred)[:, None], np.nan, ends).T
        begun, ended = np.fmax.accumulate([first[:-1], last[:-1]], axis=1)
        to_come = np.fmin.accumulate(first[::-1])[::-1][1:]
        self._rules = np.append(False, (begun < to_come) & (ended <= to_come)) & ~np.isnan(first)
        self._rules &= 2 * len(dating.dates.drop_duplicates()) <= self._dated.sum()

    def layers(self, rows: Rows, left: float) -> list[Layer]:
        if not self.width:
            return []
        start, dated = left + _GAP, np.flatnonzero(self._dated[rows.part])
        low, high = start + self._marks[rows.part][dated].T
        marks = (low, dated - 0.42, np.maximum(high, low + _LEAST_MARK), dated + 0.42)
        words = self._labels[rows.part]
        texts = [(start + _STAIR + 6, row, words[row]) for row in dated if row in rows.named]
        rules = [(0, y, left + self.width, y) for y in np.flatnonzero(self._rules[rows.part]) - 0.5]
        track = [(start, -0.5, start + _STAIR, len(rows.names) - 0.5)]
        return [
            Layer("quad", track, alpha=0.06),
            Layer("quad", marks, alpha=0.65),
            Layer("text", [(start, -0.5 - 10 / rows.step, self._title), *texts], align="left"),
            Layer("segment", rules, width=0.8, alpha=0.7),
        ]
