"""A point in a watched run: the chain, and the running figures that are shown beside it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from eigentree.chains import Chain, Move, exact_distribution
from eigentree.support import Ints
from eigentree_dashboard.views.chain.settings import ChainSettings

_ACCEPTANCE_STEPS = 150
_ACCEPTANCE_FRAMES = 8
"""The acceptance rate looks back over this many steps or this many frames, whichever is more."""


@dataclass(frozen=True)
class Frame:
    step: int
    beta: float
    energy: float
    weight: float | None
    max_depth: int
    acceptance: float | None
    histogram: dict[str, Any] | None
    changes: Ints
    """A row of node and new parent for each node that has moved since the frame before."""
    move: Move | None


@dataclass
class Playhead:
    settings: ChainSettings
    chain: Chain
    counts: Mapping[float, int] | None
    """The exact number of trees of each energy, under a lone bound on a small graph."""
    step: int = 0
    schedule_start: int = 0
    accepted: float = 0
    proposed: float = 0
    visits: Counter[int] = field(default_factory=Counter)

    def copy(self) -> Playhead:
        return replace(self, chain=self.chain.copy(), visits=self.visits.copy())

    @property
    def beta(self) -> float:
        """For the next step."""
        return next(self.settings.stretches(self.step - self.schedule_start, 1))[1]

    def advance(self, steps: int) -> Frame:
        before, accepted = self.chain.parent, 0
        for length, beta in self.settings.stretches(self.step - self.schedule_start, steps):
            if self.counts:
                # A trace does not count accepted moves, so a twin takes the same path for it.
                seen = np.bincount(self.chain.copy().trace(length, 1, beta).energy.astype(int))
                self.visits.update(dict(enumerate(seen.tolist())))
            accepted += self.chain.advance(length, beta)
            self._moved_on(length, beta)
        return self._frame(before, steps, accepted, None)

    def advance_slowly(self) -> Frame:
        """One step, with a record of what it proposed and decided."""
        before, move = self.chain.parent, self.chain.step(self.beta)
        if self.counts:
            self.visits[int(self.chain.energy)] += 1
        self._moved_on(1, move.beta)
        return self._frame(before, 1, move.accepted, move)

    def _moved_on(self, steps: int, beta: float) -> None:
        self.step += steps
        if self.beta != beta:
            self.visits.clear()

    def _frame(self, before: Ints, steps: int, accepted: int, move: Move | None) -> Frame:
        kept = math.exp(-min(steps / _ACCEPTANCE_STEPS, 1 / _ACCEPTANCE_FRAMES))
        self.accepted, self.proposed = kept * self.accepted + accepted, kept * self.proposed + steps
        parent = self.chain.parent
        moved = np.flatnonzero(parent != before)
        return Frame(
            step=self.step,
            beta=self.beta,
            energy=self.chain.energy,
            weight=self.settings.weight_of(parent),
            max_depth=int(self.chain.depth.max()),
            acceptance=self.accepted / self.proposed if self.proposed else None,
            histogram=self._histogram(self.counts) if self.counts else None,
            changes=np.column_stack([moved, parent[moved]]).astype(np.int32),
            move=move,
        )

    def _histogram(self, counts: Mapping[float, int]) -> dict[str, Any]:
        """The share of each energy since beta last changed and in the target, and how far apart."""
        energies, steps = range(int(max(counts)) + 1), self.visits.total()
        target = exact_distribution(counts, self.beta)
        exact = [target.get(energy, 0.0) for energy in energies]
        sampled = [self.visits[energy] / max(steps, 1) for energy in energies]
        distance = float(np.abs(np.subtract(sampled, exact)).sum() / 2)
        return {"sampled": sampled, "exact": exact, "steps": steps, "distance": distance}
