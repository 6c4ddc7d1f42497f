"""Order statistics of losses. Many are not sorted, which would take longer than scoring them."""

import numpy as np

from eigentree.support.compiler import compiled
from eigentree.support.types import Floats, Ints

_LOSSES_PER_BUCKET = 1024
_FEW = 20_000
"""So many take no time to sort, and a command need not wait for the compiler."""


def rank_losses(losses: Floats, model_index: Ints, models: int) -> "SortedLosses | RankedLosses":
    return (SortedLosses if len(losses) <= _FEW else RankedLosses)(losses, model_index, models)


class SortedLosses:
    """The finite losses in order. It answers as `RankedLosses` does."""

    def __init__(self, losses: Floats, model_index: Ints, models: int) -> None:
        order = np.argsort(losses)[: np.isfinite(losses).sum()]
        self._losses, self._firsts = losses[order], np.arange(models) * len(order)
        self._ranks = np.sort(self._firsts[model_index[order]] + np.arange(len(order)))
        """Those of each model's losses in turn, counted from that model's entry in `_firsts`."""
        self._starts = self._ranks.searchsorted(self._firsts)

    def __len__(self) -> int:
        return len(self._losses)

    def smallest(self, rank: int) -> float:
        return float(self._losses[min(rank, len(self)) - 1])

    def count_up_to(self, loss: float) -> Ints:
        within = self._losses.searchsorted(loss, "right")
        counts: Ints = self._ranks.searchsorted(self._firsts + within) - self._starts
        return counts


class RankedLosses:
    """The finite losses, dealt into buckets of rising value. A query searches only one of them.

    The bits of a number that is not negative rise with it, so their upper part names its bucket.
    """

    def __init__(self, losses: Floats, model_index: Ints, models: int) -> None:
        bits = losses.view(np.int64)
        self._low, high = _positive_span(bits)
        self._shift = ((high - self._low) // (len(losses) // _LOSSES_PER_BUCKET + 1)).bit_length()
        self._last = (high - self._low) >> self._shift
        self._below = np.zeros((self._last + 2, models), dtype=np.int64)
        """For each bucket and model, the number of losses in the buckets before it."""
        self._losses, self._models = np.empty_like(losses), np.empty_like(model_index)
        self._starts = _deal(
            losses, model_index, self._low, self._shift, self._below, self._losses, self._models
        )

    def __len__(self) -> int:
        return int(self._starts[-1])

    def smallest(self, rank: int) -> float:
        """The loss of this rank, counting from 1. Past the end, it is the largest."""
        rank = min(rank, len(self))
        bucket = int(self._starts.searchsorted(rank)) - 1
        start, stop = self._starts[bucket : bucket + 2]
        return float(np.partition(self._losses[start:stop], rank - start - 1)[rank - start - 1])

    def count_up_to(self, loss: float) -> Ints:
        """For each model, how many of its losses are at most `loss`."""
        offset = max(int(np.float64(loss).view(np.int64)) - self._low, 0)
        bucket = min(offset >> self._shift, self._last)
        inside = slice(*self._starts[bucket : bucket + 2])
        models = self._models[inside][self._losses[inside] <= loss]
        counts: Ints = self._below[bucket] + np.bincount(models, minlength=self._below.shape[1])
        return counts


_INFINITY = int(np.float64(np.inf).view(np.int64))


@compiled
def _positive_span(bits: Ints) -> tuple[int, int]:
    low, high = _INFINITY, 0
    for value in bits:
        low = min(low, value if value else _INFINITY)
        high = max(high, value if value < _INFINITY else 0)
    return min(low, high), high


@compiled
def _deal(
    losses: Floats,
    model_index: Ints,
    low: int,
    shift: int,
    below: Ints,
    dealt_losses: Floats,
    dealt_models: Ints,
) -> Ints:
    """A counting sort by bucket. It fills the last three arrays and returns each bucket's start."""
    bits = losses.view(np.int64)
    for row in range(len(bits)):
        if bits[row] < _INFINITY:
            below[(max(bits[row] - low, 0) >> shift) + 1, model_index[row]] += 1
    for bucket in range(1, len(below)):
        for model in range(below.shape[1]):
            below[bucket, model] += below[bucket - 1, model]
    starts: Ints = below.sum(axis=1)
    free = starts.copy()
    for row in range(len(bits)):
        if bits[row] < _INFINITY:
            bucket = max(bits[row] - low, 0) >> shift
            dealt_losses[free[bucket]], dealt_models[free[bucket]] = losses[row], model_index[row]
            free[bucket] += 1
    return starts
