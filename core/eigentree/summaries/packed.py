"""Many spectra, laid out so that one graph's loss to all of them takes a single vectorised pass."""

from __future__ import annotations

import numpy as np

from eigentree.summaries.loss import from_smallest, highest_tie, share_to_reach, trimmed_count
from eigentree.summaries.settings import Loss
from eigentree.support import limits
from eigentree.support.compiler import compiled
from eigentree.support.types import Floats, Ints

_LANES = 256


class PackedSpectra:
    """Rows stand side by side in blocks of 256, with a line of `values` for each rank.

    A block is as tall as its longest spectrum, so one big graph does not pad the whole table.
    """

    def __init__(self, lengths: Ints) -> None:
        self._rows = len(lengths)
        self._lengths = np.pad(lengths, (0, -len(lengths) % _LANES)).astype(np.int32)
        self._tops = np.cumsum([0, *self._lengths.reshape(-1, _LANES).max(axis=1)])
        size = int(self._tops[-1]) * _LANES
        limits.require_at_most(size, 2 * limits.TABLE_EDGES, "values in the spectra")
        self.values = np.zeros((self._tops[-1], _LANES))
        self._totals = np.zeros(len(self._lengths))

    @property
    def longest(self) -> int:
        return int(self._lengths.max())

    def fill(self, rows: Ints, spectra: Floats) -> None:
        """Store one line of `spectra` for each of `rows`, which are all of one length."""
        lines = self._tops[rows // _LANES, None] + np.arange(spectra.shape[1])
        self.values[lines, rows[:, None] % _LANES] = spectra
        self._totals[rows] = np.abs(spectra).sum(axis=1)

    def __getitem__(self, row: int) -> Floats:
        top = self._tops[row // _LANES]
        return self.values[top : top + self._lengths[row], row % _LANES].copy()

    def padded(self, rows: Ints, width: int) -> Floats:
        """The first `width` values of each of `rows`, filled up with zeros."""
        rank, lengths = np.arange(width), self._lengths[rows, None]
        lines = self._tops[rows // _LANES, None] + rank
        found = self.values.take(lines * _LANES + rows[:, None] % _LANES, mode="clip")
        return np.where(rank < lengths, found, 0)

    def losses(self, spectrum: Floats, loss: Loss) -> Floats:
        """The loss from `spectrum` to each row, which is infinite for a failed run."""
        smallest = from_smallest(loss)
        own = (spectrum[::-1] if smallest else spectrum)[: trimmed_count(spectrum, loss)].copy()
        settings = share_to_reach(loss), smallest, float(highest_tie(0, spectrum))
        losses = np.empty(len(self._lengths))
        _score(own, self.values, self._tops, self._lengths, self._totals, *settings, losses)
        return losses[: self._rows]


@compiled
def _score(
    own: Floats,
    values: Floats,
    tops: Ints,
    all_lengths: Ints,
    all_totals: Floats,
    share: float,
    smallest: bool,
    zero: float,
    losses: Floats,
) -> None:
    # The loops over lanes have no branch that depends on the data, so they become vector code.
    total, reached, needed = np.empty(_LANES), np.empty(_LANES), np.empty(_LANES)
    k = np.empty(_LANES, np.int64)
    for block in range(len(tops) - 1):
        lanes = slice(block * _LANES, (block + 1) * _LANES)
        lengths, totals, result = all_lengths[lanes], all_totals[lanes], losses[lanes]
        top, height = tops[block], tops[block + 1] - tops[block]
        ragged = False
        for lane in range(_LANES):
            total[lane] = reached[lane] = k[lane] = 0
            needed[lane] = share * totals[lane] if totals[lane] > 0 else np.inf
            ragged |= lengths[lane] != height
        # No k exceeds that of `own`, so the lines below it are never read.
        for rank in range(min(len(own), height)):
            line, mine = values[top + rank], own[rank]
            for lane in range(_LANES):
                counts = (reached[lane] < needed[lane]) & (rank < lengths[lane])
                k[lane] += counts
                square = (mine - line[lane]) ** 2
                total[lane] += square if counts & (not smallest) else 0.0
                reached[lane] += abs(line[lane])
        for rank in range(min(len(own), height) if smallest else 0):
            line, mine = values[top + height - 1 - rank], own[rank]
            if ragged:
                for lane in range(_LANES):
                    if rank < k[lane]:
                        total[lane] += (mine - values[top + lengths[lane] - 1 - rank, lane]) ** 2
            else:
                for lane in range(_LANES):
                    square = (mine - line[lane]) ** 2
                    total[lane] += square if rank < k[lane] else 0.0
        for lane in range(_LANES):
            rounded = total[lane] if total[lane] > zero else 0.0
            result[lane] = rounded if lengths[lane] else np.inf
