"""How well each kernel of a race has mixed, by itself and beside the others."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from eigentree.chains import effective_size
from eigentree.support import Floats, Ints

TRUSTED = 20
"""An effective sample size below this is itself too uncertain to rank by."""
_ERRORS, _DEVIATIONS = 5, 0.5
"""Two kernels disagree by more than so many standard errors plus so many standard deviations."""


@dataclass(frozen=True)
class Spread:
    """Of one quantity, over the second half of a run."""

    mean: float
    deviation: float
    size: float
    """The effective sample size, or NaN if nothing changed."""

    @classmethod
    def of(cls, blocks: list[Floats]) -> Spread:
        """From each `block_means` of a trace in turn. The first half is burn-in."""
        means, squares = np.hstack(blocks[len(blocks) // 2 :])
        variance = max(squares.mean() - means.mean() ** 2, 0)
        if not math.isnan(size := effective_size(means)):
            # Values and block means give one estimate of the mean, and so share its variance.
            size *= max(variance / means.var(), 1)
        return cls(float(means.mean()), math.sqrt(variance), float(size))

    @property
    def trusted(self) -> bool:
        return self.size >= TRUSTED

    def exceeds(self, other: Spread) -> bool:
        errors = (
            one.deviation / math.sqrt(one.size if one.trusted else 1) for one in (self, other)
        )
        slack = _DEVIATIONS * max(self.deviation, other.deviation) + 1e-9 * abs(other.mean)
        return self.mean - other.mean > _ERRORS * math.hypot(*errors) + slack

    def is_part_of(self, other: Spread) -> bool:
        """Whether it ranges less widely than `other`, and plainly differs from it."""
        differs = self.exceeds(other) or other.exceeds(self) or 2 * self.deviation < other.deviation
        return self.deviation < other.deviation and differs


def block_means(values: Floats) -> Floats:
    """Of the values and their squares. Thinning would cap the effective size at what is kept."""
    blocks = np.array([values, values**2.0]).reshape(2, min(len(values), 16), -1)
    return np.asarray(blocks.mean(axis=2))


class Turnover:
    """How many edges a chain has replaced since at least half its run ago.

    Depths can swing widely while a few edges toggle and the rest of the tree never changes.
    """

    def __init__(self) -> None:
        self._earlier: dict[int, Ints] = {}
        self._rounds = 0
        self._counts: list[int] = []
        self.mean = 0.0
        """Over the last round."""

    def add(self, parent: Ints) -> None:
        if self._rounds:
            old = self._earlier[max(at for at in self._earlier if 2 * at <= self._rounds + 1)]
            gone = (parent != old) & (parent[old] != np.arange(len(old)))
            self._counts.append(int(gone[old >= 0].sum()))

    def end_round(self, parent: Ints) -> None:
        self._rounds += 1
        if self._rounds.bit_count() == 1:
            self._earlier[self._rounds] = parent
        self.mean, self._counts = float(np.mean(self._counts or self.mean)), []


def trapped(
    energies: list[Spread], depths: list[Spread], turnovers: list[float], floor: float | None
) -> list[bool]:
    """Which kernels sample only a corner of the target, where they may well seem to mix fast.

    All start from one uniform tree, so of two that disagree, the one of higher energy has not got
    there. At the same energy, it is the one that ranges less widely, in its depths or its edges.
    `floor` is the least energy.
    """
    high = [
        any(map(energy.exceeds, energies))
        or (floor is not None and math.isnan(energy.size) and energy.mean > floor)
        for energy in energies
    ]
    # A kernel whose energy is still falling ranges widely, but not over the target.
    settled = [
        lane
        for lane, energy in enumerate(energies)
        if not high[lane] and (energy.trusted or math.isnan(energy.size))
    ]
    return [
        high[lane]
        or any(
            depths[lane].is_part_of(depths[other]) or 2 * turnovers[lane] + 1 < turnovers[other]
            for other in settled
        )
        for lane in range(len(energies))
    ]
