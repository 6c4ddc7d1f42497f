"""A point in a watched run: the chain, and the running figures that are shown beside it."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

import numpy as np

from eigentree.chains import Chain, Tempering, Trade, exact_distribution
from eigentree.support import Ints
from eigentree_dashboard.views.chain.narration import narrate, narrate_trades
from eigentree_dashboard.views.chain.settings import ChainSettings

Frame = dict[str, Any]
"""What the browser shows at one step."""
_Sampler = TypeVar("_Sampler", Chain, Tempering)
_ACCEPTANCE_STEPS = 150
_ACCEPTANCE_FRAMES = 8
"""The acceptance rate looks back over this many steps or this many frames, whichever is more."""


@dataclass
class Playhead(ABC, Generic[_Sampler]):
    settings: ChainSettings
    chain: _Sampler
    counts: Mapping[float, int] | None = None
    """The exact number of trees of each energy, under a lone bound on a small graph."""
    step: int = 0
    schedule_start: int = 0
    accepted: float = 0
    proposed: float = 0
    visits: Counter[int] = field(default_factory=Counter)

    def copy(self) -> Self:
        return replace(self, chain=self.chain.copy(), visits=self.visits.copy())

    @property
    def beta(self) -> float:
        """For the next step."""
        return next(self.settings.stretches(self.step - self.schedule_start, 1))[1]

    @property
    def parents(self) -> Ints:
        """A row for each tree on show, the large one first."""
        return self.chain.parent[None]

    def advance(self, steps: int) -> Frame:
        before = self.parents
        self._take(steps)
        return self._frame(before)

    def advance_slowly(self) -> Frame:
        """The least stride that can be explained, with a record of what it decided."""
        before = self.parents
        marks, (proposal, decision) = self._explain()
        return self._frame(before) | {"move": marks | {"proposal": proposal, "decision": decision}}

    @abstractmethod
    def _take(self, steps: int) -> None: ...

    @abstractmethod
    def _explain(self) -> tuple[dict[str, Any], tuple[str, str]]: ...

    def _frame(self, before: Ints) -> Frame:
        parents = self.parents
        moved = np.flatnonzero(parents != before)
        return {
            "step": self.step,
            "beta": self.beta,
            "energy": self.chain.energy,
            "weight": self.settings.weight_of(parents[0]),
            "max_depth": int(self.chain.depth.max()),
            "acceptance": self.accepted / self.proposed if self.proposed else None,
            "histogram": self._histogram(self.counts) if self.counts else None,
            # For each node that has moved, a row of its place in `parents` and its new parent.
            "changes": np.column_stack([moved, parents.flat[moved]]).astype(np.int32),
        }

    def _histogram(self, counts: Mapping[float, int]) -> dict[str, Any]:
        """The share of each energy since beta last changed and in the target, and how far apart."""
        energies, steps = range(int(max(counts)) + 1), self.visits.total()
        target = exact_distribution(counts, self.beta)
        exact = [target.get(energy, 0.0) for energy in energies]
        sampled = [self.visits[energy] / max(steps, 1) for energy in energies]
        distance = float(np.abs(np.subtract(sampled, exact)).sum() / 2)
        return {"sampled": sampled, "exact": exact, "steps": steps, "distance": distance}


class ChainPlayhead(Playhead[Chain]):
    def _take(self, steps: int) -> None:
        for length, beta in self.settings.stretches(self.step - self.schedule_start, steps):
            if self.counts:
                # A trace does not count accepted moves, so a twin takes the same path for it.
                seen = np.bincount(self.chain.copy().trace(length, 1, beta).energy.astype(int))
                self.visits.update(dict(enumerate(seen.tolist())))
            self._moved_on(length, beta, self.chain.advance(length, beta))

    def _explain(self) -> tuple[dict[str, Any], tuple[str, str]]:
        move = self.chain.step(self.beta)
        if self.counts:
            self.visits[int(self.chain.energy)] += 1
        self._moved_on(1, move.beta, move.accepted)
        edges = {"added": move.proposed, "removed": move.removed, "accepted": bool(move.accepted)}
        return edges | {"nodes": move.cycle or move.subtree}, narrate(move, self.chain.nodes)

    def _moved_on(self, steps: int, beta: float, accepted: int) -> None:
        kept = math.exp(-min(steps / _ACCEPTANCE_STEPS, 1 / _ACCEPTANCE_FRAMES))
        self.accepted, self.proposed = kept * self.accepted + accepted, kept * self.proposed + steps
        self.step += steps
        if self.beta != beta:
            self.visits.clear()


@dataclass
class LadderPlayhead(Playhead[Tempering]):
    trades: Counter[tuple[int, bool]] = field(default_factory=Counter)
    """For each rung, how many trades with the next were accepted and refused."""

    @property
    def parents(self) -> Ints:
        replicas = sorted(self.chain.rungs, key=lambda rung: rung.replica)
        return np.array([self.chain.parent, *(rung.parent for rung in replicas)])

    @property
    def _until_trades(self) -> int:
        return self.chain.sweep - self.chain.steps % self.chain.sweep

    def _take(self, steps: int) -> None:
        while steps:
            self._advance(length := min(steps, self._until_trades))
            steps -= length

    def _explain(self) -> tuple[dict[str, Any], tuple[str, str]]:
        replicas = [rung.replica for rung in self.chain.rungs]
        trades = self._advance(self._until_trades)
        return {"pairs": [trade.rung for trade in trades]}, narrate_trades(trades, replicas)

    def _advance(self, steps: int) -> list[Trade]:
        trades = self.chain.advance(steps)
        self.step += steps
        # A new counter, as copies of this playhead share the old one.
        self.trades = self.trades + Counter((trade.rung, trade.accepted) for trade in trades)
        if self.counts and self._until_trades == self.chain.sweep:
            self.visits[int(self.chain.energy)] += self.chain.sweep
        return trades

    def _frame(self, before: Ints) -> Frame:
        rungs, trades = self.chain.rungs, self.trades
        ladder = {
            "replicas": [rung.replica for rung in rungs],
            "trades": [(trades[rung, True], trades[rung, False]) for rung in range(len(rungs) - 1)],
            "trips": self.chain.trips,
        }
        return super()._frame(before) | {"ladder": ladder}
