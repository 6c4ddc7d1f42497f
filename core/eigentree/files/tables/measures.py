"""Columns whose numbers are not counts of the same things as the rest, whatever their titles.

What is beyond doubt is left out. What could be either is refused, with the options that settle it.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from itertools import groupby, product, takewhile
from typing import NoReturn

import numpy as np

from eigentree.files.repairs import excerpt
from eigentree.files.tables.roles import Roles
from eigentree.files.tables.selection import typed
from eigentree.files.tables.totals import are_shares
from eigentree.files.tables.vocabulary import POTTERY
from eigentree.support.errors import InputError, listed
from eigentree.support.types import Floats

_YEAR = 300
_GRID_REFERENCE = 100_000
_MARGIN = 8
"""Other things stand before or after the types, in no more columns than this."""

Reasons = dict[int, str]


def odd_columns(titles: list[str], places: list[int], values: Floats, roles: Roles) -> Reasons:
    """The first that are found, each with what it holds. `places` are their columns in the file."""
    sums = values.sum(axis=1)
    # Rows of one size were counted out, or are percentages, so every column is part of them.
    if (
        len(values) < 2
        or (sums.min() > 1 and np.ptp(sums) <= 0.02 * sums.min())
        or are_shares(sums)
    ):
        return {}
    table = _Columns(titles, values, [("column", title) not in roles.kept for title in titles])
    odd = table.cut_off([bisect(roles.breaks, place) for place in places])
    odd = odd or table.beside_shares()
    if len(values) > 2:
        odd = odd or table.measurements() or table.numberings()
    if not odd:
        table.refuse_counts_beside_presence(marked=roles.presence)
        table.refuse_spans()
        table.refuse_years_and_codes()
    return odd


class _Columns:
    def __init__(self, titles: list[str], values: Floats, open_to_doubt: list[bool]) -> None:
        self.titles, self.values, self.sums = titles, values, values.sum(axis=1)
        self.open = open_to_doubt

    def doubted(self, column: int) -> bool:
        return self.open[column] and not POTTERY.search(self.titles[column])

    def at_the_sides(self, test: Callable[[Floats], object]) -> list[int]:
        inward = range(len(self.titles)), reversed(range(len(self.titles)))
        runs = (takewhile(lambda c: self.doubted(c) and test(self.values[:, c]), r) for r in inward)
        return sorted({column for run in runs for column in run})

    def sizes_without(self, columns: Sequence[int]) -> Floats:
        sizes: Floats = self.sums - self.values[:, columns].sum(axis=1)
        return sizes

    def refuse(self, columns: Sequence[int], why: str, other_use: str = "") -> NoReturn:
        titles = [self.titles[column] for column in columns]
        drop, keep = (" ".join(f"--{to} {typed(t)}" for t in titles[:8]) for to in ("drop", "keep"))
        raise InputError(
            f"The numbers in {listed(map(excerpt, titles))} {why}. If they are no types, use "
            f"{drop}{other_use}. If they are, use {keep}, or list all the types with --types."
        )

    def cut_off(self, block_of: list[int]) -> Reasons:
        """The types are one block, which no column of text or names breaks."""
        values = self.values
        blocks = [list(run) for _, run in groupby(range(len(block_of)), block_of.__getitem__)]
        # Any more, and each type has its own column of remarks.
        if len(blocks) == 1 or len(blocks) > max(3, len(block_of) / 2):
            return {}
        codes = (values.min(axis=0) > 0) & (values.max(axis=0) < 10)
        gappy = (values.min(axis=0) == 0) & (values.max(axis=0) >= min(10, values.max() / 2))
        main = max(blocks, key=lambda b: (gappy[b].sum(), (~codes[b]).sum(), len(b)))
        apart = [b for b in blocks if b is not main and gappy[b].sum() < max(3, len(b) / 3)]
        columns = [column for block in apart for column in block if self.open[column]]
        if not codes[columns].all() or (columns and not gappy[main].any()):
            self.refuse(columns, "are cut off from the types by a column of text")
        return dict.fromkeys(columns, "codes, cut off from the types")

    def beside_shares(self) -> Reasons:
        """Those without which every row adds up to 100, or to 1."""
        values, width = self.values, len(self.titles)
        if (values % 1).any() and (alone := are_shares(self.sums - values.T)).sum() == 1:
            return {c: "beside percentages" for c in np.flatnonzero(alone).tolist() if self.open[c]}
        before = np.cumsum(values[:, :_MARGIN], axis=1) - values[:, :_MARGIN]
        after = np.cumsum(values[:, ::-1][:, :_MARGIN], axis=1) - values[:, ::-1][:, :_MARGIN]
        for left, right in sorted(product(range(before.shape[1]), repeat=2), key=sum):
            sums = self.sums - before[:, left] - after[:, right]
            shares = values[:, left : width - right]
            # Many percentages, each rounded to a whole number, may miss 100 by more.
            rounded = abs(np.median(sums) - 100) <= 1 and np.ptp(sums) <= shares.shape[1] / 2
            if shares.shape[1] < 2 or not (are_shares(sums) or (rounded and len(sums) > 5)):
                continue
            outside = [c for c in (*range(left), *range(width - right, width)) if self.open[c]]
            if outside and (shares % 1).any() and np.median(values[:, outside]) > sums.min() / 50:
                return dict.fromkeys(outside, "beside percentages")
            # Whole numbers may be counts that add up by chance, with a rare type beside them.
            # A sample size is large enough for the smallest share to be one sherd.
            least = np.minimum(100 / (np.where(shares > 0, shares, 100).min(axis=1) + 0.5), 20)
            large = (np.mean(least <= values[:, outside].T, axis=1) >= 0.75).any()
            if large and sums.min() > 2 and len(sums) > 2:
                size = values[:, outside[0]]
                if outside[1:] or size.min() < 10 or _is_steady(size) or np.ptp(sums):
                    self.refuse(outside, "stand beside columns that add up to 100 without them")
                return dict.fromkeys(outside, "beside percentages")
            break
        return {}

    def measurements(self) -> Reasons:
        fractions = self.values % 1
        if 2 * fractions.any(axis=0).sum() >= len(self.titles):
            return {}
        mostly = 2 * np.count_nonzero(fractions, axis=0) > len(fractions)
        found = np.flatnonzero((2 * fractions % 1).any(axis=0) & mostly).tolist()
        return {column: "fractions" for column in found if self.doubted(column)}

    def numberings(self) -> Reasons:
        """Catalogue numbers, grid references and years."""
        values = self.values
        sides = self.at_the_sides(lambda column: _is_serial(column) or _is_steady(column))
        steady = [column for column in sides if _is_steady(values[:, column])]
        if len(steady) < len(sides) <= len(self.titles) - 4:
            return {column: "numbers for names" for column in sides if column not in steady}
        if len(steady) > len(self.titles) - 2:
            return {}
        steady = [c for c in steady if _ignores(values[:, c], self.sizes_without(steady))]
        far = [column for column in steady if values[:, column].min() >= _GRID_REFERENCE]
        if steady and not far:
            self.refuse(steady, "look more like dates or positions than counts")
        return dict.fromkeys(far, "too large for counts")

    def refuse_counts_beside_presence(self, *, marked: bool) -> None:
        """`marked` says that the file gave presence by crosses, and not by 0 and 1."""
        more = [c for c in np.flatnonzero(self.values.max(axis=0) > 1).tolist() if self.open[c]]
        everywhere = set(more) <= {*self.at_the_sides(lambda column: column.min() > 0)}
        if more and (marked or (everywhere and len(self.titles) >= 4 * len(more) + 2)):
            self.refuse(more, "stand beside columns that say only which types are present")

    def refuse_spans(self) -> None:
        """First and last dates, or the top and bottom of a level."""
        width = len(self.titles)
        for first in range(width - 1) if width > 3 else ():
            pair, inset = [first, first + 1], min(first, width - first - 2)
            if inset >= _MARGIN or not all(map(self.doubted, pair)):
                continue
            if _is_span(self.values[:, pair], self.sizes_without(pair), inside=inset > 0):
                dates = typed(",".join(self.titles[column] for column in pair))
                why = "rise together, one always just above the other, as dates do"
                self.refuse(pair, why, f", or --dates {dates}")

    def refuse_years_and_codes(self) -> None:
        counted = self.values[self.values > 0]
        if len(self.titles) < 3 or not counted.size:
            return
        if np.mean(counted % 5 == 0) < 0.6 and (rounded := self.at_the_sides(_is_rounded)):
            self.refuse(rounded, "are all round, as dates or depths are, and counts are not")
        for column in self.at_the_sides(lambda column: np.mean(column >= 20) > 0.9):
            if _dwarfs(self.values[:, column], self.sizes_without([column])):
                self.refuse([column], "dwarf the counts beside them, and do not rise with them")
        for column in self.at_the_sides(lambda c: 0 < c.min() < c.max() < 10 and not any(c % 1)):
            sizes = self.sizes_without([column]) + self.values[:, column].mean()
            expected = self.values[:, column].mean() * sizes / sizes.mean()
            if np.prod(-np.expm1(-expected)) < 0.005:
                self.refuse([column], "are small and never 0, more like codes than counts")


def _is_span(pair: Floats, sizes: Floats, *, inside: bool) -> bool:
    """Two types rise together only as the samples do, and then in proportion."""
    dated = pair.any(axis=1)
    low, high = pair[dated][:, np.argsort(pair.sum(axis=0))].T
    if dated.sum() < max(4, 0.6 * len(pair)) or np.mean(low < high) < 0.75 or (low > high).any():
        return False
    if np.median(low) < 10 or not np.ptp(low) or not np.ptp(high):
        return False
    together = np.corrcoef(low, high)[0, 1]
    level, sizes = np.log1p(low + high), np.log1p(sizes[dated])
    follows = np.corrcoef(level, sizes)[0, 1] if np.ptp(sizes) and np.ptp(level) else 0.0
    # How far the two are from rising together by the samples' sizes alone, in standard errors.
    excess = (np.arctanh(min(together, 0.999)) - np.arctanh(np.clip(follows, 0, 0.999))) * (
        len(low) - 3
    ) ** 0.5
    abreast = together > 0.8 and high.std() < 1.6 * low.std() and np.median(high / (low + 1)) < 3
    return bool(
        abreast and follows < 0.7 + 0.3 * (len(low) < 8) and excess > (4.5 if inside else 2)
    )


def _dwarfs(column: Floats, sizes: Floats) -> bool:
    """A type that makes up most of each sample rises with the rest, or the samples are alike."""
    if len(column) < 10 or not np.ptp(sizes) or np.median(column / (sizes + 1)) < 4:
        return False
    varied = np.std(column + sizes) > 0.3 * np.mean(column + sizes)
    if not varied or np.corrcoef(np.log1p(column), np.log1p(sizes))[0, 1] >= 0.25:
        return False
    # Beside a type, the rest grows in step with the whole. It must fall short by more than chance.
    (slope, _), spread = np.polyfit(np.log1p(column + sizes), np.log1p(sizes), 1, cov=True)
    return bool(1 - slope > 2 * np.sqrt(spread[0, 0]))


def _is_rounded(column: Floats) -> bool:
    """Too many different multiples of 5 or of 10 for chance."""
    distinct = np.unique(column[column > 0])
    step = max(step for step in (1, 5, 10, 25, 50) if step == 1 or not (distinct % step).any())
    return bool(len(distinct) * np.log10(step) >= 4 and np.mean(column > 0) > 0.6)


def _is_serial(column: Floats) -> bool:
    """Catalogue numbers use up nearly every number of their range, and few of them twice."""
    distinct = np.unique(column[column > 0])
    if len(distinct) < 6 or (column % 1).any():
        return False
    if len(distinct) < 20:
        return bool(len(distinct) == len(column) == distinct[-1])
    return bool(len(distinct) >= max(0.6 * len(column), 0.9 * (np.ptp(distinct) + 1)))


def _is_steady(column: Floats) -> bool:
    """Years and grid references differ from row to row, but all lie far from 0."""
    given = column[column > 0]
    if len(given) < 0.9 * len(column) or given.min() < _YEAR:
        return False
    return bool(np.ptp(given) >= 20 and given.max() <= 2.5 * given.min())


def _ignores(column: Floats, sizes: Floats) -> bool:
    """A type's count follows the size of its assemblage. This dwarfs it, or does not follow."""
    given, sizes = column[column > 0], sizes[column > 0]
    if given.min() > 4 * sizes.max():
        # In samples of like size, the commonest type rises as the others fall.
        return bool(np.std(given + sizes) > 0.75 * np.std(given))
    varied = sizes.max() * given.min() > 4 * given.max() * sizes.min()
    # A type that makes up most of samples of like size also hardly varies, but evens them out.
    return bool(varied and sizes.max() >= 100 and np.std(given + sizes) > 0.75 * np.std(sizes))
