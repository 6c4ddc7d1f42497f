"""What a watched run samples."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import networkx as nx
import numpy as np

from eigentree.chains import (
    DEFAULT_KERNEL,
    TEMPERING,
    Bound,
    Chain,
    Energy,
    Schedule,
    Tempering,
    TotalWeight,
    best_kernel,
    least_bound,
    stretches,
)
from eigentree.support import Graph, Ints


@dataclass(frozen=True)
class ChainSettings:
    graph: Graph
    root: Hashable
    bound: Bound | None
    kernel: str
    seed: int
    schedule: Schedule
    repeat: bool = False
    """Whether the schedule starts again when it ends."""
    weight: float = 0
    """The scale of the total weight in the energy."""
    hard: bool = False

    @property
    def energy(self) -> Energy:
        soft = self.weight * TotalWeight()
        if self.bound is None:
            return soft
        scaled = math.inf * self.bound if self.hard else self.bound
        return scaled + soft if self.weight else scaled

    @property
    def plain(self) -> bool:
        """Whether the energy is just the number of nodes that break the bound."""
        return self.energy is self.bound

    @property
    def can_be_met(self) -> bool:
        bound = self.bound
        return not bound or bound.bound >= least_bound(self.graph, type(bound), root=self.root)

    @property
    def tempered(self) -> bool:
        return self.kernel == TEMPERING

    def chain(self, start: Graph | None = None) -> Chain:
        kernel = DEFAULT_KERNEL if self.tempered else self.kernel
        return Chain(
            self.graph, self.energy, root=self.root, kernel=kernel, seed=self.seed, start=start
        )

    def ladder(self, **options: Any) -> Tempering:
        beta = self.schedule.betas[-1]
        options["kernel"] = best_kernel(self.energy, beta)
        return Tempering(self.graph, self.energy, beta, root=self.root, seed=self.seed, **options)

    def weight_of(self, parent: Ints) -> float | None:
        """A tree's total weight, if weights play a part."""
        if not self.weight:
            return None
        nodes = np.flatnonzero(parent >= 0)
        return float(self._weights[nodes, parent[nodes]].sum()) if nodes.size else 0.0

    @cached_property
    def _weights(self) -> Any:
        return nx.to_scipy_sparse_array(nx.Graph(self.graph), format="csr")

    def stretches(self, start: int, steps: int) -> Iterator[tuple[int, float]]:
        """Split `steps` steps, from `start` steps into the schedule, into runs of one beta."""
        length = self.schedule.length
        while steps:
            place = start % length if self.repeat else start
            part = min(steps, length - place) if self.repeat else steps
            yield from stretches(self.schedule, place, part)
            start, steps = start + part, steps - part
