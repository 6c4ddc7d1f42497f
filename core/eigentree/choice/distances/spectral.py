"""The spectral loss: the sum of squared differences between two graphs' eigenvalues."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from eigentree.choice.data import graph_of
from eigentree.choice.distances.distance import Distance, Fitted
from eigentree.reference.spectra import table_spectra
from eigentree.reference.table import ReferenceTable
from eigentree.summaries import SPECTRA, Data, Loss, kind_of, spectrum_of
from eigentree.summaries.loss import highest_tie
from eigentree.summaries.packed import PackedSpectra
from eigentree.support.progress import Progress
from eigentree.support.types import Floats, Ints


class Spectral(Distance):
    @staticmethod
    def asked(loss: Loss) -> bool:
        return True

    @staticmethod
    def rivals(loss: Loss) -> list[Loss]:
        cut = Loss(trim=loss.trim, end=loss.end)
        return [replace(cut, spectrum=kind, weighted=w) for w in (False, True) for kind in SPECTRA]

    @property
    def trimmed(self) -> bool:  # type: ignore[override]
        return not kind_of(self.loss).whole

    @property
    def size_note(self) -> str:  # type: ignore[override]
        return kind_of(self.loss).size_note

    @property
    def name(self) -> str:
        return "weighted " * self.loss.weighted + kind_of(self.loss).title

    @property
    def keywords(self) -> dict[str, Any]:
        names = ["spectrum", *["weighted"] * self.loss.weighted, *["trim", "end"] * self.trimmed]
        return {name: getattr(self.loss, name) for name in names}

    @property
    def key(self) -> Hashable:
        return self.loss.spectrum, self.loss.weighted

    def fit(self, table: ReferenceTable, data: Data | None, progress: Progress) -> Spectra:
        if data is not None:  # A bad graph is refused before the table's spectra are waited for.
            spectrum_of(graph_of(data), self.loss)
        return Spectra(self, table, table_spectra(table, self.loss, progress))

    def __str__(self) -> str:
        return self.loss.spectral


@dataclass(frozen=True, eq=False)
class Spectra(Fitted):
    packed: PackedSpectra
    described_by = "spectra"

    def locate(self, data: Data) -> Floats:
        return spectrum_of(graph_of(data), self.distance.loss)

    def point(self, row: int) -> Floats:
        return self.packed[row]

    def losses(self, point: Floats) -> Floats:
        return self.packed.losses(point, self.distance.loss)

    def highest_tie(self, losses: float | Floats, point: Floats) -> Floats:
        return highest_tie(losses, point)

    def values(self, rows: Ints) -> Floats:
        return self.packed.padded(rows, self.packed.longest) / self._unit

    def values_at(self, point: Floats) -> Floats:
        return np.pad(point, (0, self.packed.longest))[: self.packed.longest] / self._unit

    @cached_property
    def _unit(self) -> float:
        return float(np.abs(self.packed[int(self.table.nodes.argmax())]).max()) or 1

    @property
    def method(self) -> str:
        loss = self.distance.loss
        kind = kind_of(loss)
        weights = "with edge weights" if loss.weighted else "edge weights ignored"
        opening = "The loss between two graphs was the sum of squared differences between"
        if kind.whole:
            return f"{opening} their {kind.description} (Tsitsulin et al. 2018), {weights}."
        count = "the number of nodes of the smaller graph"
        if loss.trim < 1:
            count = (
                "the smaller of the two graphs' counts of largest eigenvalues whose absolute "
                f"values reach {loss.trim:g} of the sum of all"
            )
        return (
            f"{opening} the k {loss.end} {kind.description}, paired by rank, {weights} "
            f"(Madsen and Lipo). Here k is {count}."
        )
