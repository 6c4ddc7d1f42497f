"""A user's own loss: any function of two graphs."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eigentree.choice.data import graph_of
from eigentree.choice.distances.distance import Distance, Fitted
from eigentree.choice.user_functions import name_of, own_loss
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import Data, Loss
from eigentree.support.progress import Progress
from eigentree.support.types import Floats, Graph, Ints

_KEPT_NODES = 500_000
"""Past this many in all, graphs are built anew for each pass and not held in memory."""
_LANDMARKS = 12


class OwnLoss(Distance):
    @staticmethod
    def asked(loss: Loss) -> bool:
        return loss.function is not None

    @property
    def name(self) -> str:
        return f"own loss {name_of(self.loss.function)}"

    @property
    def keywords(self) -> dict[str, Any]:
        return {"function": self.loss.function}

    def fit(self, table: ReferenceTable, data: Data | None, progress: Progress) -> _Graphs:
        room = table.nodes.sum() <= _KEPT_NODES
        return _Graphs(self, table, [table.graph(row) for row in range(len(table) * room)])


@dataclass(frozen=True, eq=False)
class _Graphs(Fitted):
    kept: list[Graph]
    cost = 300
    described_by = f"losses to {_LANDMARKS} of the runs"

    def locate(self, data: Data) -> Graph:
        return graph_of(data)

    def point(self, row: int) -> Graph:
        return self.kept[row] if self.kept else self.table.graph(row)

    def losses(self, point: Graph) -> Floats:
        losses, usable = np.full(len(self.table), np.inf), self.table.nodes > 0
        losses[usable] = self._to(point, np.flatnonzero(usable))
        return losses

    def values(self, rows: Ints) -> Floats:
        return np.array([self.values_at(self.point(row)) for row in rows.tolist()])

    def values_at(self, point: Graph) -> Floats:
        landmarks, unit = self._landmarks
        return self._to(point, landmarks) / unit

    @cached_property
    def _landmarks(self) -> tuple[Ints, float]:
        rows = np.concatenate(self.table.by_model.rows)
        rows = rows[np.linspace(0, len(rows) - 1, _LANDMARKS).astype(int)]
        return rows, float(self._to(self.point(int(rows[0])), rows).max()) or 1

    def _to(self, graph: Graph, rows: Ints) -> Floats:
        function = self.distance.loss.function
        assert function is not None
        return np.array([own_loss(function, graph, self.point(row)) for row in rows.tolist()])

    @property
    def method(self) -> str:
        name = name_of(self.distance.loss.function)
        return f"The loss between two graphs was our own function {name}, given under To reproduce."
